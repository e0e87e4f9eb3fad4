import { expect, test } from 'vitest';
import { collect, scenarioWith, temporaryFolder } from '../../../testing/fixtures.ts';
import { runJson } from '../../../testing/cli.ts';
import { feedIn } from '../../../testing/episodes.ts';
import type { Outcome } from '../../../schemas/signals.ts';
import { mean } from '../../base/collections.ts';
import { featuresOf } from '../control/features.ts';
import { promptOf, VIEWS } from '../control/prompt.ts';
import { query } from '../../store/query.ts';
import { select, shuffledPass } from '../../store/selection.ts';
import { unionOf } from '../../store/union.ts';
import { type TrainingRowsRequest, surveyRows } from './row-survey.ts';
import { scoringTask } from './scoring-task.ts';
import { observationReader } from './stored-observation.ts';

const BOUND = 2;
const store = temporaryFolder();
const flags = '--dataset d --episodes 2 --warmup 100 --duration 100 --horizons 10,30 --rules free';
await runJson(['generate', scenarioWith(), '--store', store, ...flags.split(' ')]);
const version = await feedIn(store).dataset.at();
const stored = new Map((await query(version, 'FROM decisions')).rows.map((row) => [row.id, row]));
const observe = await observationReader(version, 'free');

async function trainingRowsFor(request: Partial<TrainingRowsRequest>, versions = [version]) {
  const usual = { reward: 'delay', formatWeight: 1, trafficWeight: 1, needsObservations: true };
  const { trainingRows, notes } = await surveyRows(versions, { ...usual, ...request });
  const task = scoringTask(trainingRows, VIEWS.free, observe);
  const rows = await select({
    version: unionOf(versions),
    columns: task.columns,
    where: task.usable,
  });
  return {
    trainingRows,
    notes,
    task,
    examples: (await collect(shuffledPass(rows, 'any', 100))).flat(),
  };
}

test('a stored row gives back the observation that its prompt was made from', async () => {
  const { examples, task } = await trainingRowsFor({});
  expect(examples).toHaveLength(20);
  for (const example of examples) {
    expect(promptOf(observe(example))).toBe(stored.get(example.id)!.prompt);
    expect(task.features(example)).toEqual(featuresOf(observe(example)));
  }
});

test.for([
  { reward: 'delay@10=2, queue=5,waiting=0.5,throughput@5=3' },
  {
    rewardSql:
      '3 * after[5].throughput - 2 * after[10].delay - 5 * queue - waiting / 2 + sim_time -- why not',
  },
])('%j is centred, scaled and bounded', async (request) => {
  const { examples, task } = await trainingRowsFor({ ...request, rewardScale: 0.01 });
  for (const example of examples) {
    const outcomes = stored.get(example.id)!.outcomes as unknown as Outcome[];
    const gains = [...new Set(outcomes.map(({ action }) => action))].map((action) => {
      const [at5, at10, at30] = outcomes.filter((outcome) => outcome.action === action);
      return 3 * at5!.throughput - 2 * at10!.delay - 5 * at30!.queue - at30!.waiting / 2;
    });
    const expected = gains.map((gain) =>
      Math.max(-BOUND, Math.min(BOUND, 0.01 * (gain - mean(gains)))),
    );
    expect(task.rewards(example)).toEqual(expected.map((reward) => expect.closeTo(reward, 9)));
  }
});

test('without a scale, a reward in any unit comes out the same', async () => {
  const rewards = async (rewardSql: string) => {
    const { examples, task } = await trainingRowsFor({ rewardSql });
    return examples.flatMap((example) => task.rewards(example));
  };
  const plain = await rewards('-delay');
  expect(mean(plain.map(Math.abs))).toBeCloseTo(0.5, 1);
  expect(await rewards('-delay / 1000')).toEqual(plain.map((reward) => expect.closeTo(reward, 6)));
});

test('a condition and weights pick rows, also among several datasets', async () => {
  const late = await trainingRowsFor({
    where: 'sim_time >= 150',
    weight: 'if(sim_time < 190, 3, 0)',
  });
  expect(late.examples.map(({ weight }) => weight)).toEqual(Array(8).fill(1));
  expect(late.notes).toEqual([expect.stringMatching(/^2 rows lack .* a weight above 0/)]);
  const both = [version, { ...version, name: "it's" }];
  const once = await trainingRowsFor({}, both);
  expect(once.examples).toHaveLength(20);
  expect(once.notes).toEqual([expect.stringMatching(/^20 rows of .* repeat another's decision/)]);
  expect((await trainingRowsFor({ where: "dataset <> 'd'" }, both)).examples).toHaveLength(20);
});

test.for([
  [{ where: 'sped > 1' }, /--where must be one SQL expression.*sped/],
  [{ where: 'true) OR (true' }, /--where must be one SQL expression/],
  [{ where: 'true; DROP VIEW decisions' }, /--where must be one SQL expression/],
  [{ where: 'sim_time < 0' }, /No labelled row of d@0 meets --where/],
  [{ weight: 'count(*)' }, /--weight must be one SQL expression/],
  [{ where: 'random() < 0.5' }, /--where calls random\(\)/],
  [{ weight: '1e308' }, /Every row of d@0 lacks/],
  [{ weight: '-1' }, /Every row of d@0 lacks/],
  [{ rewardSql: 'dealy' }, /--reward-sql must be one SQL expression.*dealy/],
  [{ rewardSql: 'queue_current' }, /the same for every action/],
  [{ rewardSql: 'delay / 0' }, /lacks a finite reward/],
  [{ reward: 'delay@45' }, /only use the horizons/],
  [{ reward: 'queue', trafficWeight: 20 }, /does not beat the -10/],
] as const)('%j is refused', async ([request, message]) => {
  await expect(trainingRowsFor(request)).rejects.toThrow(message);
});
