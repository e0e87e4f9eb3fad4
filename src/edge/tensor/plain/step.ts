/**
 * From a batch's flows to its queues, measures and observations. Tensors are [environment, owner], or by environment.
 * `../../reference/` says the same in loops.
 */
import * as tf from '@tensorflow/tfjs';
import type { CalibratedSite, Outcome, Queues } from '../../engine.ts';
import { FLOOR, RAW_COST_UNIT, REWARD_WEIGHTS, taskMaxima } from '../../objective.ts';
import { noiseWatts } from '../../site.ts';
import type { Slot } from '../../slots.ts';
import type { Flows } from './assignment.ts';
import type { Constants, Scale } from './constants.ts';

type Tensor = tf.Tensor;

export interface Setting {
  readonly site: CalibratedSite;
  readonly constants: Constants;
  readonly slot: Slot;
}

/** Q ← max(Q + in − out, 0) */
function updated(queue: Tensor, gained: Tensor, lost: Tensor): Tensor {
  return tf.relu(tf.add(queue, tf.sub(gained, lost)));
}

/** Of values that are not negative. Zero stays zero. */
function scaled(values: Tensor, { factor, isZero }: Scale): Tensor {
  return tf.add(tf.mul(values, factor), tf.mul(tf.step(values), isZero));
}

/** The elements of a table at places that count through all of it. */
function pick(table: Tensor, places: Tensor): Tensor {
  return tf.gatherND(tf.reshape(table, [-1]), tf.reshape(places, [-1, 1]));
}

/** By client, the sum of the backlogs on its tasks' paths. */
function onPaths({ site, slot }: Setting, backlogs: Tensor, destination: Tensor): Tensor {
  const withPadding = tf.concat([tf.reshape(backlogs, [-1]), tf.zeros([1])]);
  const byClient = tf.reshape(pick(withPadding, destination), [-1, site.sizes.tasksPerClient]);
  return tf.reshape(tf.sum(byClient, 1), [slot.batch, -1]);
}

export function step(
  setting: Setting,
  before: Queues<Tensor>,
  flows: Record<keyof Flows, Tensor>,
): Outcome<Tensor> {
  const { site, constants } = setting;
  const { radioIn, wireIn, wireOut, computed, busy, power } = flows;
  const total = (values: Tensor): Tensor => tf.sum(values, 1);

  // Under NOMA the senders' rates add up to that of one sender with all their power.
  const snr = tf.div(flows.received, noiseWatts(site.parameters));
  const radioOut = tf.mul(tf.log1p(snr), constants.band);
  const arrived = tf.addN([flows.kept, tf.minimum(radioIn, radioOut), tf.minimum(wireIn, wireOut)]);
  const radio = updated(before.radio, radioIn, radioOut);
  const wire = updated(before.wire, wireIn, wireOut);
  const computing = updated(before.computing, arrived, computed);
  const resource = updated(before.resource, busy, constants.ghz);

  const tasks = tf.maximum(flows.tasks, 1);
  const backlogs = tf.add(tf.maximum(radio, wire), computing);
  const delayIn = tf.div(onPaths(setting, backlogs, flows.destination), tasks);
  const delayOut = tf.mul(tf.div(flows.rates, tasks), tf.div(flows.meanMegabits, tasks));
  const delay = updated(before.delay, delayIn, delayOut);

  const driftOf = (name: 'delay' | 'computing', gained: Tensor, lost: Tensor): Tensor => {
    const psi = tf.mul(tf.sub(before[name], lost), gained);
    const rise = scaled(tf.relu(psi), constants.rise[name]);
    return total(tf.add(rise, scaled(tf.relu(tf.neg(psi)), constants.fall[name])));
  };
  const drift = tf.add(
    driftOf('delay', delayIn, delayOut),
    driftOf('computing', arrived, computed),
  );
  const cost = tf.add(
    tf.addN([
      total(tf.mul(power, constants.cost.power)),
      total(tf.mul(busy, constants.cost.busy)),
      total(flows.haul),
    ]),
    constants.cost.constant,
  );
  const admitted = tf.div(total(flows.admitted), tf.maximum(total(flows.tasks), 1));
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
    rawCost: tf.add(total(power), tf.mul(total(flows.work), RAW_COST_UNIT)),
    drift,
    admitted,
    backlog: total(tf.addN([radio, wire, computing])),
  };
}

/** Each task's size and then its cycles. The back ends would interleave two tensors an element at a time. */
function seenTasks({ site, slot: { batch, tasks } }: Setting, values: Float32Array): Tensor {
  const most = taskMaxima(site.parameters);
  for (let task = 0; task < tasks.megabits.length; task++) {
    const megabits = tasks.megabits[task] ?? 0;
    values[2 * task] = megabits / most.megabits;
    values[2 * task + 1] = (megabits * (tasks.intensity[task] ?? 0)) / most.megacycles;
  }
  return tf.tensor2d(values, [batch, values.length / batch]);
}

/** `room` has two numbers for each task, and is overwritten. */
export function observe(
  setting: Setting,
  { radio, wire, computing }: Queues<Tensor>,
  room: Float32Array,
): Tensor {
  const { constants, slot } = setting;
  const { components } = slot.geometry;
  const backlogs = scaled(tf.concat([radio, wire, computing], 1), constants.backlog);
  const tiled = tf.tile(tf.tensor2d(components, [1, components.length]), [slot.batch, 1]);
  const rest = pick(tf.concat([backlogs, tiled], 1), constants.observedOrder);
  return tf.concat([seenTasks(setting, room), tf.reshape(rest, [slot.batch, -1])], 1);
}
