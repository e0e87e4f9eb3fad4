/** The tensors that a site and a batch size fix. */
import * as tf from '@tensorflow/tfjs';
import { range } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { type CalibratedSite, REAL_QUEUES } from '../../engine.ts';
import { observedOrder } from '../../objective.ts';
import { COMPONENTS, LINKS, UPLINK } from '../../sizes.ts';
import type { Weights } from '../../weights.ts';
import { floats, indices } from './indexing.ts';

/** x ÷ largest, or 1 where the largest is 0, is x · `factor` + `isZero`. Both hold the owner's weight. */
export type Scale = Readonly<Record<'factor' | 'isZero', tf.Tensor>>;

export type Constants = ReturnType<typeof constantsOf>;

function scaleOf(largest: ArrayLike<number>, weightOf: (owner: number) => number): Scale {
  const of = (value: (most: number) => number): tf.Tensor =>
    floats(largest.length, (owner) => weightOf(owner) * value(at(largest, owner)));
  return { factor: of((most) => most && 1 / most), isZero: of((most) => Number(most === 0)) };
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- A type would only repeat the names.
export function constantsOf(site: CalibratedSite, weights: Weights, batch: number) {
  const { sizes, computers, extremes, parameters, watts } = site;
  const { clients, tasksPerClient, options, offloading, allocation } = sizes;
  /** For each environment and each of its `count` items, `stride` × the environment + `of(item)`. */
  const inEach = (count: number, stride: number, of: (item: number) => number): tf.Tensor =>
    indices(batch * count, (index) => stride * Math.floor(index / count) + of(index % count));
  const byTask = (stride: number, of: (client: number, place: number) => number): tf.Tensor =>
    inEach(offloading, stride, (task) =>
      of(Math.floor(task / tasksPerClient), task % tasksPerClient),
    );

  // A group of the allocation is a computer's CPU, or after those a client's power.
  const groups = sizes.computers + clients;
  const groupOf = computers.flatMap(({ tier, places }, computer) => [
    ...range(places).fill(computer),
    ...(tier === 'client' ? range(2).fill(sizes.computers + computer) : []),
  ]);
  const firstPower = (client: number): number =>
    at(computers, client).firstShare + sizes.places.client;
  const driftScales = (largest: typeof extremes.rise): Record<keyof typeof largest, Scale> => ({
    delay: scaleOf(largest.delay, (client) => at(weights.drift.delay, client)),
    computing: scaleOf(largest.computing, (computer) => at(weights.drift.computing, computer)),
  });
  const order = observedOrder(sizes);
  const links = batch * clients * LINKS;
  return {
    /** By task, where its client or its environment begins in some table. */
    firsts: {
      route: byTask(0, (client) => client * options),
      computer: byTask(sizes.computers, () => 0),
      link: byTask(clients * LINKS, (client) => client * LINKS),
      client: byTask(clients, (client) => client),
      share: byTask(allocation, () => 0),
      /** In [environment, client, option, place] and in [environment, computer beyond the clients, client]. */
      ownSeat: byTask(
        offloading * options,
        (client, place) => client * options * tasksPerClient + place,
      ),
      clientSeat: byTask((sizes.computers - clients) * clients, (client) => client),
    },
    groups: batch * groups,
    groupOfShare: inEach(allocation, groups, (share) => at(groupOf, share)),
    /** [environment, client, V2V or V2I] */
    powerShare: inEach(2 * clients, allocation, (index) => firstPower(index >> 1) + (index & 1)),
    watts: floats(2 * clients * batch, (index) => at(watts, (index >> 1) % clients)),
    /** By link. */
    powerOfLink: indices(
      links,
      (link) => 2 * Math.floor(link / LINKS) + Number(link % LINKS === UPLINK),
    ),
    /** By client. */
    uplink: indices(batch * clients, (client) => client * LINKS + UPLINK),
    /** By computer: MHz ÷ ln 2. */
    band: floats(
      batch * sizes.computers,
      (index) =>
        (index % sizes.computers < sizes.firstEdge
          ? parameters.v2vMegahertz
          : parameters.v2iMegahertz) / Math.LN2,
    ),
    ghz: floats(batch * sizes.computers, (index) => at(computers, index % sizes.computers).ghz),
    cost: {
      power: tf.tensor1d([...weights.cost.power]),
      busy: tf.tensor1d([...weights.cost.busy]),
      constant: weights.constantCost,
    },
    rise: driftScales(extremes.rise),
    fall: driftScales(extremes.fall),
    backlog: scaleOf(
      REAL_QUEUES.flatMap((name) => [...extremes.backlog[name]]),
      () => 1,
    ),
    observedOrder: inEach(
      order.length,
      REAL_QUEUES.length * sizes.computers + 2 * COMPONENTS,
      (place) => at(order, place),
    ),
  };
}
