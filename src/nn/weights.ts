import * as tf from '@tensorflow/tfjs';
import { mapValues } from '../base/collections.ts';
import type { Arrays } from './safetensors.ts';

/** Tensors by their Hugging Face names. Whoever makes a set disposes of it. */
export type Weights = Readonly<Record<string, tf.Tensor>>;

export function weightOf(weights: Weights, name: string): tf.Tensor {
  const tensor = weights[name];
  if (tensor === undefined) throw new Error(`No weight is named ${name}`);
  return tensor;
}

export function toArrays(weights: Weights): Arrays {
  return mapValues(weights, (tensor) => ({
    shape: tensor.shape,
    values: tensor.dataSync<'float32'>(),
  }));
}

export function fromArrays(arrays: Arrays): Weights {
  return mapValues(arrays, ({ shape, values }) => tf.tensor(values, [...shape]));
}
