/** A slot as tensors. No action changes any of it, so it is made ahead of the steps. */
import * as tf from '@tensorflow/tfjs';
import { group } from 'd3-array';
import { range } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import type { CalibratedSite } from '../../engine.ts';
import { destinationOf, type Geometry, linkOf, NOWHERE, receiverOf } from '../../geometry.ts';
import { MEGA_IN_GIGA, taskMaxima } from '../../objective.ts';
import { wireBetween } from '../../site.ts';
import { LINKS, UPLINK } from '../../sizes.ts';
import type { Slot } from '../../slots.ts';
import { haulCost, type Weights } from '../../weights.ts';
import { floats, indices, isPositive } from './indexing.ts';

/** What follows from one client's choice of one option. Flags are 0 or 1. */
interface Route {
  /** Among the client's own tasks, those with one `ownSeat` compete. A server that is absent means local. */
  readonly ownSeat: number;
  readonly clientSeat: number;
  readonly destination: number;
  readonly link: number;
  readonly isReachable: number;
  readonly isLocal: number;
  readonly isUpload: number;
  readonly places: number;
  readonly firstShare: number;
  readonly ghz: number;
  /** Above 0 only if the task is forwarded. */
  readonly wireMegabits: number;
  /** What each megabit adds to the cost, over all edge nodes in range. */
  readonly haulCost: number;
}

const INDEX_COLUMNS: readonly (keyof Route)[] = [
  'ownSeat',
  'clientSeat',
  'destination',
  'link',
  'firstShare',
];

/** By column, [client, option]. */
export type Routes = Record<keyof Route, tf.Tensor>;

export function routesOf(site: CalibratedSite, weights: Weights, geometry: Geometry): Routes {
  const { clients, options, firstEdge, tasksPerClient } = site.sizes;
  const routes = range(clients * options).map((index): Route => {
    const client = Math.floor(index / options);
    const option = index % options;
    const link = linkOf(geometry, client, option);
    const receiver = receiverOf(geometry, client, link);
    const destination = destinationOf(geometry, firstEdge, client, option);
    const isForwarded = receiver !== NOWHERE && receiver !== destination;
    const inRange = link === UPLINK ? at(geometry.edgesInRange, client) : [];
    const { places, firstShare, ghz } = at(site.computers, destination);
    return {
      ownSeat: link === NOWHERE ? 0 : option * tasksPerClient,
      clientSeat: Math.max(0, destination - clients) * clients,
      destination,
      link: Math.max(0, link),
      isReachable: Number(receiver !== NOWHERE),
      isLocal: Number(link === NOWHERE),
      isUpload: Number(link === UPLINK),
      places,
      firstShare,
      ghz,
      wireMegabits: isForwarded ? wireBetween(site, receiver, destination).megabits : 0,
      haulCost: haulCost(site, weights, inRange, destination),
    };
  });
  const columns = (Object.keys(at(routes, 0)) as (keyof Route)[]).map((name) => {
    const make = INDEX_COLUMNS.includes(name) ? indices : floats;
    return [name, make(routes.length, (index) => at(routes, index)[name])];
  });
  return Object.fromEntries(columns) as Routes;
}

/** A row for each edge node, with its uplinks from the weakest to the strongest. Clients without one share a last row. */
function seatsByGain({ batch, gains, geometry }: Slot): {
  table: [number, number];
  seats: tf.Tensor;
} {
  const clients = geometry.edgesInRange.length;
  const receiverFor = (client: number): number => receiverOf(geometry, client, UPLINK);
  const covered = range(clients).filter((client) => receiverFor(client) !== NOWHERE);
  const rows = [...group(covered, receiverFor).values()];
  const width = rows.reduce((most, { length }) => Math.max(most, length), 1);
  const seats = new Int32Array(batch * clients).fill(batch * rows.length * width);
  const own = new Float64Array(width);
  for (let first = 0, start = 0; first < seats.length; first += clients)
    for (const row of rows) {
      const { length } = row;
      for (let one = 0; one < length; one++)
        own[one] = gains[(first + (row[one] ?? 0)) * LINKS + UPLINK] ?? 0;
      for (let one = 0; one < length; one++) {
        let seat = start;
        for (let other = 0; other < length; other++)
          seat += Number((own[other] ?? 0) < (own[one] ?? 0));
        seats[first + (row[one] ?? 0)] = seat;
      }
      start += width;
    }
  return {
    table: [batch * rows.length + 1, width],
    seats: tf.tensor2d(seats, [seats.length, 1], 'int32'),
  };
}

function receiversOf({ sizes }: CalibratedSite, { batch, geometry }: Slot): tf.Tensor {
  const own = geometry.receivers.map((receiver) => Math.max(0, receiver));
  const all = new Int32Array(batch * own.length);
  for (let environment = 0, place = 0; environment < batch; environment++)
    for (let link = 0; link < own.length; link++)
      all[place++] = environment * sizes.computers + (own[link] ?? 0);
  return tf.tensor2d(all, [all.length, 1], 'int32');
}

function seenTasks({ parameters }: CalibratedSite, { batch, tasks }: Slot): tf.Tensor {
  const most = taskMaxima(parameters);
  const values = new Float32Array(2 * tasks.megabits.length);
  for (let task = 0; task < tasks.megabits.length; task++) {
    const megabits = tasks.megabits[task] ?? 0;
    values[2 * task] = megabits / most.megabits;
    values[2 * task + 1] = (megabits * (tasks.intensity[task] ?? 0)) / most.megacycles;
  }
  return tf.tensor2d(values, [batch, values.length / batch]);
}

export type Staged = ReturnType<typeof stage>;

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- A type would only repeat the names.
export function stage(site: CalibratedSite, slot: Slot) {
  const { batch, tasks, geometry } = slot;
  const { tasksPerClient } = site.sizes;
  const megabits = tf.tensor1d(tasks.megabits);
  const isValid = isPositive(megabits);
  const masked = (values: Float32Array): tf.Tensor => tf.mul(tf.tensor1d(values), isValid);
  const rate = masked(tasks.rate);
  const intensity = masked(tasks.intensity);
  const megacycles = tf.mul(megabits, intensity);
  const ofClient = (values: tf.Tensor): tf.Tensor =>
    tf.sum(tf.reshape(values, [-1, tasksPerClient]), 1);
  const counts = tf.maximum(ofClient(isValid), 1);
  const meanOf = (values: tf.Tensor): tf.Tensor => tf.div(ofClient(values), counts);
  return {
    /** By task. Padding is 0 in each. */
    tasks: {
      isValid,
      megabits,
      megacycles,
      load: tf.mul(rate, megabits),
      megabitsPerGhz: tf.div(tf.mul(isValid, MEGA_IN_GIGA), tf.add(intensity, tf.sub(1, isValid))),
    },
    /** By client, at least 1, and by environment. */
    counts,
    total: tf.maximum(tf.sum(tf.reshape(isValid, [batch, -1]), 1), 1),
    delayOut: tf.mul(meanOf(rate), meanOf(masked(tasks.meanMegabits))),
    /** By link. */
    gains: tf.tensor1d(new Float32Array(slot.gains)),
    receivers: receiversOf(site, slot),
    /** By client. */
    byGain: seatsByGain(slot),
    /** [environment, value] */
    seenTasks: seenTasks(site, slot),
    components: tf.tile(tf.tensor2d(geometry.components, [1, geometry.components.length]), [
      batch,
      1,
    ]),
  };
}
