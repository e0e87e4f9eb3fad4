import { expect, test } from 'vitest';
import { Workspace } from '../library/workspace.ts';
import { EVALUATIONS_DATASET, type EvaluationEvent } from '../schemas/evaluations.ts';
import { readCookbook } from '../src/dashboard/cookbook.ts';
import { appendEvents } from '../src/log/event-log.ts';
import { query } from '../src/store/query.ts';
import { temporaryFolder } from '../testing/fixtures.ts';
import { materialize } from './materializer.ts';

const USUAL = {
  generator_version: 5,
  scenario_hash: 'h',
  plans_hash: '',
  sumo_version: '1',
  backend: 'fork',
  resampled: false,
  scenario: 's',
  scale: 1,
};
const FIXED = { policy: 'fixed', policy_id: 'fixed', rules: null };
const MODEL = { policy: 'best', policy_id: 'model:a', rules: 'cycle' };

/** Each has a delay of its own, on the seeds 1 and 2. */
const RUNS: [delay: number, run: object][] = [
  [100, FIXED],
  [100, { ...FIXED, team_hash: 't' }],
  [200, { ...FIXED, teleport: 60 }],
  [10, MODEL],
  [20, { ...MODEL, policy_id: 'model:b' }],
  [30, { ...MODEL, rules: 'free' }],
  [40, { ...MODEL, teleport: 60 }],
];

function eventOf(delay: number, run: object, seed: number) {
  const id = JSON.stringify([run, seed]);
  const evaluation = {
    delay,
    travelTime: 0,
    waitingTime: 0,
    throughput: 0,
    vehicles: 0,
    unfinished: 0,
    neverEntered: 0,
    queue: 0,
    busDelay: null,
    pedestrianDelay: null,
    decisions: 0,
    approaches: [{ signal: 'x', approach: 'a', vehicles: 1, p95: 0, longest: delay }],
    answers: { strict: 0, partial: 0, invalid: 0 },
  };
  const envelope = { type: 'evaluation', schema_version: 1, id, key: id };
  return { ...envelope, run: { ...USUAL, ...run, seed }, evaluation } as EvaluationEvent;
}

test('the documented queries keep apart models, rules and conditions that share a name', async () => {
  const feed = new Workspace({ store: temporaryFolder(), log: 'file' }).feed(EVALUATIONS_DATASET);
  const events = RUNS.flatMap(([delay, run]) => [1, 2].map((seed) => eventOf(delay, run, seed)));
  await appendEvents(feed.log, EVALUATIONS_DATASET, events);
  const version = await materialize(feed);
  const recipes = (await readCookbook()).filter(({ dataset }) => dataset === EVALUATIONS_DATASET);
  const [means, ratios, waits] = await Promise.all(
    recipes.map(async ({ sql }) => (await query(version, sql)).rows),
  );
  const sorted = (rows: typeof means, column: string) =>
    rows!.map((row) => Number(row[column])).sort((a, b) => a - b);

  expect(sorted(means, 'delay')).toEqual([10, 20, 30, 40, 100, 200]);
  expect(sorted(waits, 'seconds')).toEqual([10, 20, 30, 40, 100, 200]);
  expect(sorted(ratios, 'ratio')).toEqual([0.1, 0.2, 0.2, 0.3, 1, 1]);
  expect(new Set([...means!, ...ratios!].map(({ seeds }) => seeds))).toEqual(new Set([2]));
  expect(new Set(means!.map(({ policy }) => policy)).size).toBe(3);
});
