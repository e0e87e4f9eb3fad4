import * as tf from '@tensorflow/tfjs';
import { mapValues } from 'es-toolkit';
import type { Arrays } from './files/safetensors.ts';

/** Tensors by their Hugging Face names. Whoever makes a set disposes of it. */
export type Weights = Readonly<Record<string, tf.Tensor>>;

export function weightOf(weights: Weights, name: string): tf.Tensor {
  const tensor = weights[name];
  if (tensor === undefined) throw new Error(`No weight is named ${name}`);
  return tensor;
}

export function fromArrays(arrays: Arrays): Weights {
  return mapValues(arrays, ({ shape, values }) => tf.tensor(values, [...shape]));
}

export function indicesOf(indices: readonly number[]): tf.Tensor {
  return tf.tensor1d(Int32Array.from(indices), 'int32');
}

export async function numberIn(scalar: tf.Tensor): Promise<number> {
  return (await scalar.data())[0] ?? NaN;
}
