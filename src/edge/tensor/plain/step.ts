/**
 * A step of a whole batch, with no loop over environments, vehicles or tasks. Vectors are flat, and go by
 * environment and then by task, link, client or computer. `../../reference/` says the same in loops.
 */
import * as tf from '@tensorflow/tfjs';
import type { Actions, CalibratedSite, Outcome, Queues } from '../../engine.ts';
import { FLOOR, RAW_COST_UNIT, REWARD_WEIGHTS } from '../../objective.ts';
import { noiseWatts } from '../../site.ts';
import type { Constants, Scale } from './constants.ts';
import { asIndices, isPositive, pick, sumBefore, sumInto } from './indexing.ts';
import type { Routes, Staged } from './staging.ts';

type Tensor = tf.Tensor;

export interface Setting {
  readonly site: CalibratedSite;
  readonly batch: number;
  readonly constants: Constants;
  readonly routes: Routes;
  readonly staged: Staged;
}

/** By task. */
interface Assignment extends Readonly<
  Record<'destination' | 'asks' | 'isLocal' | 'isAdmitted' | 'isFirst' | 'place', Tensor>
> {
  /** A column of the route that each task has chosen. */
  readonly chosen: (column: keyof Routes) => Tensor;
}

/** Keeps an all-zero group at zero, and is too small to change any other. */
const TINY = 1e-37;

/** A task's place is the count of those before it at its destination: its client's own, and earlier clients'. */
function assign(
  { site, batch, constants, routes, staged }: Setting,
  offloading: Tensor,
): Assignment {
  const { options, clients, computers, tasksPerClient } = site.sizes;
  const { firsts } = constants;
  const option = tf.minimum(tf.floor(tf.mul(offloading, options)), options - 1);
  const route = tf.add(firsts.route, asIndices(option));
  const chosen: Assignment['chosen'] = (column) => pick(routes[column], route);

  const asks = tf.mul(staged.tasks.isValid, chosen('isReachable'));
  const isLocal = chosen('isLocal');
  const asksAnother = tf.relu(tf.sub(asks, isLocal));
  const ownSeats = tf.add(firsts.ownSeat, chosen('ownSeat'));
  const own = sumBefore([batch * clients * options, tasksPerClient], ownSeats, asks);
  const clientSeats = tf.add(firsts.clientSeat, chosen('clientSeat'));
  const others = sumBefore([batch * (computers - clients), clients], clientSeats, asksAnother);
  const place = tf.add(own, tf.mul(others, asksAnother));
  const isAdmitted = tf.mul(asks, isPositive(tf.sub(chosen('places'), place)));
  return {
    chosen,
    destination: tf.add(firsts.computer, chosen('destination')),
    asks,
    isLocal,
    isAdmitted,
    isFirst: tf.relu(tf.sub(1, own)),
    place: tf.mul(place, isAdmitted),
  };
}

/** NOMA, by client: only weaker senders interfere, and they sit further left in the receiver's row. */
function uplinkRates({ site, staged }: Setting, received: Tensor): Tensor {
  const interference = sumBefore(staged.byGain.table, staged.byGain.seats, received);
  const sinr = tf.div(received, tf.add(interference, noiseWatts(site.parameters)));
  return tf.mul(tf.log1p(sinr), site.parameters.v2iMegahertz / Math.LN2);
}

/** Q ← max(Q + in − out, 0) */
function updated(queue: Tensor, gained: Tensor, lost: Tensor): Tensor {
  return tf.relu(tf.add(queue, tf.sub(gained, lost)));
}

/** Of values that are not negative, as [environment, owner]. Zero stays zero. */
function scaled(values: Tensor, { factor, isZero }: Scale): Tensor {
  return tf.add(tf.mul(values, factor), tf.mul(isPositive(values), isZero));
}

