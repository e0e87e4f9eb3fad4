import { CYCLE_ACTIONS, QUEUE_HORIZON, type RulesName } from '../schemas/signals.ts';
import {
  COSTS_SQL,
  HAS_DELAYS,
  HAS_LABELS,
  outcomesAtSql,
  UNDER_RULES,
} from '../src/signals/control/labels.ts';
import { QUEUE_DELTA_SCALE, scaleSql, trafficRewardSql } from '../src/signals/control/rewards.ts';
import type { DatasetKind } from '../src/store/dataset.ts';

const KEYS = 'id, episode_id, scenario, signal_id, sim_time, phase';

/** The scale that `train` gives the reward `delay` on all the rows of one rule set. */
function delayScale(rules: RulesName): string {
  const usable = `${HAS_LABELS} AND ${HAS_DELAYS} AND ${UNDER_RULES[rules]}`;
  return `coalesce((${scaleSql('delay', rules, usable)}), 1)`;
}

/** By decision and action. `cycle` rows go by plain columns, which are far quicker to read than lists. */
const COSTS = [
  ...CYCLE_ACTIONS.map(
    (action) => `
      SELECT ${KEYS}, queue_current, '${action}' AS action, queue_${action} AS queue, delay_${action} AS delay,
        (delay_extend + delay_switch) / 2 AS mean_delay, least(delay_extend, delay_switch) AS least_delay,
        ${delayScale('cycle')} AS scale
      FROM decisions WHERE ${HAS_LABELS} AND ${UNDER_RULES.cycle}`,
  ),
  `SELECT ${KEYS}, queue_current, unnest(costs, recursive := true), list_avg(delays), list_min(delays),
     ${delayScale('free')}
   FROM (
     SELECT ${KEYS}, queue_current, ${COSTS_SQL.free} AS costs, list_transform(costs, lambda c: c.delay) AS delays
     FROM decisions WHERE ${HAS_LABELS} AND ${UNDER_RULES.free}
   )`,
].join(' UNION ALL ');

const FACTS = `${KEYS}, action, exact, failure, import_id`;

/** The least of a measure over the other greens, less that of the present one. */
const gapIn = (values: string): string =>
  `list_min(list_filter(${values}, lambda v, place: place <> phase + 1)) - ${values}[phase + 1]`;

const measureAt = (measure: string, horizon: number | 'horizon'): string =>
  `list_transform(${outcomesAtSql('outcomes', horizon)}, lambda o: o.${measure})`;

const GAPS_OF_ALL = `
  SELECT ${FACTS}, 'cycle' AS rules, delay_switch - delay_extend AS gap, queue_switch - queue_extend AS queue_gap,
    if(action = 'extend', delay_extend, delay_switch) - least(delay_extend, delay_switch) AS regret
  FROM decisions WHERE ${UNDER_RULES.cycle}
  UNION ALL
  SELECT ${FACTS}, 'free', ${gapIn('delays')}, ${gapIn('queues')}, delays[try_cast(action[7:] AS INT) + 1] - list_min(delays)
  FROM (
    SELECT *, ${measureAt('delay', 'horizon')} AS delays, ${measureAt('queue', QUEUE_HORIZON)} AS queues
    FROM decisions WHERE ${UNDER_RULES.free}
  )`;

export const signalViews: DatasetKind['views'] = {
  outcomes: `SELECT ${KEYS}, unnest(outcomes, recursive := true) FROM decisions`,
  futures: `
    SELECT ${KEYS}, future, unnest(own, recursive := true)
    FROM (SELECT ${KEYS}, unnest(range(len(futures))) AS future, unnest(futures) AS own FROM decisions)`,
  // `delay` is the reward at a fixed scale, which stays the same from version to version.
  rewards: `
    SELECT ${KEYS}, action, ${trafficRewardSql('delay', `'${1 / 75}'::DOUBLE`, 1)} AS delay,
      ${trafficRewardSql('queue-delta', `${QUEUE_DELTA_SCALE}::DOUBLE`)} AS queue_delta, cost.delay - least_delay AS regret,
      ${trafficRewardSql('delay', 'scale')} AS delay_reward, cost.delay AS delay_cost
    FROM (${COSTS}) AS cost`,
  // A row in which a vehicle teleported keeps its outcomes, which are no labels.
  gaps: `
    SELECT * REPLACE (${['gap', 'queue_gap', 'regret'].map((name) => `if(${HAS_LABELS}, ${name}, NULL) AS ${name}`).join(', ')})
    FROM (${GAPS_OF_ALL})`,
};
