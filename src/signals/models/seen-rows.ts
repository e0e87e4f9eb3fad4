/** The rows that a model learned from, if it was trained while the split was a quantile of the seeds. */
import * as z from 'zod';
import { RULE_NAMES } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import type { QuantileRun } from '../../learning/train/model-folder.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { literal } from '../../store/duckdb.ts';
import { query } from '../../store/query.ts';
import { among } from '../../store/selection.ts';
import { unionOf } from '../../store/union.ts';
import { IMPORTED } from '../control/imported-prompt.ts';
import { choiceOfView } from '../control/prompt.ts';
import { aggregates } from './row-choice.ts';
import { surveyRows } from './row-survey.ts';
import { SPLIT_GROUP } from './signal-objective.ts';

const QUANTILE = 0.1;
const HASHED_GROUP = `md5(${SPLIT_GROUP.key})`;

/** Scenarios share their seeds, so it takes both to name some traffic. An imported row may name no scenario. */
const TRAFFIC_BY_NAME = `concat(${SPLIT_GROUP.key}, '/', scenario)`;
const TRAFFIC_BY_CONTENT = "concat(seed, '/', scenario_hash)";

const choiceOfRows = z.object({
  rules: z.enum(RULE_NAMES),
  view: z.string().default(IMPORTED.name),
  features: z.string().optional(),
  reasoning: z.string().optional(),
  where: z.string().optional(),
  weight: z.string().optional(),
  /** The card of an SFT stage names none. */
  reward: z.string().optional(),
  rewardSql: z.string().optional(),
});

/** The run's own choice of rows, as SQL conditions. */
async function rowsOfRun(
  { task }: QuantileRun,
  versions: readonly DatasetVersion[],
): Promise<{ usable: string; answerable: string }> {
  const { view, features, reasoning, ...chosen } = choiceOfRows.parse(task);
  const { choice = 'full' } = choiceOfView(chosen.rules, view) ?? {};
  const needsObservations = choice !== 'full' || (features ?? reasoning) !== undefined;
  const { trainingRows, answerable } = await surveyRows(versions, {
    ...chosen,
    reward: chosen.reward ?? 'queue-delta',
    rewardScale: 0.1,
    formatWeight: 1,
    trafficWeight: 1,
    needsObservations,
    needsLoops: choice === 'detectors',
  });
  return { usable: trainingRows.usable, answerable };
}

/**
 * A SQL condition for the rows, of any dataset, in the traffic that a run learned from. There is none
 * if the run cannot have been on `versions`, since they hold out fewer rows than it was judged on.
 */
export async function seenSql(
  run: QuantileRun,
  versions: readonly DatasetVersion[],
): Promise<string | undefined> {
  const source = unionOf(versions);
  const { usable, answerable } = await rowsOfRun(run, versions);
  const { rows: quantiles } = await query(
    source,
    `SELECT if(count(*) > 1, quantile_disc(key, ${QUANTILE}), '') AS last
     FROM (SELECT DISTINCT ${HASHED_GROUP} AS key FROM decisions WHERE ${usable})`,
  );
  const isKept = `${HASHED_GROUP} > ${literal(at(quantiles, 0).last as string)}`;
  const counts = { all: 'count(*)', heldOut: `count(*) FILTER (NOT ${isKept})` };
  const { all, heldOut } = await aggregates(source, counts, usable);
  if (all === 0 || heldOut < run.heldOutRows) return undefined;

  const learned = `FROM decisions WHERE ${answerable} AND ${isKept}`;
  const keysOf = async (sql: string): Promise<string[]> =>
    (await query(source, sql)).rows.map(({ key }) => key as string);
  const byName = await keysOf(
    `SELECT DISTINCT unnest([${TRAFFIC_BY_NAME}, concat(${SPLIT_GROUP.key}, '/')]) AS key ${learned}`,
  );
  const byContent = await keysOf(
    `SELECT DISTINCT ${TRAFFIC_BY_CONTENT} AS key FROM episodes
     WHERE id IN (SELECT episode_id ${learned})`,
  );
  const episodes = `SELECT id FROM episodes WHERE ${among(TRAFFIC_BY_CONTENT, byContent)}`;
  return `coalesce(${among(TRAFFIC_BY_NAME, byName)} OR episode_id IN (${episodes}), false)`;
}
