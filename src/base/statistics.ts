import { createRequire } from 'node:module';
import { sum } from 'es-toolkit';
import { mean } from './collections.ts';

/** Welford's running moments, as plain data so that a checkpoint can hold them. */
export interface Moments {
  readonly count: number;
  readonly mean: number;
  readonly squaredDeviations: number;
}

export const NO_MOMENTS: Moments = { count: 0, mean: 0, squaredDeviations: 0 };

export function withSamples(moments: Moments, samples: readonly number[]): Moments {
  let { count, mean: running, squaredDeviations } = moments;
  for (const sample of samples) {
    count += 1;
    const before = sample - running;
    running += before / count;
    squaredDeviations += before * (sample - running);
  }
  return { count, mean: running, squaredDeviations };
}

/** The sample standard deviation (n − 1, as TRL computes it); 0 for fewer than two samples. */
export function deviation({ count, squaredDeviations }: Moments): number {
  return count < 2 ? 0 : Math.sqrt(squaredDeviations / (count - 1));
}

export function deviationOf(samples: readonly number[]): number {
  return deviation(withSamples(NO_MOMENTS, samples));
}

/** The factor of a standard error that gives half of a 95% interval: a quantile of Student's t. */
export function t95(degrees: number): number {
  // Only the CommonJS build of Cephes is ready without an `await`. Few commands need it loaded.
  const cephes = createRequire(import.meta.url)('cephes') as {
    stdtri(degrees: number, probability: number): number;
  };
  return cephes.stdtri(degrees, 0.975);
}

/** A mean, and half the width of its 95% interval, which a single sample does not have. */
export interface Estimate {
  readonly mean: number;
  readonly margin: number | null;
}

export function estimateOf(samples: readonly number[]): Estimate {
  const { length } = samples;
  const margin = length < 2 ? null : (t95(length - 1) * deviationOf(samples)) / Math.sqrt(length);
  return { mean: mean(samples), margin };
}

export function softmax(scores: readonly number[]): number[] {
  const best = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - best));
  const total = sum(odds);
  return odds.map((weight) => weight / total);
}
