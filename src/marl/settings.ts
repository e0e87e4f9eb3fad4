import type { Pace } from '../../schemas/signals.ts';
import type { Team } from '../../schemas/teams.ts';
import { type AlgorithmName, type Design, isIc3Net } from './design.ts';
import { TEAM_WEIGHTS_FILE } from '../base/run-folder.ts';

export const WEIGHTS_FILE = TEAM_WEIGHTS_FILE;
export const ID_PREFIX = 'agents:';

/** How a network picks its actions: the likeliest, or one that is drawn by the probabilities. */
export const MODES = ['argmax', 'sample'] as const;
export type Mode = (typeof MODES)[number];

/** At the end of the id of a policy that draws its actions. */
export const SAMPLING_ID = ':sample';

export const BENCHMARK_PACE: Pace = { interval: 5, yellow: 2 };

/** Training draws its seeds from here up, clear of those for tests, validation and the papers' evaluation. */
export const FIRST_TRAINING_SEED = 10_000;

export const PRESETS = ['quick', 'published'] as const;
export type Preset = (typeof PRESETS)[number];

export interface Settings {
  /** Episodes that run side by side. */
  readonly episodes: number;
  /** The steps that a gradient flows back through. */
  readonly segment: number;
  /** The steps that are collected before learning. */
  readonly horizon: number;
  readonly gamma: number;
  /** Of generalised advantage estimation. 1 gives the bootstrapped n-step return. */
  readonly lambda: number;
  /** The spatial discount. */
  readonly alpha: number;
  /** The hops beyond which a reward does not count. */
  readonly reach: number;
  /** What rewards are divided by. With `running`, that keeps the mean square of returns near 1. */
  readonly divisor: number | 'running';
  /** Whether it is multiplied by the size of an agent's neighbourhood. */
  readonly dividesByNeighbourhood: boolean;
  readonly maxReward: number;
  /** Learn from the change in the reward. The best policy is the same, and returns vary far less. */
  readonly differences: boolean;
  readonly normalisesAdvantages: boolean;
  /** Whether the loss is the sum over the agents, or their mean. RMSprop's large ε makes the steps differ. */
  readonly sumsAgents: boolean;
  readonly optimizer: 'adam' | 'rmsprop';
  readonly learningRate: number;
  /** Whether the rate and the entropy's weight fall linearly to 0. */
  readonly anneals: boolean;
  readonly maxGradientNorm: number;
  readonly entropyWeight: number;
  /** Of PPO. */
  readonly epochs: number;
  readonly clip: number;
}

const UNLIMITED = Number.MAX_SAFE_INTEGER;

const PUBLISHED: Settings = {
  episodes: 1,
  segment: 120,
  horizon: 120,
  gamma: 0.99,
  lambda: 1,
  alpha: 0.9,
  reach: UNLIMITED,
  divisor: 100,
  dividesByNeighbourhood: false,
  maxReward: UNLIMITED,
  differences: false,
  normalisesAdvantages: false,
  sumsAgents: true,
  optimizer: 'rmsprop',
  learningRate: 5e-4,
  anneals: false,
  maxGradientNorm: 40,
  entropyWeight: 0.01,
  epochs: 1,
  clip: 0.2,
};

/** The papers give one set of values for the grid, whose signals are all alike, and one for Monaco. */
function published(algorithm: AlgorithmName, isGrid: boolean): Partial<Settings> {
  const communicating = { alpha: isGrid ? 1 : 0.9, divisor: 2000 };
  const byAlgorithm: Partial<Record<AlgorithmName, Partial<Settings>>> = {
    fprint: { alpha: isGrid ? 0.95 : 0.9 },
    commnet: communicating,
    neurcomm: communicating,
    ma2c: {
      reach: 1,
      maxReward: 2,
      divisor: 2000,
      ...(!isGrid && { divisor: 20, dividesByNeighbourhood: true, segment: 40, horizon: 40 }),
    },
    ppo: {
      horizon: UNLIMITED,
      epochs: 4,
      lambda: 0.95,
      normalisesAdvantages: true,
      optimizer: 'adam',
      learningRate: 3e-4,
      maxGradientNorm: 0.5,
    },
  };
  return byAlgorithm[algorithm] ?? {};
}

/** For tens of thousands of steps. */
function quick(algorithm: AlgorithmName): Partial<Settings> {
  return {
    // Fewer would leave each operation too little work for what it costs to start.
    episodes: 5,
    segment: 10,
    horizon: 10,
    gamma: 0.9,
    lambda: 0.6,
    alpha: 0.3,
    divisor: 'running',
    differences: true,
    normalisesAdvantages: true,
    sumsAgents: false,
    optimizer: 'adam',
    learningRate: 2e-3,
    anneals: true,
    maxGradientNorm: 0.5,
    ...(algorithm === 'ma2c' && { reach: 1 }),
    ...(algorithm === 'ppo' && { horizon: 60, epochs: 4, learningRate: 1e-3 }),
  };
}

export function isUniform({ agents }: Team): boolean {
  return new Set(agents.map(({ phases }) => String(phases))).size === 1;
}

export function settingsOf(preset: Preset, design: Design, team: Team): Settings {
  const { algorithm, changes } = design;
  const isSelfish = isIc3Net(design) && !changes.includes('discount');
  return {
    ...PUBLISHED,
    ...(preset === 'quick' ? quick(algorithm) : published(algorithm, isUniform(team))),
    ...(isSelfish && { alpha: 0 }),
  };
}

/**
 * After imitation there is much to lose, and little need to explore. Shared weights take smaller
 * steps still, since a bad one spoils every signal at once.
 */
export function afterImitation(settings: Settings, design: Design): Settings {
  const learningRate = settings.learningRate / (isIc3Net(design) ? 25 : 5);
  return { ...settings, learningRate, entropyWeight: 0 };
}

/** Whole episodes are gone through several times. Rewards keep their form, so the critic learns what it will need. */
export function inImitation(settings: Settings): Settings {
  return {
    ...settings,
    episodes: 2,
    segment: 10,
    horizon: UNLIMITED,
    epochs: 5,
    sumsAgents: false,
    optimizer: 'adam',
    learningRate: 3e-3,
    anneals: true,
    maxGradientNorm: 0.5,
    entropyWeight: 0,
  };
}
