import { expect, test } from 'vitest';
import type { DecisionResult } from '../../schemas/signals.ts';
import { launch } from '../../testing/cli.ts';
import { datasetOf, freeEpisode } from '../../testing/free-episodes.ts';
import { query } from '../store/query.ts';
import { type Health, healthOf, warningsFor } from './label-health.ts';
import { gapHistogramSql, horizonsSql, rewardHistogramSql } from './label-queries.ts';

/** The delays of three greens after 5 s and after 60 s. The first is the present one. */
function result(early: number[], late: number[]): DecisionResult {
  const outcomes = [0, 1, 2].flatMap((green) =>
    [early, late].map((delays, index) => ({
      action: `phase-${green}` as const,
      horizon: [5, 60][index]!,
      delay: delays[green]!,
      queue: 0,
      local_delay: 0,
      waiting: 0,
      throughput: 0,
      teleports: 0,
    })),
  );
  return { outcomes, failure: null, futures: [] };
}

test('the distributions match worked numbers, in SQL and in the terminal', async () => {
  const results = [
    result([0, 1, 1], [0, 15, 30]),
    result([0, 1, 1], [45, 0, 0.001]),
    result([1, 1, 2], [0, 450, 450]),
    result([0, 1, 2], [7, 7, 7]),
    { ...result([0, 1, 2], [0, 9, 9]), failure: 'a vehicle teleported' },
  ];
  const { root, version } = await datasetOf(freeEpisode('a', results, { horizons: [5, 60] }));
  const ask = (sql: string) => query(version, sql);
  const none = { extend_better: 0, tie: 0, switch_better: 0, rows: 1 };
  expect((await ask(gapHistogramSql('gap'))).rows).toEqual([
    { ...none, size: 'tie', tie: 0.25 },
    { ...none, size: '10 to 30', extend_better: 0.25 },
    { ...none, size: '30 to 100', switch_better: 0.25 },
    { ...none, size: '300 to 1000', extend_better: 0.25 },
  ]);
  expect((await ask(horizonsSql(null))).rows).toEqual([
    { after: '5 s', rows: 3, same_best: 1 / 3, tie: 1 / 3, other_best: 1 / 3 },
  ]);
  const kept = (await ask(rewardHistogramSql('delay', 'scenario'))).rows.filter(
    ({ move }) => move === 'extend',
  );
  // The largest gap is 300, so the scale is 2 / 300.
  expect(kept.map(({ reward, share }) => [reward, share])).toEqual(
    [-0.2, 0, 0.1, 2].map((reward) => [reward, 0.25]),
  );
  expect((await healthOf(ask)).health).toMatchObject({
    rows: 5,
    failed: 1,
    extend_better: 0.5,
    tie: 0.25,
  });
  expect((await launch(['dataset', 'stats', 'd', '--store', root]).done).stdout).toMatch(
    /-0\.2 +25\.0% +#+\s[^]*30 to 100 +25\.0% +x{30}\n/,
  );
});

test.for<[Partial<Health>, RegExp[]]>([
  [{}, []],
  [{ tie: 0.6, extend_better: 0.2, switch_better: 0.2 }, [/tie in 60.0%/]],
  [{ tie: 1, extend_better: 0, switch_better: 0 }, [/tie in 100.0%/]],
  [{ extend_better: 0.009, switch_better: 0.891 }, [/To switch is best in 99.0%/]],
  [{ inexact: 1, failed: 6 }, [/1 of 100 rows have inexact/, /6 of 100 rows have a failure/]],
  [{ unlabelled: 90, failed: 1 }, [/1 of 10 labelled rows have a failure/]],
  [{ unlabelled: 100 }, [/No row is labelled/]],
])('warnings for %j', ([changes, expected]) => {
  const sound = { rows: 100, with_delays: 100, extend_better: 0.6, tie: 0.1, switch_better: 0.3 };
  expect(warningsFor({ ...sound, unlabelled: 0, inexact: 0, failed: 0, ...changes })).toEqual(
    expected.map((pattern) => expect.stringMatching(pattern)),
  );
});
