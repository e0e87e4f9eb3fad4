/** The choice of a task's mode, as the trainer's task. */
import type { Mode, Offload } from '../../schemas/edge.ts';
import { at, indexOfMax } from '../base/collections.ts';
import type { SeedSeries } from '../base/episode-seeds.ts';
import type { ScoringTask } from '../learning/train/task.ts';
import { PROSPECT_FEATURES, REVISION_FEATURES } from './features.ts';

/** Of generated episodes. The seeds below them are for evaluations. */
export const EDGE_SEEDS: SeedSeries = { key: 'edge episode', lowest: 10_000 };

interface Learned extends Pick<ScoringTask, 'columns' | 'usable'> {
  readonly features: { readonly name: string; readonly count: number };
  featuresOf(offload: Offload): Float32Array;
  outcomesOf(offload: Offload): readonly { readonly mode: Mode; readonly reward: number }[];
}

function taskOf(learned: Learned): ScoringTask {
  const { columns, usable, features } = learned;
  // One task moves a slot's reward by about 1 ÷ its tasks, so this is about 1 on a site of any size.
  const gainsOf = (offload: Offload): number[] => {
    const rewards = learned.outcomesOf(offload).map(({ reward }) => reward);
    const best = Math.max(...rewards);
    return rewards.map((reward) => offload.tasks * (reward - best));
  };
  return {
    promptSettings: { features: features.name },
    rewardSettings: {},
    columns,
    usable,
    // Episodes with one seed have the same tasks, whichever policy drove them.
    group: {
      key: '(SELECT seed FROM episodes WHERE episodes.id = episode_id)',
      stretch: 'slot',
      seeds: EDGE_SEEDS,
    },
    regretUnit: "of a slot's reward × its tasks",
    featureCount: features.count,
    features: (example) => learned.featuresOf(example as Offload),
    rewards: (example) => gainsOf(example as Offload),
    grade: (example, scores) => ({
      choice: at(learned.outcomesOf(example as Offload), indexOfMax(scores)).mode,
      regret: 0 - at(gainsOf(example as Offload), indexOfMax(scores)),
    }),
  };
}

/** For a model that chooses within a search. */
export const revisionTask = taskOf({
  columns: ['id', 'intensity', 'load', 'tasks', 'revisions'],
  usable: 'revisions IS NOT NULL',
  features: REVISION_FEATURES,
  featuresOf: (offload) => REVISION_FEATURES.of(offload, offload.revisions ?? []),
  outcomesOf: ({ revisions }) => revisions ?? [],
});

/** For a model that decides each task once, which is all that rows without revisions can teach. */
export const prospectTask = taskOf({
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
  features: PROSPECT_FEATURES,
  featuresOf: (offload) => PROSPECT_FEATURES.of(offload, offload.prospects),
  outcomesOf: ({ outcomes }) => outcomes,
});
