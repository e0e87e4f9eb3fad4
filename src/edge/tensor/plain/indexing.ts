/** Vectors are flat, and ragged groups are summed and read through int32 indices of shape [item, 1]. */
import * as tf from '@tensorflow/tfjs';

export function indices(length: number, of: (item: number) => number): tf.Tensor {
  const values = new Int32Array(length);
  for (let item = 0; item < length; item++) values[item] = of(item);
  return tf.tensor2d(values, [length, 1], 'int32');
}

export function floats(length: number, of: (item: number) => number): tf.Tensor {
  const values = new Float32Array(length);
  for (let item = 0; item < length; item++) values[item] = of(item);
  return tf.tensor1d(values);
}

/** Whole numbers as indices. */
export function asIndices(values: tf.Tensor): tf.Tensor {
  return tf.reshape(tf.cast(values, 'int32'), [-1, 1]);
}

/** `table[at]`, by item. */
export function pick(table: tf.Tensor, at: tf.Tensor): tf.Tensor {
  return tf.gatherND(table, at);
}

/** For each of `size` cells, the sum of the values that are `at` it. */
export function sumInto(size: number, at: tf.Tensor, values: tf.Tensor): tf.Tensor {
  return tf.scatterND(at, values, [size]);
}

/** Seats the values in a table. For each, the sum of those that sit further left in its row. */
export function sumBefore(
  [rows, width]: readonly [number, number],
  seats: tf.Tensor,
  values: tf.Tensor,
): tf.Tensor {
  const table = tf.reshape(sumInto(rows * width, seats, values), [rows, width]);
  return pick(tf.reshape(tf.cumsum(table, 1, true), [-1]), seats);
}

/** 1 where a value is above 0, and else 0. */
export function isPositive(values: tf.Tensor): tf.Tensor {
  return tf.step(values);
}
