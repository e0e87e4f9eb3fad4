import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { Session } from 'node:inspector/promises';
import * as tf from '@tensorflow/tfjs';
import { mapValues, range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { deviceFor, largestGap } from '../../../../testing/devices.ts';
import { checkpointOf, randomModelFiles } from '../../../../testing/models.ts';
import { REFERENCE, stepsOn, testStepsOn } from '../../../../testing/contracts/devices.ts';
import { grpoLoss } from '../../train/grpo-loss.ts';
import { sftLoss } from '../../train/sft.ts';
import { seededRandom } from '../../../base/random.ts';
import { PromptBatch } from '../completions.ts';
import { readAll } from '../files/safetensors.ts';
import { differentiate, scoped, withoutGradient } from '../gradients.ts';
import type { Llama } from '../llama.ts';
import { createLora } from '../lora.ts';
import { DEVICE_NAMES, PROJECTIONS } from '../../settings.ts';
import { fromArrays } from '../weights.ts';
import { type Device, onDevice, operations } from './current.ts';
import { chooseDevice } from './choice.ts';
import { bfloat16On } from './native-bfloat16.ts';
import { type NativeBackend, operationRunner } from './native-kernels.ts';
import { nativeOperations } from './native-operations.ts';

const { architecture, tensors } = checkpointOf(randomModelFiles({ attention_bias: true }));
const base = readAll(tensors);
const random = seededRandom('adapter');
const adapter = mapValues(
  createLora(architecture, { rank: 4, alpha: 8, targets: PROJECTIONS }, 0).arrays,
  ({ shape, values }) => ({ shape, values: values.map(() => 0.2 * (random() - 0.5)) }),
);

// A shared start, padding, repeated tokens, and completions that are equal or of unequal lengths.
const PROMPTS = [
  [5, 6, 5, 9, 70],
  [20, 21],
].map((rest) => [...range(17), ...rest]);
const GROUPS = [
  [[1, 2, 3], [4], [1, 2, 3]],
  [[7, 7], [8], [5900, 1]],
];

const LOSSES = {
  sft: (model: Llama) => sftLoss(model, PROMPTS, GROUPS).loss,
  async grpo(model: Llama) {
    const policy = new PromptBatch(model, PROMPTS).score(GROUPS);
    const reference = await withoutGradient(
      () => new PromptBatch({ ...model, loraScale: 0 }, PROMPTS).score(GROUPS).all,
    );
    const scores = [...(await policy.chosen.data())];
    const old = tf.tensor1d(
      scores.map((score, token) => score - Math.log([1.1, 0.6, 1.6][token % 3]!)),
    );
    const advantages = tf.tensor1d(scores.map((_, token) => (token % 4) - 1.5));
    return grpoLoss({ policy, reference, old, advantages, clip: 0.2, klWeight: 0.3 }).loss;
  },
};

async function gradientsOn(device: Device, name: keyof typeof LOSSES) {
  const found: Record<string, ArrayLike<number>> = {};
  await onDevice(device, () =>
    scoped(async () => {
      const weights = fromArrays({ ...base, ...adapter });
      const lossOf = () => LOSSES[name]({ architecture, weights, loraScale: 2 });
      const { loss, gradients } = await differentiate(lossOf, Object.values(weights));
      found.loss = await loss.data();
      for (const [index, weight] of Object.keys(weights).entries())
        found[weight] = await gradients[index]!.data();
    }),
  );
  return found;
}

const expected = {
  sft: await gradientsOn(REFERENCE, 'sft'),
  grpo: await gradientsOn(REFERENCE, 'grpo'),
};

describe.for(DEVICE_NAMES)('%s', (name) => {
  test.for(['sft', 'grpo'] as const)(
    'gives the %s loss and every gradient of plain JavaScript',
    async (loss, context) => {
      const found = await gradientsOn(await deviceFor(name, context), loss);
      for (const [weight, values] of Object.entries(expected[loss])) {
        const size = largestGap(values, new Float32Array(values.length));
        expect(size, weight).toBeGreaterThan(1e-4);
        expect(largestGap(found[weight]!, values) / size, weight).toBeLessThan(2e-4);
      }
    },
  );
});

describe.for(['native', 'webgpu'] as const)('%s', (name) => testStepsOn(name));

test('once shapes repeat, a step on WebGPU reuses its buffers and bind groups', async (context) => {
  const device = await deviceFor('webgpu', context);
  const totals: Record<string, number>[] = [];
  await stepsOn(device, 8, undefined, 0, () => void totals.push({ ...device.counts }));
  const last = mapValues(totals.at(-1)!, (count, name) => count - totals.at(-2)![name]!);
  expect(last.dispatches).toBeGreaterThan(100);
  // Adam's uniforms hold the step's own learning rate.
  expect(last.buffers).toBeLessThan(3);
  expect(last.bindGroups).toBeLessThan(10);
  expect(last.uploads).toBeLessThan(20);
  expect(last.reads).toBe(2);
});

test('native products survive signals', async (context) => {
  const device = await deviceFor('native', context);
  // The profiler sends the process a signal for each sample.
  const profiler = new Session();
  profiler.connect();
  await profiler.post('Profiler.enable');
  await profiler.post('Profiler.setSamplingInterval', { interval: 100 });
  await profiler.post('Profiler.start');
  const sums = await onDevice(device, () =>
    range(300).map(() =>
      tf.tidy(() => {
        const lora = { down: tf.fill([16, 576], 1), up: tf.fill([64, 16], 1), scale: 1 };
        return tf
          .max(
            operations().project(tf.fill([120, 576], 1), { weight: tf.fill([64, 576], 1), lora }),
          )
          .dataSync()[0];
      }),
    ),
  );
  profiler.disconnect();
  expect(new Set(sums)).toEqual(new Set([17 * 576]));
  const mask = /SigBlk:\s*(\w+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1]!;
  expect(BigInt(`0x${mask}`) & BigInt(1 << (constants.signals.SIGINT - 1))).toBe(0n);
});

test('a frozen weight in bfloat16 gives nearly the projection and the gradients of float32', async (context) => {
  await onDevice(await deviceFor('native', context), () =>
    scoped(async () => {
      const backend = tf.backend() as NativeBackend;
      const { project, frozen } = nativeOperations(operationRunner(backend), bfloat16On(backend));
      const matrix = (rows: number, columns: number) =>
        tf.tensor2d(
          range(rows * columns).map(() => random() - 0.5),
          [rows, columns],
        );
      const x = matrix(5, 256);
      const weight = matrix(320, 256);
      const lora = { down: matrix(4, 256), up: matrix(320, 4), scale: 0.1 };
      const resultsWith = async (own: tf.Tensor) => {
        const { loss, gradients } = await differentiate(
          () => tf.sum(tf.square(project(x, { weight: own, lora }))),
          [x, lora.down, lora.up],
        );
        return [loss, ...gradients];
      };
      const exact = await resultsWith(weight);
      const rounded = await resultsWith(frozen(weight));
      exact.forEach((expected, index) => {
        const error = tf.div(tf.norm(tf.sub(rounded[index]!, expected)), tf.norm(expected));
        expect(error.dataSync()[0]).toBeGreaterThan(0);
        expect(error.dataSync()[0]).toBeLessThan(0.01);
      });
    }),
  );
});

test('auto takes wasm for a small model and native for a large one, and a lack of room is refused', async (context) => {
  await deviceFor('native', context);
  expect((await chooseDevice('auto', { label: 'm', isSmall: true })).name).toBe('wasm');
  expect((await chooseDevice('auto', { label: 'm', isSmall: false })).name).not.toBe('wasm');
  const need = { weights: 2 ** 32, working: 2 ** 30, largestTensor: 1 };
  await expect(chooseDevice('wasm', { label: 'm', isSmall: false, need })).rejects.toThrow(
    /m needs about 5.0 GiB: 4.0 GiB for its weights in float32, and 1.0 GiB to work in. wasm .* has 3.5 GiB/,
  );
});
