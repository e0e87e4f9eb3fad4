/** The settings whose best values depend on who writes. */
import type { Eviction } from './search/pool.ts';

const PPO = { clip: 0.2, valueWeight: 0.5, temperature: 0.7 };

export const DEFAULTS_BY_MODEL = {
  tiny: {
    // Its early tokens decide a rule, so discounts would hide the reward from them.
    // The safest edits change next to nothing. With a higher rate it soon writes only those.
    ...PPO,
    learningRate: 4e-5,
    passes: 1,
    gamma: 1,
    lambda: 1,
    entropyWeight: 0.03,
    maxTokens: 56,
    valueUnits: 64,
    sftSteps: 300,
    sftLearningRate: 1e-2,
    batchSize: 32,
    microBatchSize: 32,
    decodeBatchSize: 64,
  },
  pretrained: {
    ...PPO,
    learningRate: 3e-5,
    passes: 4,
    gamma: 0.99,
    lambda: 0.95,
    entropyWeight: 0.03,
    maxTokens: 800,
    valueUnits: 1024,
    sftSteps: 30,
    sftLearningRate: 1e-3,
    batchSize: 4,
    microBatchSize: 1,
    decodeBatchSize: 6,
  },
};

/** By how much a round costs: next to nothing, a pretrained model's or an executor's time, or a fixed writer's. */
export const EXTENTS = {
  cheap: { epochs: 75, episodes: 64, rounds: 3, growEvery: 2000 },
  costly: { epochs: 10, episodes: 6, rounds: 5, growEvery: 60 },
  fixed: { epochs: 1, episodes: 1, rounds: 20, growEvery: 60 },
};

export interface SearchSettings {
  readonly seed: number;
  readonly epochs: number;
  /** The first epochs, which grow no tree. */
  readonly flatEpochs: number;
  readonly episodes: number;
  readonly rounds: number;
  readonly attempts: number;
  /** It stops once this many written workflows have been scored. */
  readonly evaluations: number;
  /** The evaluations after which the task's cases grow again, if they can. */
  readonly growEvery: number;
  readonly poolSize: number;
  readonly eviction: Eviction;
}
