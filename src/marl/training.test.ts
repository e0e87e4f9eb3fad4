import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { afterEach, expect, test } from 'vitest';
import type { RoundReport } from '../../schemas/marl.ts';
import { temporaryFolder } from '../../testing/fixtures.ts';
import { TOY_TEAM, toyEnvironment } from '../../testing/teams.ts';
import { startDevice } from '../learning/nn/devices/choice.ts';
import { filesInFolder } from '../learning/nn/files/model-files.ts';
import type { World } from '../signals/episode/world.ts';
import { planRun } from './plan.ts';
import { teamPolicy } from './policy.ts';
import { trainTeam } from './training.ts';

const device = await startDevice('wasm');
const world = { hash: 'toy', toolchain: { sumoVersion: '' }, scenario: { name: 'toy' } } as World;
const request = {
  algorithm: 'ia2c',
  objective: 'queue',
  preset: 'quick',
  steps: 12,
  seed: 0,
  overrides: { episodes: 1, segment: 2, horizon: 2 },
} as const;
const fromNothing = planRun(world, TOY_TEAM, request);
const origin = { dataset: 'rows', version: 0, teacher: 'toy', imitationShare: 0.5 };

async function trained(
  folder: string,
  progress: (steps: number) => void = () => {},
  plan = fromNothing,
  rounds: RoundReport[] = [],
) {
  const record = async (round: RoundReport) => void rounds.push(round);
  const host = { environment: toyEnvironment(4), device, progress, record, teacher: () => [] };
  await trainTeam(plan, folder, host);
  return readFileSync(join(folder, 'agents.safetensors'));
}

const finished = temporaryFolder();
const alone = await trained(finished);

afterEach(() => expect(tf.memory().numTensors).toBe(0));

test('a cancelled run passes its error on, frees its tensors and resumes', async () => {
  const folder = temporaryFolder();
  const reason = new Error('enough');
  const cancelled = trained(folder, (steps) => {
    if (steps === 7) throw reason;
  });
  await expect(cancelled).rejects.toBe(reason);
  expect(tf.memory().numTensors).toBe(0);
  const steps: number[] = [];
  expect((await trained(folder, (step) => void steps.push(step))).equals(alone)).toBe(true);
  expect(steps[0]).toBe(5);
});

test('a run from rows imitates first, and resumes within that stage and just after it', async () => {
  const plan = planRun(world, TOY_TEAM, { ...request, steps: 32, origin });
  const rounds: RoundReport[] = [];
  const unbroken = await trained(temporaryFolder(), undefined, plan, rounds);
  expect(rounds.map(({ stage, steps }) => `${stage} ${steps}`)).toEqual([
    'imitation 8',
    'imitation 16',
    ...[20, 24, 28, 32].map((steps) => `reinforcement ${steps}`),
  ]);
  // The teacher takes every decision of the first round and none of the second, and never loses.
  expect(rounds[0]!.reward).toBe(0);
  expect(rounds[1]!.reward).toBeLessThan(0);

  const folder = temporaryFolder();
  for (const stop of [12, 18]) {
    const cancel = (steps: number) => {
      if (steps === stop) throw new Error('enough');
    };
    await expect(trained(folder, cancel, plan)).rejects.toThrow('enough');
  }
  expect((await trained(folder, undefined, plan)).equals(unbroken)).toBe(true);
});

test('two runs take turns, and give the weights that they give alone', async () => {
  let order = '';
  const both = await Promise.all(
    ['a', 'b'].map((name) => trained(temporaryFolder(), () => void (order += name))),
  );
  expect(both.map((weights) => weights.equals(alone))).toEqual([true, true]);
  expect(order).toMatch(/ab+a|ba+b/);
});

test('a policy holds its weights until it is closed, and can be asked again', async () => {
  const policy = teamPolicy(filesInFolder(finished), false, 'wasm');
  const reading = {
    time: 0,
    seed: 0,
    greens: new Map(TOY_TEAM.agents.map(({ id }) => [id, 0])),
    readings: { vehicles: [], halted: [], wait: [] },
  };
  const first = await policy.tracker!.next(reading, undefined);
  expect(tf.memory().numTensors).toBeGreaterThan(0);
  await policy.close!();
  expect(tf.memory().numTensors).toBe(0);
  expect(await policy.tracker!.next(reading, undefined)).toEqual(first);
  await policy.close!();
});
