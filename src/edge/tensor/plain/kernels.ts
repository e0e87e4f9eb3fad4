/** The model in TensorFlow.js's own operations. */
import * as tf from '@tensorflow/tfjs';
import { mapValues, memoize, range, sum, zipObject } from 'es-toolkit';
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

  // These split once, because on wasm each slice would copy the whole tensor.
  const lengthsOf = (each: number): number[] => pieces.map((piece) => piece.batch * each);
  const queuesByPiece = (state: tf.Tensor): Queues<tf.Tensor>[] => {
    const lengths = QUEUES.flatMap((name) => lengthsOf(ownersOf(name, sizes)));
    const measures = state.size - sum(lengths);
    const parts = tf.split(state, measures > 0 ? [...lengths, measures] : lengths);
    return pieces.map((_, piece) =>
      zipObject(
        [...QUEUES],
        QUEUES.map((_, queue) => at(parts, queue * pieces.length + piece)),
      ),
    );
  };

  return {
    tensors: pieces,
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
        step(state, actions) {
          const before = queuesByPiece(state);
          const offloading = tf.split(actions.offloading, lengthsOf(sizes.offloading));
          const allocation = tf.split(actions.allocation, lengthsOf(sizes.allocation));
          const outcomes = settings.map((setting, piece) =>
            tf.tidy(() => {
              const { queues, ...measures } = step(setting, at(before, piece), {
                offloading: at(offloading, piece),
                allocation: at(allocation, piece),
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
            queuesByPiece(state).map((queues, piece) =>
              tf.tidy(() => observe(at(settings, piece), queues)),
            ),
          ),
      };
    },
  };
}
