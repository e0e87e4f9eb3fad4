import type { RulesName } from '../../../schemas/signals.ts';
import { COSTS_SQL, CYCLE_LABELS, type Measure, MEASURE_UNITS } from '../control/labels.ts';
import type { RewardSettings } from '../control/rewards.ts';
import { gainsSql } from '../control/reward-sql.ts';
import { EPISODE_SEEDS } from '../control/seeds.ts';
import type { Column } from '../../store/dataset.ts';
import type { Group } from '../../learning/train/split.ts';
import type { Objective } from '../../learning/train/task.ts';

const COST_COLUMNS: Record<RulesName, readonly Column[]> = {
  cycle: CYCLE_LABELS,
  free: [{ name: 'costs', sql: COSTS_SQL.free }],
};

/** In seconds. It is short so that an episode of a minute has rows on both sides. */
const STRETCH = 15;

/**
 * Episodes with one seed have the same traffic, and may share rows, whatever else differs. An
 * imported row may know only its episode, or nothing.
 */
export const SPLIT_GROUP: Group = {
  key: 'coalesce(seed::VARCHAR, episode_id, id)',
  stretch: `floor(sim_time / ${STRETCH})`,
  seeds: EPISODE_SEEDS,
};

/** Which rows of `decisions` a model learns from, and what it is rewarded for. */
export interface TrainingRows {
  readonly rules: RulesName;
  /** A SQL condition. Each row that meets it has the labels of the reward and of the measure. */
  readonly usable: string;
  /** What regret is judged by: delay if all of the rows have it. */
  readonly measure: Measure;
  readonly rewards: RewardSettings;
  /** A SQL expression for how much a row counts, 1 on average. */
  readonly weight?: string | undefined;
  /** The user's own words for the above, for the model's card. */
  readonly stated?: Readonly<Record<string, string>>;
}

export function labelColumns(rules: RulesName): Column[] {
  return ['queue_current', ...COST_COLUMNS[rules]];
}

/** `inputs` are the columns that the model reads. */
export function signalObjective(
  { rules, usable, measure, rewards, weight, stated }: TrainingRows,
  inputs: readonly Column[],
): Omit<Objective, 'promptSettings'> {
  const { reward, rewardScale, formatWeight, trafficWeight } = rewards;
  return {
    rewardSettings: {
      ...(typeof reward === 'string' && { reward }),
      rewardScale,
      formatWeight,
      trafficWeight,
      ...stated,
    },
    columns: [
      'id',
      ...inputs,
      ...labelColumns(rules),
      ...(typeof reward === 'string' ? [] : [{ name: 'gains', sql: gainsSql(reward.sql) }]),
      ...(weight === undefined ? [] : [{ name: 'weight', sql: weight }]),
    ],
    usable,
    group: SPLIT_GROUP,
    regretUnit: MEASURE_UNITS[measure],
  };
}
