import { clamp } from 'es-toolkit';
import type { Action, RulesName } from '../../../schemas/signals.ts';
import { at, mean } from '../../base/collections.ts';
import { refuse } from '../../base/errors.ts';
import type { Answer } from './answer.ts';
import { actionsIn, COSTS_SQL, type Labels, type Measure } from './labels.ts';
import { gainsSql } from './reward-sql.ts';

export const FORMAT_SCORES = { strict: 1, partial: -0.5, invalid: -10 } as const;

/** The default scale of `queue-delta`. Those of the other rewards go by the rows: see `scaleSql`. */
export const QUEUE_DELTA_SCALE = 0.1;

/** At its default scale an action's reward is this far from the mean of the actions, on average. */
const MEAN_GAP = 0.5;
const CENTRED_BOUND = 2;
/** The scale is lower if fewer rows than this would be within the bound, as where most nearly tie. */
const UNCLIPPED_SHARE = 0.97;

interface TrafficReward {
  /** What the action gained, before scaling. */
  readonly gain: (labels: Labels, action: Action) => number;
  /** The same gain in SQL, over an action's `cost` and its decision's `queue_current` and `mean_delay`. */
  readonly gainSql: string;
  /** The scaled gain is kept within ± this, so that a valid answer can be proved to beat −10. */
  readonly bound: number;
}

/** By action. Only rows that have the measure may be asked for it. */
function amounts({ costs }: Labels, measure: Measure): number[] {
  return costs.map((cost) => cost[measure] ?? NaN);
}

function amountOf(labels: Labels, action: Action, measure: Measure): number {
  return at(amounts(labels, measure), actionsIn(labels).indexOf(action));
}

export const TRAFFIC_REWARDS = {
  /** Vehicle-seconds saved against the mean of the actions. */
  delay: {
    gain: (labels, action) => mean(amounts(labels, 'delay')) - amountOf(labels, action, 'delay'),
    gainSql: 'mean_delay - cost.delay',
    bound: CENTRED_BOUND,
  },
  /** Vehicles by which the queue is shorter after 5 s. */
  'queue-delta': {
    gain: (labels, action) => labels.queue_current - amountOf(labels, action, 'queue'),
    gainSql: 'queue_current - cost.queue',
    bound: 5,
  },
} satisfies Record<string, TrafficReward>;

export type RewardName = keyof typeof TRAFFIC_REWARDS;

export function isRewardName(text: string): text is RewardName {
  return Object.hasOwn(TRAFFIC_REWARDS, text);
}

/** What an expression gives an action, against the mean of the actions. */
const BY_SQL: Pick<TrafficReward, 'gain' | 'bound'> = {
  gain({ gains = [], costs }, action) {
    return (
      at(
        gains,
        costs.findIndex((cost) => cost.action === action),
      ) - mean(gains)
    );
  },
  bound: CENTRED_BOUND,
};

function definitionOf(reward: RewardSettings['reward']): typeof BY_SQL {
  return typeof reward === 'string' ? TRAFFIC_REWARDS[reward] : BY_SQL;
}

export interface RewardSettings {
  /** With SQL, the labels must have its `gains`. */
  readonly reward: RewardName | { readonly sql: string };
  readonly rewardScale: number;
  readonly formatWeight: number;
  readonly trafficWeight: number;
}

export interface Reward {
  readonly total: number;
  /** Before weighting. An invalid answer has no traffic part. */
  readonly parts: { readonly format: number; readonly traffic?: number };
}

/** Refuses weights under which some valid answer would not outrank an invalid one. */
export function checkRewardSettings({ reward, formatWeight, trafficWeight }: RewardSettings): void {
  const { bound } = definitionOf(reward);
  const worstValid = formatWeight * FORMAT_SCORES.partial - trafficWeight * bound;
  if (worstValid > FORMAT_SCORES.invalid) return;
  return refuse(
    `With these weights a valid answer can score ${worstValid}, which does not beat the ${FORMAT_SCORES.invalid} of an invalid one. Lower --traffic-weight or --format-weight.`,
  );
}

export function trafficRewardOf(labels: Labels, action: Action, settings: RewardSettings): number {
  const { gain, bound } = definitionOf(settings.reward);
  return clamp(gain(labels, action) * settings.rewardScale, -bound, bound);
}

export function rewardOf(answer: Answer, labels: Labels, settings: RewardSettings): Reward {
  const format = FORMAT_SCORES[answer.format];
  if (answer.action === undefined) return { total: format, parts: { format } };
  const traffic = trafficRewardOf(labels, answer.action, settings);
  const total = settings.formatWeight * format + settings.trafficWeight * traffic;
  return { total, parts: { format, traffic } };
}

/**
 * A query for the default `scale` of a reward on the decisions that meet a condition. It is null if
 * the actions of every row tie. It has three digits, since sums in parallel differ in their last
 * bits from run to run, and the scale becomes part of a run's id.
 */
export function scaleSql(
  reward: RewardSettings['reward'],
  rules: RulesName,
  where: string,
): string {
  if (reward === 'queue-delta') return `SELECT ${QUEUE_DELTA_SCALE}::DOUBLE AS scale`;
  const gains =
    reward === 'delay'
      ? `list_transform(${COSTS_SQL[rules]}, lambda cost: -cost.delay)`
      : gainsSql(reward.sql);
  const scale = `least(${MEAN_GAP} / mean_gap, ${CENTRED_BOUND} / large_gap)`;
  return `
    SELECT if(mean_gap > 1e-9, printf('%.2e', ${scale})::DOUBLE, NULL) AS scale
    FROM (
      SELECT avg(list_avg(gaps)) AS mean_gap, quantile_disc(list_max(gaps), ${UNCLIPPED_SHARE}) AS large_gap
      FROM (
        SELECT list_transform(gains, lambda gain: abs(gain - list_avg(gains))) AS gaps
        FROM (SELECT ${gains} AS gains FROM decisions WHERE ${where})
      )
    )`;
}

/** A traffic reward in SQL. It is null where a label is. */
export function trafficRewardSql(
  reward: RewardName,
  scale: string,
  bound = TRAFFIC_REWARDS[reward].bound,
): string {
  const scaled = `(${TRAFFIC_REWARDS[reward].gainSql}) * ${scale}`;
  // DuckDB's `least` and `greatest` skip a null, and would give the bound.
  return `if(${scaled} IS NULL, NULL, greatest(${-bound}, least(${bound}, ${scaled})))`;
}

/** What is lost against the best action, in the measure's unit. No action counts as the worst one. */
export function regretOf(labels: Labels, action: Action | undefined, measure: Measure): number {
  const all = amounts(labels, measure);
  return (action ? amountOf(labels, action, measure) : Math.max(...all)) - Math.min(...all);
}
