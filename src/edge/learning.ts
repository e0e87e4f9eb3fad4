/** The choice of a task's mode, as the trainer's task. */
import type { Offload } from '../../schemas/edge.ts';
import { at, indexOfMax } from '../base/collections.ts';
import type { SeedSeries } from '../base/episode-seeds.ts';
import type { Example, ScoringTask } from '../learning/train/task.ts';
import { FEATURE_COUNT, FEATURES_NAME, featuresOf } from './features.ts';

/** Of generated episodes. The seeds below them are for evaluations. */
export const EDGE_SEEDS: SeedSeries = { key: 'edge episode', lowest: 10_000 };

/** One task moves a slot's reward by about 1 ÷ its tasks, so this is about 1 on a site of any size. */
function gainsOf(example: Example): number[] {
  const { outcomes, tasks } = example as unknown as Offload;
  const best = Math.max(...outcomes.map(({ reward }) => reward));
  return outcomes.map(({ reward }) => tasks * (reward - best));
}

export const offloadingTask: ScoringTask = {
  promptSettings: { features: FEATURES_NAME },
  rewardSettings: {},
  columns: [
    'id',
    'place',
    'siblings',
    'turn',
    'megabits',
    'intensity',
    'load',
    'edges_in_range',
    'last_cost',
    'last_drift',
    'tasks',
    'prospects',
    'outcomes',
  ],
  usable: 'true',
  // Episodes with one seed have the same tasks, whichever policy drove them.
  group: {
    key: '(SELECT seed FROM episodes WHERE episodes.id = episode_id)',
    stretch: 'slot',
    seeds: EDGE_SEEDS,
  },
  regretUnit: "of a slot's reward × its tasks",
  featureCount: FEATURE_COUNT,
  features(example) {
    const offload = example as unknown as Offload;
    return featuresOf(offload, offload.prospects);
  },
  rewards: gainsOf,
  grade: (example, scores) => ({
    choice: at((example as unknown as Offload).prospects, indexOfMax(scores)).mode,
    regret: 0 - at(gainsOf(example), indexOfMax(scores)),
  }),
};
