import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../testing/fixtures.ts';
import { versionWith } from '../../../testing/tables.ts';
import { seededRandom } from '../../base/random.ts';
import { filesInFolder } from '../nn/files/model-files.ts';
import { decodeScorer, scoring } from '../nn/scorer.ts';
import { fromArrays } from '../nn/weights.ts';
import { scoresOf } from './fit.ts';
import { type ScorerSettings, trainScorer } from './scorer-trainer.ts';
import type { Report } from './stage.ts';
import type { Example, ScoringTask } from './task.ts';

/** Two to five options of value 0, 4, 8 and so on. The one nearest to x is best. */
const optionsOf = ({ y }: Example) => range(2 + (Number(y) % 4)).map((option) => 4 * option);
const distancesOf = (example: Example) =>
  optionsOf(example).map((value) => Math.abs(value - Number(example.x)));
const task: ScoringTask = {
  promptSettings: {},
  rewardSettings: {},
  columns: ['id', 'x', 'y'],
  usable: 'true',
  group: { key: 'batch' },
  regretUnit: 'steps',
  featureCount: 2,
  features: (example) =>
    Float32Array.from(optionsOf(example).flatMap((value) => [value / 8, Number(example.x) / 8])),
  // The noise is as large as the gap between two neighbours.
  rewards: (example) =>
    distancesOf(example).map(
      (far, option) => seededRandom(example.id as string, option)() - far / 4,
    ),
  grade: (example, scores) => ({
    regret:
      distancesOf(example)[scores.indexOf(Math.max(...scores))]! -
      Math.min(...distancesOf(example)),
  }),
};

const version = await versionWith(1000, 10);
const SETTINGS = { seed: 0, steps: 1100, batchSize: 32, learningRate: 0.01 };

async function run(folder: string, changes: Partial<ScorerSettings> = {}, on = task, crashAt = -1) {
  const reports: Report[] = [];
  const card = await trainScorer(
    {
      version,
      task: on,
      settings: { ...SETTINGS, ...changes },
      folder,
      overwrite: false,
      device: 'auto',
    },
    {
      progress(_, step) {
        if (step === crashAt) throw new Error('crash');
      },
      record: async (batch) => void reports.push(...batch),
    },
  );
  return { card, reports, scorer: decodeScorer(filesInFolder(folder)) };
}

const folder = temporaryFolder();
const unbroken = await run(folder);

test('it learns to rank any number of options from noisy rewards, and leaves no tensor', () => {
  expect(unbroken.card.results.validation).toMatchObject({ rows: 100, heldOut: true });
  expect(unbroken.card.results.validation.accuracy).toBeGreaterThan(0.9);
  expect(tf.memory().numTensors).toBe(0);
});

test('typed arrays give the scores that the back end does', () => {
  const { scorer } = unbroken;
  const features = task.features({ x: 7, y: 3 });
  const expected = tf.tidy(() =>
    scoresOf(scorer.config, fromArrays(scorer.arrays), tf.tensor2d(features, [5, 2])).arraySync(),
  ) as number[][];
  expect(scoring(scorer)(features)).toEqual(expected.map(([score]) => expect.closeTo(score!, 4)));
});

test('a run that crashed resumes to the same weights', async () => {
  const other = temporaryFolder();
  await expect(run(other, {}, task, 1100)).rejects.toThrow('crash');
  expect((await run(other)).reports[0]!.step).toBe(1100);
  const weightsIn = (place: string) => readFileSync(join(place, 'model.safetensors'));
  expect(weightsIn(other).equals(weightsIn(folder))).toBe(true);
});

test('it goes on from a trained network, which a few steps alone cannot match', async () => {
  const accuracy = async (start?: ScorerSettings['start']) =>
    (await run(temporaryFolder(), { steps: 3, start })).card.results.validation.accuracy;
  expect(await accuracy(unbroken.scorer)).toBeGreaterThan(0.85);
  expect(await accuracy()).toBeLessThan(0.7);
});

test('where rows disagree, those with more weight decide', async () => {
  const favourite = async (heavy: number) => {
    const { scorer } = await run(
      temporaryFolder(),
      { steps: 100 },
      {
        ...task,
        columns: ['y', { name: 'weight', sql: `if(y % 2 = ${heavy}, 1.8, 0.2)::DOUBLE` }],
        features: () => Float32Array.of(1, 0, 0, 1),
        rewards: ({ y }) => (Number(y) % 2 === 0 ? [1, 0] : [0, 1]),
        grade: () => ({ regret: 0 }),
      },
    );
    const [first, second] = scoring(scorer)(Float32Array.of(1, 0, 0, 1));
    return second! - first!;
  };
  // Scores are log-odds, and the odds are 9 to 1.
  expect(await favourite(0)).toBeCloseTo(-Math.log(9), 0);
  expect(await favourite(1)).toBeCloseTo(Math.log(9), 0);
});