export function step(
  setting: Setting,
  before: Queues<Tensor>,
  actions: Actions<Tensor>,
): Outcome<Tensor> {
  const { site, batch, constants, staged } = setting;
  const { tasks } = staged;
  const { firsts } = constants;
  const computers = batch * site.sizes.computers;
  const byEnvironment = (values: Tensor): Tensor => tf.reshape(values, [batch, -1]);
  const total = (values: Tensor): Tensor => tf.sum(byEnvironment(values), 1);

  const { chosen, destination, asks, isLocal, isAdmitted, isFirst, place } = assign(
    setting,
    actions.offloading,
  );
  const atDestinations = (values: Tensor): Tensor => sumInto(computers, destination, values);
  const sums = sumInto(constants.groups, constants.groupOfShare, actions.allocation);
  const shares = tf.div(actions.allocation, pick(tf.add(sums, TINY), constants.groupOfShare));
  const share = pick(shares, tf.add(tf.add(firsts.share, chosen('firstShare')), asIndices(place)));
  const taken = tf.mul(tf.mul(share, chosen('ghz')), isAdmitted);
  const power = tf.mul(pick(shares, constants.powerShare), constants.watts);

  // An upload loads the radio even if its task is then refused.
  const isKept = tf.mul(isAdmitted, isLocal);
  const isSent = tf.maximum(tf.sub(isAdmitted, isKept), tf.mul(asks, chosen('isUpload')));
  const link = tf.add(firsts.link, chosen('link'));
  const loads = sumInto(staged.gains.size, link, tf.mul(isSent, tasks.load));
  const isSending = isPositive(loads);
  const received = tf.mul(tf.mul(staged.gains, pick(power, constants.powerOfLink)), isSending);
  const radioIn = sumInto(computers, staged.receivers, loads);
  // Under NOMA the senders' rates add up to that of one sender with all their power.
  const snr = tf.div(sumInto(computers, staged.receivers, received), noiseWatts(site.parameters));
  const radioOut = tf.mul(constants.band, tf.log1p(snr));
  const rates = uplinkRates(setting, pick(received, constants.uplink));
  const forwarded = tf.mul(isAdmitted, chosen('wireMegabits'));
  const wireIn = atDestinations(
    tf.mul(tf.mul(isPositive(forwarded), isFirst), pick(rates, firsts.client)),
  );
  const wireOut = atDestinations(forwarded);
  const arrived = tf.add(
    atDestinations(tf.mul(isKept, tasks.load)),
    tf.add(tf.minimum(radioIn, radioOut), tf.minimum(wireIn, wireOut)),
  );
  const computed = atDestinations(tf.mul(taken, tasks.megabitsPerGhz));
  const busy = atDestinations(taken);

  const radio = updated(before.radio, radioIn, radioOut);
  const wire = updated(before.wire, wireIn, wireOut);
  const computing = updated(before.computing, arrived, computed);
  const onPath = tf.mul(
    pick(tf.add(tf.maximum(radio, wire), computing), destination),
    tasks.isValid,
  );
  const delayIn = tf.div(
    tf.sum(tf.reshape(onPath, [-1, site.sizes.tasksPerClient]), 1),
    staged.counts,
  );
  const delay = updated(before.delay, delayIn, staged.delayOut);
  const resource = updated(before.resource, busy, constants.ghz);

  const driftOf = (name: 'delay' | 'computing', gained: Tensor, lost: Tensor): Tensor => {
    const psi = byEnvironment(tf.mul(tf.sub(before[name], lost), gained));
    const rise = scaled(tf.relu(psi), constants.rise[name]);
    return tf.sum(tf.add(rise, scaled(tf.relu(tf.neg(psi)), constants.fall[name])), 1);
  };
  const drift = tf.add(
    driftOf('delay', delayIn, staged.delayOut),
    driftOf('computing', arrived, computed),
  );
  const cost = tf.add(
    tf.addN([
      total(tf.mul(byEnvironment(power), constants.cost.power)),
      total(tf.mul(byEnvironment(busy), constants.cost.busy)),
      total(tf.mul(tasks.megabits, chosen('haulCost'))),
    ]),
    constants.cost.constant,
  );
  const admitted = tf.div(total(isAdmitted), staged.total);
  const reward = tf.addN([
    tf.mul(admitted, REWARD_WEIGHTS.admitted),
    tf.mul(
      tf.log(tf.mul(tf.maximum(cost, FLOOR), site.parameters.penaltyWeight)),
      -REWARD_WEIGHTS.cost,
    ),
    tf.mul(tf.log(tf.maximum(drift, FLOOR)), -REWARD_WEIGHTS.drift),
  ]);
  return {
    queues: { radio, wire, computing, delay, resource },
    reward,
    cost,
    rawCost: tf.add(total(power), tf.mul(total(tf.mul(taken, tasks.megacycles)), RAW_COST_UNIT)),
    drift,
    admitted,
    backlog: total(tf.addN([radio, wire, computing])),
  };
}

export function observe(
  { batch, constants, staged }: Setting,
  { radio, wire, computing }: Queues<Tensor>,
): Tensor {
  const real = [radio, wire, computing].map((queue) => tf.reshape(queue, [batch, -1]));
  const rest = tf.concat([scaled(tf.concat(real, 1), constants.backlog), staged.components], 1);
  return tf.concat(
    [
      staged.seenTasks,
      tf.reshape(pick(tf.reshape(rest, [-1]), constants.observedOrder), [batch, -1]),
    ],
    1,
  );
}
