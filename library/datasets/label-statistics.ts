import type { RulesName } from '../../schemas/signals.ts';
import { at } from '../../src/base/collections.ts';
import {
  HAS_FAILED,
  HAS_INEXACT_LABELS,
  IS_UNLABELLED,
  outcomesAtSql,
} from '../../src/signals/control/labels.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { query } from '../../src/store/query.ts';

/** How far the best action depends on the future that was drawn. */
export interface Flips {
  /** Those with several futures. */
  rows: number;
  /** Futures in which another action beats the best by the mean. */
  futuresFlipped: number;
  /** Rows with such a future. */
  rowsFlipped: number;
  /** Pairs of one row's futures that have no best action in common. */
  pairsDisagreeing: number;
}

export interface Summary {
  rows: number;
  imported: number;
  episodes: number;
  signals: number;
  /** Decisions that were stored without outcomes. They count neither as failures nor as inexact. */
  unlabelled: number;
  failures: number;
  inexact: number;
  /** Shares of the rows that have delays, and gaps between the actions in vehicle-seconds. */
  extendBetter: number | null;
  switchBetter: number | null;
  ties: number | null;
  medianGap: number | null;
  policyRegret: number | null;
  flips: Flips | null;
}

/** `scenario` is null for imported rows that name none. */
export type ScenarioSummary = Summary & { scenario: string | null; rules: RulesName };

export interface Statistics extends Summary {
  scenarios: ScenarioSummary[];
  rewards: (Record<'reward' | 'action', string> & Record<'mean' | 'std' | 'min' | 'max', number>)[];
  faults: { part: string; faults: number; episodes: number; lastReason: string }[];
}

const delaysIn = (outcomes: string): string =>
  `list_transform(${outcomesAtSql(outcomes, 'horizon')}, lambda o: o.delay)`;

/** The total over all scenarios comes first. */
const BY_SCENARIO = `GROUP BY ROLLUP ((scenario, rules))
  ORDER BY grouping(scenario) DESC, scenario NULLS LAST, rules`;

const SUMMARY_SQL = `
  SELECT scenario, rules, count(*) AS rows, count(import_id) AS imported, count(DISTINCT episode_id) AS episodes,
    count(DISTINCT (scenario, signal_id)) FILTER (signal_id IS NOT NULL) AS signals,
    count(*) FILTER (${IS_UNLABELLED}) AS unlabelled, count(*) FILTER (${HAS_FAILED}) AS failures,
    count(*) FILTER (${HAS_INEXACT_LABELS}) AS inexact,
    avg((gap > 0)::INT) AS extendBetter, avg((gap < 0)::INT) AS switchBetter, avg((gap = 0)::INT) AS ties,
    median(abs(gap)) AS medianGap, avg(regret) FILTER (gap IS NOT NULL) AS policyRegret
  FROM gaps ${BY_SCENARIO}`;

/** The places of all the actions that tie for the least delay. */
const bestIn = (delays: string): string =>
  `list_filter(range(1, len(${delays}) + 1), lambda place: ${delays}[place] = list_min(${delays}))`;

const futuresAgainst = (best: string): string =>
  `len(list_filter(bests, lambda own: NOT list_has_any(own, ${best})))`;

const FLIPS_SQL = `
  WITH delays AS (
    SELECT scenario, rules, ${delaysIn('outcomes')} AS means,
      list_transform(futures, lambda future: ${delaysIn('future')}) AS drawn
    FROM decisions WHERE replicates > 1 AND failure IS NULL
  ), choices AS (
    SELECT scenario, rules, ${bestIn('means')} AS best, list_transform(drawn, lambda one: ${bestIn('one')}) AS bests
    FROM delays
  ), counts AS (
    SELECT scenario, rules, len(bests) AS n, ${futuresAgainst('best')} AS flipped,
      list_sum(list_transform(bests, lambda other: ${futuresAgainst('other')})) AS disagreeing
    FROM choices
  )
  SELECT scenario, rules, if(count(*) = 0, NULL, {
      rows: count(*), futuresFlipped: sum(flipped) / sum(n), rowsFlipped: avg((flipped > 0)::INT),
      pairsDisagreeing: sum(disagreeing) / sum(n * (n - 1))
    }) AS flips
  FROM counts ${BY_SCENARIO}`;

const REWARDS_SQL = `
  SELECT reward, action, avg(value) AS mean, coalesce(stddev_samp(value), 0) AS std, min(value) AS min, max(value) AS max
  FROM (SELECT action, unnest(['delay', 'queue-delta']) AS reward, unnest([delay_reward, queue_delta]) AS value FROM rewards)
  WHERE value IS NOT NULL GROUP BY reward, action ORDER BY reward, length(action), action`;

const FAULTS_SQL = `
  SELECT part, count(*) AS faults, count(DISTINCT episode_id) AS episodes, max_by(reason, (time, id)) AS lastReason
  FROM faults GROUP BY part ORDER BY part`;

export async function statisticsOf(version: DatasetVersion): Promise<Statistics> {
  const rowsOf = async <Row>(sql: string): Promise<Row[]> =>
    (await query(version, sql)).rows as Row[];
  const flips = await rowsOf<Pick<ScenarioSummary, 'scenario' | 'rules' | 'flips'>>(FLIPS_SQL);
  const summaries = (await rowsOf<ScenarioSummary>(SUMMARY_SQL)).map((summary) => {
    const flipped = flips.find((f) => f.scenario === summary.scenario && f.rules === summary.rules);
    return { ...summary, flips: flipped?.flips ?? null };
  });
  const total = { ...at(summaries, 0), scenario: undefined, rules: undefined };
  return {
    ...total,
    scenarios: summaries.slice(1),
    rewards: await rowsOf(REWARDS_SQL),
    faults: await rowsOf(FAULTS_SQL),
  };
}
