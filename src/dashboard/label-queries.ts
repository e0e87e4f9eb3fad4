// The distributions of a version's labels, for the dashboard and for `dataset stats`.
import { literal } from '../store/duckdb.ts';
import { balanceSql, type Gap } from './label-health.ts';

/** A chart with more groups than this cannot be read. */
export const MOST_GROUPS = 12;

/** Of both rewards, at their default scales. */
export const REWARD_BIN = 0.1;

/** By reward, its column in the view `rewards`. */
const REWARD_COLUMNS = { delay: 'delay_reward', queue_delta: 'queue_delta' } as const;
export type Reward = keyof typeof REWARD_COLUMNS;

/** In SQL, the name of a row's group. */
const GROUPS = {
  action: 'action',
  scenario: 'scenario',
  signal: "concat_ws(' / ', scenario, signal_id)",
  phase: "'phase ' || phase",
} as const;
export type Split = keyof typeof GROUPS;

/** The columns that a group's name is made of. Grouping by them first saves making it for each row. */
const KEYS: Record<Split, string> = {
  action: 'action',
  scenario: 'scenario',
  signal: 'scenario, signal_id',
  phase: 'phase',
};

const nameSql = (split: Split): string => `coalesce(nullif(${GROUPS[split]}, ''), '(not named)')`;

export function rewardHistogramSql(reward: Reward, split: Split): string {
  const column = REWARD_COLUMNS[reward];
  return `
    WITH counted AS (
      SELECT ${[...new Set([...KEYS[split].split(', '), 'phase', 'action'])].join(', ')},
        round(${column} / ${REWARD_BIN}) AS bin, count(*) AS rows
      FROM rewards WHERE ${column} IS NOT NULL GROUP BY ALL
    ), binned AS (
      SELECT ${nameSql(split)} AS name,
        if(action IN ('extend', 'phase-' || phase), 'extend', 'switch') AS move,
        round(bin * ${REWARD_BIN}, 1) + 0 AS reward, sum(rows) AS rows
      FROM counted GROUP BY ALL
    )
    SELECT *, rows / sum(rows) OVER (PARTITION BY name, move) AS share
    FROM binned
    WHERE name IN (SELECT name FROM binned GROUP BY name ORDER BY sum(rows) DESC, name LIMIT ${MOST_GROUPS})
    ORDER BY length(name), name, move, reward`;
}

/** The bands grow threefold, because gaps range from a fraction of a unit to thousands. */
const GAP_EDGES = [1, 3, 10, 30, 100, 300, 1000];

export function gapHistogramSql(gap: Gap): string {
  const bands = GAP_EDGES.map(
    (edge, index) => `WHEN abs(${gap}) <= ${edge} THEN '${GAP_EDGES[index - 1] ?? 0} to ${edge}'`,
  );
  return `
    SELECT
      CASE WHEN ${gap} = 0 THEN 'tie'
        ${bands.join('\n        ')}
        ELSE 'over ${GAP_EDGES.at(-1) ?? 0}' END AS size,
      count(*) AS rows,
      count(*) FILTER (${gap} > 0) / sum(count(*)) OVER () AS extend_better,
      count(*) FILTER (${gap} = 0) / sum(count(*)) OVER () AS tie,
      count(*) FILTER (${gap} < 0) / sum(count(*)) OVER () AS switch_better
    FROM gaps WHERE ${gap} IS NOT NULL GROUP BY size ORDER BY min(abs(${gap}))`;
}

export function balanceBySql(gap: Gap, split: Exclude<Split, 'action'>): string {
  return `
    FROM (
      SELECT ${nameSql(split)} AS name, count(*) AS rows,
        ${balanceSql(gap)}
      FROM gaps WHERE ${gap} IS NOT NULL GROUP BY ${KEYS[split]} ORDER BY rows DESC, name LIMIT ${MOST_GROUPS}
    ) ORDER BY length(name), name`;
}

/** Lists are slow to read, so horizons are compared on about this many rows. */
const HORIZON_ROWS = 20_000;

/** Episodes' ids are hashes, so those up to `last` are a fair sample. It is null where all are needed. */
export const SAMPLE_SQL = `
  SELECT if(max(so_far) < max(total), max(id), NULL) AS last FROM (
    SELECT id, labelled, sum(labelled) OVER (ORDER BY id) AS so_far, sum(labelled) OVER () AS total
    FROM (SELECT id, decisions * if(keep_unlabelled, "sample", 1) AS labelled FROM episodes)
  ) WHERE so_far - labelled < ${HORIZON_ROWS}`;

export function horizonsSql(lastEpisode: string | null): string {
  const sample = lastEpisode === null ? '' : ` AND episode_id <= ${literal(lastEpisode)}`;
  return `
    WITH costs AS (
      SELECT id, unnest(outcomes, recursive := true)
      FROM decisions WHERE failure IS NULL${sample}
    ), best AS (
      SELECT id, horizon, arg_min(action, delay) AS action, min(delay, 2)[1] = min(delay, 2)[2] AS is_tie
      FROM costs GROUP BY id, horizon
    ), compared AS (
      SELECT *, last_value(action) OVER later AS last_action, last_value(is_tie) OVER later AS ends_in_tie,
        last_value(horizon) OVER later AS last_horizon
      FROM best WINDOW later AS (PARTITION BY id ORDER BY horizon ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
    )
    SELECT printf('%g s', horizon) AS "after", count(*) AS rows,
      avg((NOT is_tie AND action = last_action)::INT) AS same_best, avg(is_tie::INT) AS tie,
      avg((NOT is_tie AND action <> last_action)::INT) AS other_best
    FROM compared WHERE NOT ends_in_tie AND horizon < last_horizon GROUP BY horizon ORDER BY horizon`;
}
