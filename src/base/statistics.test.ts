import { expect, test } from 'vitest';
import { deviation, NO_MOMENTS, withSamples } from './statistics.ts';

test('running moments do not depend on batching, and survive a large offset', () => {
  const samples = [2, 4, 4, 4, 5, 5, 7, 9].map((value) => value + 1e9);
  const moments = withSamples(withSamples(NO_MOMENTS, samples.slice(0, 3)), samples.slice(3));
  expect(moments.count).toBe(8);
  expect(moments.mean).toBeCloseTo(1e9 + 5, 5);
  expect(deviation(moments)).toBeCloseTo(Math.sqrt(32 / 7), 5);
  expect(deviation(withSamples(NO_MOMENTS, [3]))).toBe(0);
});
