/** The tensors that a site and a batch size fix. All but `observedOrder` go by owner, and are broadcast over the batch. */
import * as tf from '@tensorflow/tfjs';
import { at } from '../../../base/collections.ts';
import { type CalibratedSite, REAL_QUEUES } from '../../engine.ts';
import { observedOrder } from '../../objective.ts';
import { COMPONENTS } from '../../sizes.ts';
import type { Weights } from '../../weights.ts';

/** x ÷ largest, or 1 where the largest is 0, is x · `factor` + `isZero`. Both hold the owner's weight. */
export type Scale = Readonly<Record<'factor' | 'isZero', tf.Tensor>>;

export type Constants = ReturnType<typeof constantsOf>;

function scaleOf(largest: ArrayLike<number>, weightOf: (owner: number) => number): Scale {
  const of = (value: (most: number) => number): tf.Tensor =>
    tf.tensor1d(Float32Array.from(largest, (most, owner) => weightOf(owner) * value(most)));
  return { factor: of((most) => most && 1 / most), isZero: of((most) => Number(most === 0)) };
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- A type would only repeat the names.
export function constantsOf(site: CalibratedSite, weights: Weights, batch: number) {
  const { sizes, computers, extremes, parameters } = site;
  const driftScales = (largest: typeof extremes.rise): Record<keyof typeof largest, Scale> => ({
    delay: scaleOf(largest.delay, (client) => at(weights.drift.delay, client)),
    computing: scaleOf(largest.computing, (computer) => at(weights.drift.computing, computer)),
  });
  const megahertz = computers.map(({ tier }) =>
    tier === 'server' ? parameters.v2vMegahertz : parameters.v2iMegahertz,
  );
  const order = observedOrder(sizes);
  const observable = REAL_QUEUES.length * sizes.computers + 2 * COMPONENTS;
  const orders = new Int32Array(batch * order.length).map(
    (_, index) => observable * Math.floor(index / order.length) + at(order, index % order.length),
  );
  return {
    /** MHz ÷ ln 2 */
    band: tf.tensor1d(megahertz.map((bandwidth) => bandwidth / Math.LN2)),
    ghz: tf.tensor1d(computers.map(({ ghz }) => ghz)),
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
    observedOrder: tf.tensor2d(orders, [orders.length, 1], 'int32'),
  };
}
