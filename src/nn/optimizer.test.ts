import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { useBackend } from './backend.ts';
import { Adam, scheduledRate } from './optimizer.ts';
import type { Weights } from './weights.ts';

await useBackend();

const start = () =>
  new Adam({
    a: { shape: [1], values: Float32Array.of(3) },
    b: { shape: [1, 1], values: Float32Array.of(-4) },
  });
const valuesOf = (adam: Adam) => Object.values(adam.weights).map((tensor) => tensor.dataSync()[0]!);
const halfSquare = ({ a, b }: Weights) =>
  tf.mul(tf.add(tf.sum(tf.square(a!)), tf.sum(tf.square(b!))), 0.5);

test('updates follow the formulas of Adam, with the norm clipped at 1', () => {
  const adam = start();
  const state = [3, -4].map((value) => ({ value, mean: 0, square: 0 }));
  for (let t = 1; t <= 8; t++) {
    const norm = Math.hypot(...state.map(({ value }) => value));
    expect(adam.update(halfSquare, 0.7).gradientNorm).toBeCloseTo(norm, 4);
    for (const w of state) {
      const gradient = w.value / Math.max(1, norm);
      w.mean = 0.9 * w.mean + 0.1 * gradient;
      w.square = 0.999 * w.square + 0.001 * gradient ** 2;
      w.value -= (0.7 * w.mean) / (1 - 0.9 ** t) / (Math.sqrt(w.square / (1 - 0.999 ** t)) + 1e-8);
    }
    expect(valuesOf(adam)).toEqual(state.map(({ value }) => expect.closeTo(value, 4)));
  }
});

test('a loss that is not finite changes nothing', () => {
  const adam = start();
  expect(() => adam.update((weights) => tf.div(halfSquare(weights), 0), 0.1)).toThrow(
    /diverged at update 1/,
  );
  expect([valuesOf(adam), adam.updates]).toEqual([[3, -4], 0]);
});

test('the rate warms up, then decays', () => {
  expect([0, 9, 50, 99].map((step) => scheduledRate(1, step, 100, 10))).toEqual(
    [0.1, 0.91, 0.5, 0.01].map((v) => expect.closeTo(v, 9)),
  );
});
