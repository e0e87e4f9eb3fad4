import { range } from 'es-toolkit';
import { VALIDATION_SEEDS } from '../../schemas/evaluations.ts';
import { ALGORITHM_NAMES } from '../../src/marl/design.ts';
import { BENCHMARK_PACE, FIRST_TRAINING_SEED, PRESETS } from '../../src/marl/settings.ts';
import { OBJECTIVE_NAMES } from '../../src/marl/state.ts';
import {
  choice,
  integer,
  list,
  names,
  number,
  outputPath,
  SEED,
  someOf,
  text,
  toggle,
  type ValuesOf,
} from '../options/kinds.ts';
import { somePolicies } from '../options/policies.ts';
import { backendOption, deviceOption, scenarioOptions, workersOption } from '../options/shared.ts';

const STEPS = integer(1, 1e9);
export const WAIT_WEIGHT = number(0.001, 100);
export const DEFAULT_IMITATION_SHARE = 0.5;

/** Those that `marl train` and `marl compare` share. */
export const teamOptions = {
  from: text('<dataset>')
    .optional()
    .describe(
      'start by imitating a teacher that is fitted to these rows, as NAME or NAME@REF (default: from nothing)',
    ),
  imitationShare: number(0.01, 1, '<share>')
    .optional()
    .describe(
      `with --from, the share of the steps that imitate (default: ${DEFAULT_IMITATION_SHARE})`,
    ),
  steps: STEPS.default(14_380).describe(
    'decisions to learn from, over all episodes; the papers take 1000000',
  ),
  preset: choice(...PRESETS)
    .default('quick')
    .describe('how to learn: for small budgets, or as in the papers'),
  seed: SEED.default(0).describe('the seed for the weights, the episodes and the draws'),
  seeds: list(integer(0, FIRST_TRAINING_SEED - 1))
    .default(range(5).map((index) => 2000 + 10 * index))
    .describe("SUMO's seeds for the evaluation"),
  validationSeeds: list(integer(...VALIDATION_SEEDS))
    .default(range(3).map((index) => VALIDATION_SEEDS[0] + index))
    .describe("SUMO's seeds for choosing between the likeliest and sampled actions"),
  interval: number(1, 600, '<seconds>')
    .default(BENCHMARK_PACE.interval)
    .describe('the time between decisions'),
  yellow: number(0.1, 60, '<seconds>')
    .default(BENCHMARK_PACE.yellow)
    .describe('the yellow of a change'),
  overwrite: toggle().describe('start again, even where --out holds another run'),
  signals: scenarioOptions.signals,
  scale: scenarioOptions.scale,
  backend: backendOption,
  device: deviceOption.describe('where networks run (default: GREENFORK_DEVICE, or auto)'),
  workers: workersOption,
};

export type TeamValues = ValuesOf<typeof teamOptions>;

const PARTS = ['algorithms', 'weights', 'ablations', 'duel', 'grown'] as const;

export const compareOptions = {
  scenarios: names(),
  out: outputPath('<dir>').describe('the folder for all the models'),
  parts: someOf(...PARTS)
    .default([...PARTS])
    .describe('what to run; weights, ablations and duel take the first scenario'),
  algorithms: someOf(...ALGORITHM_NAMES)
    .default([...ALGORITHM_NAMES])
    .describe('those of the part algorithms'),
  objectives: someOf(...OBJECTIVE_NAMES)
    .default(['queue', 'delay'])
    .describe('those of the part algorithms'),
  waitWeights: list(WAIT_WEIGHT).default([0.05, 0.2, 1]).describe('those of the part weights'),
  best: choice(...ALGORITHM_NAMES)
    .optional()
    .describe('the algorithm of the part weights (default: the best in training)'),
  duelSteps: STEPS.optional().describe(
    'the steps of each run of the duel (default: six times --steps)',
  ),
  duelSeeds: integer(1, 100).default(3).describe('the runs of each side of the duel'),
  grownRows: integer(20, 10_000_000)
    .default(600)
    .describe('the rows that the part grown learns from'),
  policy: somePolicies()
    .default(['random', 'greedy', 'max-pressure', 'pretrained'])
    .describe('what to set beside the learners'),
  validatedOnly: toggle().describe(
    'evaluate a learner only in its own way of acting, and not in both',
  ),
  ...teamOptions,
};

export type CompareValues = ValuesOf<typeof compareOptions>;
