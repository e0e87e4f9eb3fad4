import { range } from 'es-toolkit';
import { GROWTH_HORIZONS, ROUND_ROWS } from '../../producers/growth-plan.ts';
import { VALIDATION_SEEDS } from '../../schemas/evaluations.ts';
import { OBSERVABILITIES } from '../../src/signals/control/observability.ts';
import {
  choice,
  integer,
  list,
  names,
  number,
  optionInfo,
  outputPath,
  positive,
  SEED,
  text,
  toggle,
  type ValuesOf,
} from '../options/kinds.ts';
import { onePolicy } from '../options/policies.ts';
import {
  backendOption,
  deviceOption,
  distributeOption,
  LABELLING,
  paceOptions,
  peopleOptions,
  REWARD,
  REWARD_HELP,
  rewardSqlOption,
  rulesOption,
  scenarioOptions,
  VIEW_HELP,
  workersOption,
} from '../options/shared.ts';
import { POLICY_HELP } from '../policy-names.ts';

export const growOptions = {
  scenarios: names(),
  dataset: text('<name>').describe('the dataset to add to'),
  out: outputPath('<dir>').describe('the folder for the best model, the rounds and their plot'),
  rounds: integer(1, 1000)
    .default(3)
    .describe('rounds in all; raise it to go on with a finished run'),
  rows: integer(20, 10_000_000)
    .optional()
    .describe(
      `about how many rows a round adds (default: ${ROUND_ROWS.least}, or by districts ${ROUND_ROWS.ofCitySignal} a signal if that is more)`,
    ),
  from: onePolicy()
    .default('pretrained')
    .describe(`what drives until a round beats it: ${POLICY_HELP}`),
  rules: rulesOption,
  seed: SEED.default(0).describe('the seed for the episodes and the training'),
  validationSeeds: list(integer(...VALIDATION_SEEDS))
    .default(range(6).map((index) => 1000 + index))
    .describe("SUMO's seeds for choosing the best round"),
  demands: list(number(0.01, 100))
    .default([0.8, 1, 1.2])
    .describe('multiples of the demand to learn from'),
  exploration: number(0, 1, '<share>')
    .default(0.03)
    .describe('the share of decisions taken at random'),
  horizons: LABELLING.horizons
    .optional()
    .describe(
      `${optionInfo(LABELLING.horizons).help} (default: ${String(GROWTH_HORIZONS.cycle)}; ${String(GROWTH_HORIZONS.free)} under free rules)`,
    ),
  districts: toggle().describe('label by districts, even on a small network'),
  wholeNetwork: toggle().describe('label the whole network at once, even a large one'),
  shareBeyond: LABELLING.shareBeyond.optional(),
  reward: REWARD.optional().describe(
    `${REWARD_HELP} (default: person_delay and queue at every horizon)`,
  ),
  rewardSql: rewardSqlOption,
  ...peopleOptions,
  view: choice(...OBSERVABILITIES)
    .default('full')
    .describe(VIEW_HELP),
  decay: positive(1)
    .default(0.85)
    .describe("multiplies the weight of a policy's rows each time a better one takes over"),
  steps: integer(1, 1e8)
    .optional()
    .describe('training steps in a round (default: 25 passes, at least 1000)'),
  ...scenarioOptions,
  ...paceOptions,
  backend: backendOption,
  workers: workersOption,
  device: deviceOption,
  distribute: distributeOption,
};

export type GrowValues = ValuesOf<typeof growOptions>;
