import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { startDevice } from './choice.ts';

await startDevice('wasm');

const noise = (seed: number, ...shape: number[]) => tf.randomNormal(shape, 0, 1, 'float32', seed);

/** Compares an operation's value and gradients with those of the plain JavaScript back end. */
async function expectAsOnCpu(
  operation: (a: tf.Tensor, b: tf.Tensor) => tf.Tensor,
  shapeA: number[],
  shapeB: number[],
) {
  const results = [];
  for (const backend of ['cpu', 'wasm']) {
    await tf.setBackend(backend);
    const inputs = [noise(1, ...shapeA), noise(2, ...shapeB)];
    const value = operation(inputs[0]!, inputs[1]!);
    const gradients = tf.grads((a, b) => operation(a!, b!))(inputs, noise(3, ...value.shape));
    results.push(
      [value, ...gradients].map((tensor) => ({
        shape: tensor.shape,
        values: [...tensor.dataSync()],
      })),
    );
  }
  expect(results[1]).toEqual(
    results[0]!.map(({ shape, values }) => ({
      shape,
      values: values.map((v) => expect.closeTo(v, 4)),
    })),
  );
}

test.for([
  [[5, 7], [7, 3], false, false],
  [[5, 7], [3, 7], false, true],
  [[2, 3, 7, 5], [2, 3, 7, 9], true, false],
  [[4, 7, 1], [4, 2, 7], true, true],
  [[3, 1, 6], [3, 6, 1], false, false],
] as const)('matMul of %j and %j', async ([a, b, transposeA, transposeB]) => {
  await expectAsOnCpu((x, y) => tf.matMul(x, y, transposeA, transposeB), [...a], [...b]);
});

test('gather with repeated rows', async () => {
  await expectAsOnCpu(
    (a, b) => tf.mul(tf.gather(a, tf.tensor1d([3, 0, 3, 1], 'int32')), b),
    [5, 3],
    [4, 3],
  );
});

test('concat and split on a middle axis', async () => {
  await expectAsOnCpu(
    (a, b) => tf.concat(tf.split(tf.concat([a, b], 1), [1, 6], 1).reverse(), 1),
    [2, 3, 4],
    [2, 4, 4],
  );
});

test('elements are read by index', async () => {
  const results = [];
  for (const backend of ['cpu', 'wasm']) {
    await tf.setBackend(backend);
    const values = tf.tensor1d([0.5, -2, 4, 8]);
    const column = (...all: number[]) => tf.tensor2d(all, [all.length, 1], 'int32');
    const places = column(3, 0, 3, 1);
    const rows = tf.reshape(values, [2, 2]);
    const found = [
      tf.gatherND(values, places),
      tf.gatherND(places, places),
      tf.gatherND(rows, column(1)),
    ];
    results.push(found.map((tensor) => tensor.arraySync()));
  }
  expect(results[1]).toEqual(results[0]);
});

test('a clone outlives its source, and bad arguments are still refused', () => {
  const source = tf.tensor1d([1, 2]);
  const copy = tf.clone(source);
  source.dispose();
  tf.tensor1d([8, 9]);
  expect(copy.arraySync()).toEqual([1, 2]);
  expect(() => tf.gather(copy, [2])).toThrow(/index value 2/);
  expect(() => tf.matMul(noise(1, 2, 3), noise(1, 2, 3))).toThrow(/must match/);
});
