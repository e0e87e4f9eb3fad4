import { range } from 'es-toolkit';

/** The score of a masked key. It is finite, so that a row of padding, which sees nothing, gives no NaN. */
export const MASKED = -1e9;

/**
 * How a batch's tokens lie in a row: the start that all prompts share, padding, the rest of the
 * prompt, then step 0 of each of `group` completions, step 1 of each, and so on. A completion sees
 * the prompt and itself.
 */
export interface Layout {
  readonly shared: number;
  /** By row, how many tokens of padding it has. */
  readonly padding: readonly number[];
  /** The shared start and the padding included. */
  readonly promptLength: number;
  readonly group: number;
  readonly steps: number;
}

export function lengthOf({ promptLength, steps, group }: Layout): number {
  return promptLength + steps * group;
}

function paddingsOf({ padding }: Layout): readonly number[] {
  return padding.some((tokens) => tokens > 0) ? padding : [0];
}

/**
 * Of the last `count` tokens: [batch or 1][count]. Without a shared start, padding shifts a whole
 * row, which rotary attention does not notice.
 */
export function positionsOf(layout: Layout, count: number): number[][] {
  const { shared, promptLength, group } = layout;
  const places = range(count)
    .map((index) => lengthOf(layout) - count + index)
    .map((at) => (at < promptLength ? at : promptLength + Math.floor((at - promptLength) / group)));
  return (shared > 0 ? paddingsOf(layout) : [0]).map((padding) =>
    places.map((place) => Math.max(0, place - padding)),
  );
}

/** What to add to the scores of the last `count` tokens: [batch or 1, count, all tokens]. */
export function attentionMask(layout: Layout, count: number): Float32Array {
  const { shared, promptLength, group } = layout;
  const length = lengthOf(layout);
  const rows = paddingsOf(layout);
  const mask = new Float32Array(rows.length * count * length).fill(MASKED);
  rows.forEach((padding, row) => {
    for (let query = length - count; query < length; query++) {
      const start = (row * count + query - (length - count)) * length;
      mask.fill(0, start, start + shared);
      mask.fill(0, start + shared + padding, start + Math.min(query + 1, promptLength));
      for (let key = query; key >= promptLength; key -= group) mask[start + key] = 0;
    }
  });
  return mask;
}
