import { expect, test } from 'vitest';
import { deviation, deviationOf, estimateOf, NO_MOMENTS, withSamples } from './statistics.ts';

test('running moments do not depend on batching, and survive a large offset', () => {
  const samples = [2, 4, 4, 4, 5, 5, 7, 9].map((value) => value + 1e9);
  const moments = withSamples(withSamples(NO_MOMENTS, samples.slice(0, 3)), samples.slice(3));
  expect(moments.count).toBe(8);
  expect(moments.mean).toBeCloseTo(1e9 + 5, 5);
  expect(deviation(moments)).toBeCloseTo(Math.sqrt(32 / 7), 5);
  expect(deviation(withSamples(NO_MOMENTS, [3]))).toBe(0);
});

test.for([
  [2, 12.706],
  [3, 4.303],
  [4, 3.182],
  [10, 2.262],
  [31, 2.042],
])('the 95% interval of %d samples is %d standard errors wide, as in tables of t', ([count, t]) => {
  const samples = Array.from({ length: count! }, (_, index) => index ** 2);
  const standardError = deviationOf(samples) / Math.sqrt(count!);
  expect(estimateOf(samples).margin! / standardError).toBeCloseTo(t!, 3);
});

test('one sample has no interval', () => {
  expect(estimateOf([4])).toEqual({ mean: 4, margin: null });
});
