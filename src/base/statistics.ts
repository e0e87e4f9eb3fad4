import { at } from './collections.ts';

/** Welford's running moments, as plain data so that a checkpoint can hold them. */
export interface Moments {
  readonly count: number;
  readonly mean: number;
  readonly squaredDeviations: number;
}

export const NO_MOMENTS: Moments = { count: 0, mean: 0, squaredDeviations: 0 };

export function withSamples(moments: Moments, samples: readonly number[]): Moments {
  let { count, mean, squaredDeviations } = moments;
  for (const sample of samples) {
    count += 1;
    const before = sample - mean;
    mean += before / count;
    squaredDeviations += before * (sample - mean);
  }
  return { count, mean, squaredDeviations };
}

/** The sample standard deviation (n − 1, as TRL computes it); 0 for fewer than two samples. */
export function deviation({ count, squaredDeviations }: Moments): number {
  return count < 2 ? 0 : Math.sqrt(squaredDeviations / (count - 1));
}

export function deviationOf(samples: readonly number[]): number {
  return deviation(withSamples(NO_MOMENTS, samples));
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (at(sorted, (sorted.length - 1) >> 1) + at(sorted, sorted.length >> 1)) / 2;
}
