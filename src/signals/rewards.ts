import { type CycleAction, CYCLE_ACTIONS } from '../../schemas/signals.ts';
import { clamp } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import type { Answer } from './answer.ts';

export const FORMAT_SCORES = { strict: 1, partial: -0.5, invalid: -10 } as const;

/** SQL conditions on `decisions`. Every row without a failure has queues; an imported one has no delays. */
export const HAS_LABELS = 'failure IS NULL';
export const HAS_DELAYS = 'delay_extend IS NOT NULL AND delay_switch IS NOT NULL';

/** What actions are compared by, and its unit. */
export const MEASURE_UNITS = { delay: 'vehicle-seconds', queue: 'vehicles' } as const;
export type Measure = keyof typeof MEASURE_UNITS;

/** The columns of `decisions` that rewards are looked up in. */
export interface Labels {
  readonly queue_current: number;
  readonly queue_extend: number;
  readonly queue_switch: number;
  readonly delay_extend: number;
  readonly delay_switch: number;
}

interface TrafficReward {
  /** What the action gained, before scaling. */
  gain(labels: Labels, action: CycleAction): number;
  /** The same gain in SQL, over the columns of `decisions`. */
  gainSql(action: CycleAction): string;
  /** The SQL condition for the rows that have this gain. */
  readonly usable: string;
  readonly defaultScale: number;
  /** The scaled gain is kept within ± this, so that a valid answer can be proved to beat −10. */
  readonly bound: number;
}

export const TRAFFIC_REWARDS = {
  /** Vehicle-seconds saved against the mean of the actions. It saturates at a gap of 150. */
  delay: {
    gain: (row, action) => (row.delay_extend + row.delay_switch) / 2 - row[`delay_${action}`],
    gainSql: (action) => `(delay_extend + delay_switch) / 2 - delay_${action}`,
    usable: `${HAS_LABELS} AND ${HAS_DELAYS}`,
    defaultScale: 1 / 75,
    bound: 1,
  },
  /** Vehicles by which the queue is shorter after 5 s. */
  'queue-delta': {
    gain: (row, action) => row.queue_current - row[`queue_${action}`],
    gainSql: (action) => `queue_current - queue_${action}`,
    usable: HAS_LABELS,
    defaultScale: 0.1,
    bound: 5,
  },
} satisfies Record<string, TrafficReward>;

export type RewardName = keyof typeof TRAFFIC_REWARDS;

export interface RewardSettings {
  readonly reward: RewardName;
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
  const { bound } = TRAFFIC_REWARDS[reward];
  const worstValid = formatWeight * FORMAT_SCORES.partial - trafficWeight * bound;
  if (worstValid > FORMAT_SCORES.invalid) return;
  throw new GreenforkError(
    'bad-option',
    `With these weights a valid answer can score ${worstValid}, which does not beat the ${FORMAT_SCORES.invalid} of an invalid one. Lower --traffic-weight or --format-weight.`,
  );
}

export function rewardOf(answer: Answer, labels: Labels, settings: RewardSettings): Reward {
  const format = FORMAT_SCORES[answer.format];
  if (answer.action === undefined) return { total: format, parts: { format } };
  const { gain, bound } = TRAFFIC_REWARDS[settings.reward];
  const traffic = clamp(gain(labels, answer.action) * settings.rewardScale, -bound, bound);
  const total = settings.formatWeight * format + settings.trafficWeight * traffic;
  return { total, parts: { format, traffic } };
}

/** A traffic reward at its default scale, in SQL. It is null where a label is. */
export function trafficRewardSql(reward: RewardName, action: CycleAction): string {
  const { gainSql, defaultScale, bound } = TRAFFIC_REWARDS[reward];
  const scaled = `(${gainSql(action)}) * '${defaultScale}'::DOUBLE`;
  // DuckDB's `least` and `greatest` skip a null, and would give the bound.
  return `if(${scaled} IS NULL, NULL, greatest(${-bound}, least(${bound}, ${scaled})))`;
}

/** What is lost against the better action, in the measure's unit. No action counts as the worse one. */
export function regretOf(
  labels: Labels,
  action: CycleAction | undefined,
  measure: Measure,
): number {
  const costs = CYCLE_ACTIONS.map((each) => labels[`${measure}_${each}`]);
  return (action ? labels[`${measure}_${action}`] : Math.max(...costs)) - Math.min(...costs);
}

/** By delay where the row has it, and else by queue. A tie leaves the green as it is. */
export function betterAction(row: Readonly<Record<keyof Labels, number | null>>): CycleAction {
  const measure = row.delay_extend === null ? 'queue' : 'delay';
  return regretOf(row as Labels, 'extend', measure) === 0 ? 'extend' : 'switch';
}
