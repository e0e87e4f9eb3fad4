import * as tf from '@tensorflow/tfjs';
import { range } from '../base/collections.ts';

/** Finite, so that a row of padding, which can see nothing, gives no NaN. */
const HIDDEN = -1e9;

/**
 * How a batch's tokens lie in a row: padding, the prompt, then step 0 of each of `group`
 * completions, step 1 of each, and so on. A completion sees the prompt and itself.
 */
export interface Layout {
  /** By row, how many tokens of padding precede the prompt. */
  readonly padding: readonly number[];
  /** Padding included. */
  readonly promptLength: number;
  readonly group: number;
  readonly steps: number;
}

/** Padding shifts a whole row, which rotary attention does not notice. */
export function positionsOf({ promptLength, group, steps }: Layout): number[] {
  const completions = range(steps * group).map((index) => promptLength + Math.floor(index / group));
  return [...range(promptLength), ...completions];
}

/** What to add to the scores of the last `count` tokens: [batch or 1, 1, count, all tokens]. */
export function attentionMask(
  { padding, promptLength, group, steps }: Layout,
  count: number,
): tf.Tensor {
  const length = promptLength + steps * group;
  const rows = padding.some((tokens) => tokens > 0) ? padding : [0];
  const mask = new Float32Array(rows.length * count * length).fill(HIDDEN);
  rows.forEach((firstVisible, row) => {
    for (let query = length - count; query < length; query++) {
      const start = (row * count + query - (length - count)) * length;
      mask.fill(0, start + firstVisible, start + Math.min(query + 1, promptLength));
      for (let key = query; key >= promptLength; key -= group) mask[start + key] = 0;
    }
  });
  return tf.tensor(mask, [rows.length, 1, count, length]);
}
