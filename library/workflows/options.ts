import { VALIDATION_SEEDS } from '../../schemas/evaluations.ts';
import { PRETRAINED } from '../../src/signals/models/signal-model.ts';
import { DEFAULT_BUDGET } from '../../src/workflows/language/meter.ts';
import { METRIC_NAMES } from '../../src/workflows/problems/metrics.ts';
import { EVICTIONS } from '../../src/workflows/search/pool.ts';
import { DEFAULTS_BY_MODEL, EXTENTS } from '../../src/workflows/settings.ts';
import {
  choice,
  integer,
  list,
  names,
  number,
  outputPath,
  positive,
  SEED,
  several,
  text,
  toggle,
  type ValuesOf,
} from '../options/kinds.ts';
import { loraOptions } from '../options/language.ts';
import { deviceOption, whereOption, workersOption } from '../options/shared.ts';

const MODELS = "a model's folder, OWNER/NAME on the Hugging Face Hub, or a server's URL";

const extent = (name: keyof typeof EXTENTS.cheap): string =>
  `default: ${EXTENTS.cheap[name]}; ${EXTENTS.costly[name]} for --problems or a pretrained --model; ${EXTENTS.fixed[name]} for a model as --writer`;
const defaultsHelp = (name: keyof typeof DEFAULTS_BY_MODEL.tiny): string =>
  `default: ${DEFAULTS_BY_MODEL.tiny[name]} for tiny, else ${DEFAULTS_BY_MODEL.pretrained[name]}`;

export const signalOptions = {
  where: whereOption,
  maxRows: integer(1, 100_000)
    .default(4000)
    .describe('the most rows to score on, which doubles once the leaders have added theirs'),
  teacher: text('<model>')
    .default(PRETRAINED)
    .describe("what judges a rule's actions: an mlp's folder, or pretrained"),
  consult: text('<policy>')
    .optional()
    .describe('a trained policy that workflows may call as policy()'),
  scenario: several('scenario')
    .optional()
    .describe(
      "the networks that the leaders drive, and are chosen on (default: the datasets' own)",
    ),
  validationSeeds: list(integer(...VALIDATION_SEEDS))
    .default([1000, 1001, 1002, 1003, 1004])
    .describe("SUMO's seeds for choosing among the leaders"),
  leaders: integer(0, 100)
    .default(12)
    .describe(
      'the most workflows that run in closed loop: the best-scored that are unlike each other; with 0 none drives',
    ),
  growEvery: integer(1, 1e9)
    .optional()
    .describe(
      `evaluations after which the leaders drive, and add the states that they reach (default: ${EXTENTS.cheap.growEvery}; ${EXTENTS.costly.growEvery} for a pretrained --model or a model as --writer)`,
    ),
};

export const EXECUTOR = text('<model>').describe(`what answers the calls of a workflow: ${MODELS}`);

export const problemOptions = {
  executor: EXECUTOR.optional(),
  metric: choice(...METRIC_NAMES)
    .default('exact')
    .describe('how an answer is scored'),
  maxProblems: integer(1, 100_000).default(100).describe('the most problems to score on'),
  repeats: integer(1, 100).default(1).describe('runs on each problem'),
  executorTokens: integer(1, 32_768)
    .default(256)
    .describe("the most tokens in the executor's reply"),
  maxCalls: integer(1, 100)
    .default(DEFAULT_BUDGET.calls)
    .describe('the most calls for one problem'),
  maxSeconds: positive(86_400, '<seconds>')
    .default(DEFAULT_BUDGET.seconds)
    .describe("the most of the executor's time for one problem"),
};
export const PROBLEMS_HELP = 'a JSON Lines file of problems and answers';

export const generatorOptions = {
  model: text('<model>')
    .default('tiny')
    .describe("the generator: tiny, or for LoRA a model's folder or OWNER/NAME"),
  frozen: toggle().describe('warm the generator up, and then leave its weights alone'),
  sftSteps: integer(0, 1e6)
    .optional()
    .describe(`steps of warm-up on random workflows (${defaultsHelp('sftSteps')})`),
  learningRate: positive(1)
    .optional()
    .describe(`PPO's learning rate (${defaultsHelp('learningRate')})`),
  entropyWeight: number(0, 10)
    .optional()
    .describe(`the weight of PPO's entropy bonus (${defaultsHelp('entropyWeight')})`),
  passes: integer(1, 16)
    .optional()
    .describe(`PPO's passes over the replies of an epoch (${defaultsHelp('passes')})`),
  microBatchSize: integer(1, 512)
    .optional()
    .describe(
      `replies learned from at once, which is quicker and takes more memory (${defaultsHelp('microBatchSize')})`,
    ),
  ...loraOptions,
};

export const searchOptions = {
  datasets: names().optional(),
  out: outputPath('<dir>').describe('the folder for the search and its workflows'),
  overwrite: toggle().describe('start again, even where --out holds a search'),
  mode: choice('tree', 'flat')
    .default('tree')
    .describe('change the nodes of a tree, or write whole workflows'),
  flatEpochs: integer(0, 1e6).default(0).describe('epochs in the flat mode before the trees'),
  writer: text('<model>')
    .optional()
    .describe(`a fixed writer in place of the generator: random, ${MODELS}`),
  epochs: integer(1, 1e6)
    .optional()
    .describe(`epochs in all; raise it to go on with a search (${extent('epochs')})`),
  episodes: integer(1, 256)
    .optional()
    .describe(`episodes in an epoch (${extent('episodes')})`),
  rounds: integer(2, 100)
    .optional()
    .describe(`the most rounds in an episode (${extent('rounds')})`),
  attempts: integer(1, 10)
    .default(2)
    .describe('attempts in a round, before it ends with the empty workflow'),
  evaluations: integer(1, 1e9)
    .optional()
    .describe('stop once this many written workflows are scored'),
  poolSize: integer(1, 100_000)
    .default(10_000)
    .describe('the most workflows in the experience pool'),
  eviction: choice(...EVICTIONS)
    .default('oldest')
    .describe('which workflow leaves a full pool'),
  temperature: number(0.05, 2)
    .default(DEFAULTS_BY_MODEL.tiny.temperature)
    .describe('at which workflows are written'),
  writerTokens: integer(1, 32_768)
    .optional()
    .describe(`the most tokens in a writer's reply (${defaultsHelp('maxTokens')})`),
  seed: SEED.default(0).describe('the seed for the weights and all draws'),
  ...generatorOptions,
  ...signalOptions,
  problems: text('<file>').optional().describe(`search on ${PROBLEMS_HELP}, in place of a dataset`),
  ...problemOptions,
  workers: workersOption,
  device: deviceOption,
};

export type SearchValues = ValuesOf<typeof searchOptions>;
export type ProblemValues = ValuesOf<typeof problemOptions>;
