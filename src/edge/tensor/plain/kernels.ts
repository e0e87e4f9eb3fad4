/** The model in TensorFlow.js's own operations. */
import * as tf from '@tensorflow/tfjs';
import { mapValues, memoize, range } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import {
  type CalibratedSite,
  MEASURES,
  type Numbers,
  ownersOf,
  QUEUES,
  type Queues,
} from '../../engine.ts';
import { environmentsInPiece } from '../../memory.ts';
import type { Slot } from '../../slots.ts';
import { weightsOf } from '../../weights.ts';
import type { Kernels } from '../kernels.ts';
import { constantsOf } from './constants.ts';
import { routesOf, stage } from './staging.ts';
import { observe, step } from './step.ts';

/** Some of a batch's environments. */
interface Piece {
  readonly first: number;
  readonly batch: number;
}

function partOf(slot: Slot, { first, batch }: Piece): Slot {
  const own = <Values extends Numbers>(values: Values): Values => {
    const each = values.length / slot.batch;
    return values.subarray(first * each, (first + batch) * each) as Values;
  };
  return { ...slot, batch, tasks: mapValues(slot.tasks, own), gains: own(slot.gains) };
}

/** Every tensor of a step lives until it ends, so a large batch is worked through in pieces. */
export function plainKernels(site: CalibratedSite, batch: number): Kernels {
  const { sizes } = site;
  const weights = weightsOf(site);
  const most = environmentsInPiece(sizes);
  const constantsFor = memoize((size: number) => constantsOf(site, weights, size));
  const pieces = range(0, batch, most).map((first) => {
    const size = Math.min(most, batch - first);
    return { first, batch: size, constants: constantsFor(size) };
  });

  /** Of values by environment that begin at `start`. */
  const sliced = (values: tf.Tensor, piece: Piece, each: number, start = 0): tf.Tensor =>
    tf.slice(values, start + piece.first * each, piece.batch * each);
  const queuesIn = (state: tf.Tensor, piece: Piece): Queues<tf.Tensor> => {
    const entries = QUEUES.map((name, index) => [
      name,
      sliced(state, piece, ownersOf(name, sizes), index * batch * sizes.computers),
    ]);
    return Object.fromEntries(entries) as Queues<tf.Tensor>;
  };

  return {
    tensors: pieces as unknown as tf.TensorContainer,
    stage(slot) {
      const routes = routesOf(site, weights, slot.geometry);
      const staged = pieces.map((piece) => tf.tidy(() => stage(site, partOf(slot, piece))));
      const settings = pieces.map((piece, index) => ({
        ...piece,
        site,
        routes,
        staged: at(staged, index),
      }));
      return {
        tensors: [routes, staged],
        step(state, { offloading, allocation }) {
          const outcomes = settings.map((setting) =>
            tf.tidy(() => {
              const { queues, ...measures } = step(setting, queuesIn(state, setting), {
                offloading: sliced(offloading, setting, sizes.offloading),
                allocation: sliced(allocation, setting, sizes.allocation),
              });
              return { ...queues, ...measures };
            }),
          );
          return tf.concat(
            [...QUEUES, ...MEASURES].flatMap((name) => outcomes.map((outcome) => outcome[name])),
          );
        },
        observe: (state) =>
          tf.concat(
            settings.map((setting) => tf.tidy(() => observe(setting, queuesIn(state, setting)))),
          ),
      };
    },
  };
}
