import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { REFERENCE } from '../../../../testing/contracts/devices.ts';
import { deviceFor, largestGap } from '../../../../testing/devices.ts';
import { differentiate, scoped } from '../gradients.ts';
import { type Device, onDevice, operations } from './current.ts';

const filled = (shape: number[], seed: number) => tf.randomUniform(shape, -1, 1, 'float32', seed);

async function expectSame(device: Device, compute: () => Promise<tf.Tensor[]> | tf.Tensor[]) {
  const valuesOn = async (where: Device) => {
    let values: tf.TypedArray[] = [];
    await onDevice(where, () =>
      scoped(async () => {
        values = await Promise.all((await compute()).map((tensor) => tensor.data()));
      }),
    );
    return values;
  };
  const found = await valuesOn(device);
  for (const [index, values] of (await valuesOn(REFERENCE)).entries())
    expect(largestGap(found[index]!, values)).toBeLessThan(1e-3);
}

// Each size of tile, with rows that are and are not whole vectors, and a factor that all batches share.
test.for([
  { batches: 2, rows: 19, inner: 261, columns: 7 },
  { batches: 3, rows: 20, inner: 36, columns: 24 },
  { batches: 64, rows: 17, inner: 66, columns: 49 },
  { batches: 64, rows: 36, inner: 36, columns: 100 },
])('multiplies $batches of $rows × $inner × $columns', async (sizes, context) => {
  const { batches, rows, inner, columns } = sizes;
  await expectSame(await deviceFor('webgpu', context), () => [
    tf.matMul(filled([batches, rows, inner], 1), filled([1, inner, columns], 2)),
    tf.matMul(filled([batches, rows, inner], 3), filled([batches, columns, inner], 4), false, true),
    tf.matMul(filled([1, inner, rows], 5), filled([batches, inner, columns], 6), true),
  ]);
});

test('adds an adapter to a projection that takes several steps along its inner side', async (context) => {
  await expectSame(await deviceFor('webgpu', context), async () => {
    const x = filled([21, 136], 1);
    const lora = { down: filled([6, 136], 2), up: filled([132, 6], 3), scale: 0.5 };
    const project = () => operations().project(x, { weight: filled([132, 136], 4), lora });
    const lossOf = () => tf.sum(tf.mul(project(), filled([21, 132], 5)));
    const { gradients } = await differentiate(lossOf, [x, lora.down, lora.up]);
    return [project(), ...gradients];
  });
});
