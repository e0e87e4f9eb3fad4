/** What the tensor engine asks of a device: TensorFlow.js's operations on a CPU, or fused shaders on a GPU. */
import type * as tf from '@tensorflow/tfjs';
import { sumBy } from 'es-toolkit';
import type { Actions, Numbers } from '../engine.ts';
import type { Slot } from '../slots.ts';

/**
 * A state is one vector, so that a GPU is read once in a step. It holds the `QUEUES` in their order, each by
 * environment and owner. A step's state goes on with the `MEASURES`, each by environment.
 */
export interface SlotKernels<Values = Float32Array> {
  /** To be disposed of. */
  readonly tensors: tf.TensorContainer;
  step(state: tf.Tensor, actions: Actions<Values>): tf.Tensor;
  observe(state: tf.Tensor): tf.Tensor;
}

/** `Values` is what it takes actions as. */
export interface Kernels<Values = Float32Array> {
  readonly tensors: tf.TensorContainer;
  stage(slot: Slot): SlotKernels<Values>;
  /** Makes on the device what `drawSlot` would, if it can. */
  readonly draw?: (seeds: readonly number[], slot: number) => SlotKernels<Values>;
}

/** One after the other. */
export function joined(parts: readonly Numbers[]): Float32Array {
  const all = new Float32Array(sumBy(parts, ({ length }) => length));
  let start = 0;
  for (const part of parts) {
    all.set(part, start);
    start += part.length;
  }
  return all;
}
