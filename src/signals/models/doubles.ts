/**
 * When two rows are the same decision, in the same traffic and with the same kind of label, and which
 * of them counts. Settings alone cannot tell: another duration rotates a list of trips otherwise but
 * leaves flows alone, and two policies may act alike for a while. So the rows themselves are compared.
 *
 * A rebuild must choose the rows that were chosen at first, so none of this may change for stored episodes.
 */
import { episodeSettings } from '../../../schemas/signals.ts';
import { identifier } from '../../store/duckdb.ts';
import { query } from '../../store/query.ts';
import type { Source } from '../../store/union.ts';
import { HAS_LABELS } from '../control/labels.ts';

/** In `episodes`, the hash of the scenario that the user named. A district's own changes with each cut. */
export const WHOLE_SCENARIO = 'coalesce(city.scenario_hash, scenario_hash)';

/**
 * Episodes that agree on these are rivals: they draw their traffic alike, and give the same kind of
 * label. The delay of a district or of shared branches covers other roads, and so is of another kind.
 */
const RIVALRY = `[${WHOLE_SCENARIO}, seed::VARCHAR, rules, coalesce(plans_hash, ''), continuation,
  list_max(horizons)::VARCHAR, coalesce(replicates, 1)::VARCHAR, district, coalesce(share_beyond, 0)::VARCHAR]`;

/** What an episode's id is made from, in a form that sorts the shorter of two runs first. */
const SETTINGS = `row(duration, ${Object.keys(episodeSettings.shape).map(identifier).join(', ')})`;

/**
 * The traffic at a signal, by columns that every release has written and that no view changes. They
 * are counts, since another cut or another SUMO may put the same vehicles some centimetres away.
 */
const TRAFFIC = `hash(phase, green_elapsed, links.seconds_since_green, links.blocked,
  links.halted_near, links.halted_mid, links.halted_far,
  links.moving_near, links.moving_mid, links.moving_far)`;

/**
 * The row that tells most comes first, and of equals the one that was there first. The materialiser
 * never takes out a row from before it looked for doubles, so such a row comes before newer ones.
 */
const PRECEDENCE = `has_labels DESC, is_from_before DESC, exact DESC, horizon_count DESC,
  has_state DESC, earlier_runs, settings`;

/** Selects those of the episodes that meet a condition which have a rival. */
export function rivalsSql(where = 'true', ofUnion = false): string {
  const dataset = ofUnion ? 'dataset,' : '';
  return `
    SELECT ${dataset} id AS episode_id, ${RIVALRY} AS rivalry, ${SETTINGS} AS settings,
      earlier_runs IS NULL AS is_from_before, exact,
      len(horizons) AS horizon_count, earlier_runs
    FROM episodes WHERE ${where}
    QUALIFY count(DISTINCT row(${dataset} settings)) OVER (PARTITION BY rivalry) > 1`;
}

interface Among {
  /** SQL conditions on the two tables. */
  readonly episodes?: string;
  readonly decisions?: string;
  /** Whether the tables are of several datasets, and have the column `dataset`. */
  readonly ofUnion?: boolean;
}

/** Selects the `id`, `episode_id` and `is_from_before` of each row that another takes precedence over. */
export function doublesSql({ episodes, decisions = 'true', ofUnion = false }: Among = {}): string {
  const dataset = ofUnion ? 'dataset,' : '';
  const order = ofUnion ? `${PRECEDENCE}, dataset` : PRECEDENCE;
  return `
    SELECT ${dataset} id, episode_id, is_from_before
    FROM (
      SELECT ${dataset} id, episode_id, signal_id, sim_time, ${TRAFFIC} AS traffic,
        ${HAS_LABELS} AS has_labels, state_file IS NOT NULL AS has_state
      FROM decisions WHERE import_id IS NULL AND ${decisions}
    ) JOIN (${rivalsSql(episodes, ofUnion)}) USING (${dataset} episode_id)
    QUALIFY rank() OVER (PARTITION BY rivalry, signal_id, sim_time, traffic ORDER BY ${order}) > 1`;
}

/**
 * Selects the imported rows of a union that another of its datasets has too. They have no episode to
 * compare, and files that are unrelated may use the same ids, so the state and the labels must agree.
 */
function importedTwiceSql(where: string): string {
  return `
    SELECT dataset, id FROM decisions WHERE ${where}
    QUALIFY import_id IS NOT NULL AND rank() OVER (
      PARTITION BY id, hash(prompt), queue_extend, queue_switch
      ORDER BY import_id IS NOT NULL, horizon IS NULL, dataset) > 1`;
}

/**
 * Narrows a condition on `decisions`, so that it leaves out the doubles that earlier releases stored,
 * and takes only once what several datasets hold.
 */
export async function withoutDoubles(
  source: Source,
  where: string,
): Promise<{ where: string; doubles: number }> {
  const key = `concat_ws('/', ${source.kind.primary.key.join(', ')})`;
  const ofUnion = source.kind.primary.key.includes('dataset');
  const count = async (sql: string): Promise<number> =>
    Number((await query(source, `SELECT count(*) AS count FROM (${sql})`)).rows[0]?.count);
  const searches: string[] = [];
  if ((await count(rivalsSql('true', ofUnion))) > 0)
    searches.push(doublesSql({ decisions: where, ofUnion }));
  if (ofUnion && (await count('FROM imports')) > 0) searches.push(importedTwiceSql(where));
  const sql = searches.map((search) => `SELECT ${key} FROM (${search})`).join(' UNION ALL ');
  const doubles = searches.length > 0 ? await count(sql) : 0;
  return { where: doubles > 0 ? `(${where} AND ${key} NOT IN (${sql}))` : where, doubles };
}
