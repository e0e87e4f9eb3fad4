import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import type { DecisionResult, Outcome } from '../schemas/signals.ts';
import { query } from '../src/store/query.ts';
import { fingerprint } from '../src/store/selection.ts';
import { fingerprintOf } from '../src/store/tags.ts';
import { validate } from '../src/store/validation.ts';
import { madeUpEpisode } from '../testing/episodes.ts';
import { datasetOf, freeEpisode, resultWith } from '../testing/free-episodes.ts';

const FAILED = { outcomes: [], failure: 'it broke', futures: [] };
const single = resultWith([130, 100, 100]);
const double = resultWith([10, 20, 30], [30, 10, 30]);

test('the views have a row for each phase, and for each future', async () => {
  const { version } = await datasetOf([
    ...freeEpisode('one', [single, FAILED]),
    ...freeEpisode('two', [double], { replicates: 2 }),
    ...madeUpEpisode('cycle', 'a', 1),
  ]);
  const rowsOf = async (sql: string) => (await query(version, sql)).rows.map(Object.values);
  expect(
    await rowsOf(`SELECT episode_id, action, round(delay * 75), round(queue_delta * 10), regret
      FROM rewards WHERE episode_id <> 'two' ORDER BY ALL`),
  ).toEqual([
    ['cycle', 'extend', 0, 0, 0],
    ['cycle', 'switch', 0, 0, 0],
    ['one', 'phase-0', -20, 1, 30],
    ['one', 'phase-1', 10, 0, 0],
    ['one', 'phase-2', 10, -1, 0],
  ]);
  // The free rows' mean gaps are 13.33 and 5.56, so their scale is 0.5 / 9.44 = 0.0529.
  expect(
    await rowsOf(`SELECT episode_id, list(delay_reward ORDER BY action), list(delay_cost ORDER BY action)
      FROM rewards WHERE episode_id = 'one' GROUP BY ALL`),
  ).toEqual([['one', [-20 * 0.0529, 10 * 0.0529, 10 * 0.0529], [130, 100, 100]]]);
  expect(await rowsOf("FROM outcomes WHERE episode_id = 'one'")).toHaveLength(6);
  expect(
    await rowsOf(`SELECT episode_id, future, list(delay ORDER BY action)
      FROM futures WHERE horizon = 60 GROUP BY ALL ORDER BY ALL`),
  ).toEqual([
    ['two', 0, [10, 20, 30]],
    ['two', 1, [30, 10, 30]],
  ]);
});

test.for([
  // One in 40 may be clipped. The mean gap is 2/3 of 59.75, and is scaled to 0.5.
  { large: 1, rewards: [0.0126, 2] },
  // Four may not, so their gap of 2,351 is scaled to the bound.
  { large: 4, rewards: [0.000851, 2] },
])('with $large large gaps in 40 rows, the rewards are $rewards', async ({ large, rewards }) => {
  const gaps = range(40).map((row) => (row < large ? 2351 : 1));
  const results = gaps.map((gap) => resultWith([0, gap, 2 * gap]));
  const { version } = await datasetOf(freeEpisode('a', results));
  const sql = 'SELECT DISTINCT delay_reward FROM rewards WHERE regret = 0 ORDER BY ALL';
  expect((await query(version, sql)).rows.flatMap(Object.values)).toEqual(rewards);
});

test("a tag's fingerprint covers a free row's labels, and a cycle row's columns as they are", async () => {
  const print = async (result: DecisionResult) =>
    fingerprintOf((await datasetOf(freeEpisode('a', [result]))).version);
  expect(await print(single)).not.toBe(await print(resultWith([130, 100, 101])));
  const { version } = await datasetOf(madeUpEpisode('a', 'a'));
  const labels = ['queue_extend', 'queue_switch', 'delay_extend', 'delay_switch'];
  const columns = ['id', 'prompt', 'action', 'queue_current', ...labels];
  expect(await fingerprintOf(version)).toBe(await fingerprint({ version, columns, where: 'true' }));
});

test('validate names each row that breaks a rule, and no other', async () => {
  const negative = single.outcomes.map((outcome) => ({ ...outcome, queue: -1 }));
  const once = (outcomes: Outcome[]) => outcomes.map((outcome) => ({ ...outcome, teleports: 1 }));
  const plain = single.outcomes;
  const teleported = { ...single, futures: [once(plain), plain, plain] };
  const two = { replicates: 2 };
  const { store, dataset, version } = await datasetOf([
    ...freeEpisode('sound', [single, FAILED]),
    ...freeEpisode('sound-too', [double, FAILED], two),
    ...freeEpisode('phase', [
      resultWith([1, 2]),
      { ...single, outcomes: single.outcomes.slice(1) },
    ]),
    ...freeEpisode('half', [{ ...single, failure: 'it broke' }]),
    ...freeEpisode('negative', [{ ...single, outcomes: negative }]),
    ...freeEpisode('mean', [{ ...double, outcomes: single.outcomes }, single], two),
    ...freeEpisode('teleport', [{ ...teleported, outcomes: once(plain) }, teleported], {
      replicates: 3,
    }),
    ...freeEpisode('more', [double]),
  ]);
  const failed = (await validate(store, dataset, version)).filter(({ status }) => status !== 'ok');
  expect(Object.fromEntries(failed.map(({ check, problem }) => [check, problem]))).toEqual({
    'a row with outcomes has a failure for a teleport, and for nothing else':
      'Not so for 2, such as half-000000, teleport-000000.',
    'under free rules each phase has its outcomes':
      'Not so for 2, such as phase-000000, phase-000001.',
    'no queue is negative': 'Not so for 1, such as negative-000000.',
    'outcomes are the means of their futures':
      'Not so for 4, such as mean-000000, mean-000001, more-000000.',
  });
});
