/** Options that several verbs take. */
import { availableParallelism } from 'node:os';
import { pick } from 'es-toolkit';
import * as z from 'zod';
import type { PeopleWeights } from '../../schemas/evaluations.ts';
import { MAX_HORIZON, RULE_NAMES } from '../../schemas/signals.ts';
import { refuse } from '../../src/base/errors.ts';
import { DEVICE_CHOICES } from '../../src/learning/settings.ts';
import { DEFAULT_PACE } from '../../src/signals/control/free-rules.ts';
import { type GreenLimit, parseGreenLimit } from '../../src/signals/control/green-limits.ts';
import { DEFAULT_PEOPLE } from '../../src/signals/control/people.ts';
import { DEFAULT_MAX_RED } from '../../src/signals/control/red-limit.ts';
import { MIXED_MEASURES, mixSql } from '../../src/signals/control/reward-sql.ts';
import { isRewardName } from '../../src/signals/control/rewards.ts';
import { BACKENDS } from '../../src/sumo/simulator/toolchain.ts';
import {
  choice,
  integer,
  kind,
  list,
  type Names,
  number,
  outputPath,
  positive,
  SEED,
  several,
  text,
  toggle,
} from './kinds.ts';

export const retainHoursOption = number(0, 1e6, '<hours>');

export const workersOption = integer(1, 256)
  .default(Math.min(availableParallelism(), 8))
  .describe('worker processes');

export const seedsOption = list(SEED)
  .default([101, 102, 103])
  .describe("SUMO's seeds; a range such as 101-110 is all of them");

export const deviceOption = choice(...DEVICE_CHOICES)
  .optional()
  .describe('where a language model runs (default: GREENFORK_DEVICE, or auto)');

export const rulesOption = choice(...RULE_NAMES)
  .default('cycle')
  .describe('what a controller may do');

export const backendOption = choice(...BACKENDS)
  .optional()
  .describe('how SUMO is run (default: fork where its helper can be built, else traci)');

export const distributeOption = toggle().describe(
  'publish the episodes on Kafka, for `greenfork worker` to run',
);

const greenLimit = z.string().transform((limit, context) => {
  const parsed = parseGreenLimit(limit);
  if (!parsed) context.addIssue('Expected [SIGNAL[:PHASE]=][MIN]..[MAX], such as 10..60');
  return parsed ?? z.NEVER;
});

const greenLimits = kind<GreenLimit[], Names>(several('limit').pipe(z.array(greenLimit)), {
  placeholder: '<limit...>',
  expects:
    'one or more of [SIGNAL[:PHASE]=][MIN]..[MAX], with seconds from 0.1 to 86400, such as 10..60 or centre:2=..30',
});

/** For every verb that loads scenarios. */
export const scenarioOptions = {
  signals: several('id')
    .optional()
    .describe('control only these signals, and leave the others to SUMO'),
  scale: number(0.01, 100).default(1).describe('multiply the demand by this'),
  greenLimits: greenLimits
    .optional()
    .describe(
      "seconds of green, as [SIGNAL[:PHASE]=][MIN]..[MAX]: 10..60, 'J*=15..', centre:2=..30",
    ),
  maxRed: number(10, 86_400, '<seconds>')
    .optional()
    .describe(
      `the longest red for anybody who waits (default: ${DEFAULT_MAX_RED}, or the program's cycle if that is longer)`,
    ),
  loops: text('<file|own>')
    .optional()
    .describe(
      "induction loops in place of the usual ones: an additional file's, or the scenario's own",
    ),
};

/** In seconds. SUMO counts milliseconds, in 64 bits. */
const LATEST_TIME = 1e12;

export const windowOptions = {
  begin: number(0, LATEST_TIME, '<seconds>')
    .optional()
    .describe("the time to start at (default: the scenario's)"),
  end: number(0, LATEST_TIME, '<seconds>')
    .optional()
    .describe("the time to stop at, unless nobody is left or due before (default: the scenario's)"),
};

/** For verbs that judge policies in closed loop. */
export const trafficOptions = {
  resample: toggle().describe('shift and resample the departures by the seed'),
  teleport: positive(86_400, '<seconds>')
    .optional()
    .describe('let SUMO move a vehicle on that has stood so long, as it does by default after 300'),
};

/** How people are counted, in `personDelay` and in rewards. */
export const peopleOptions = {
  carOccupancy: positive(100)
    .default(DEFAULT_PEOPLE.carOccupancy)
    .describe('people in a vehicle that is no bus'),
  busOccupancy: positive(1000)
    .default(DEFAULT_PEOPLE.busOccupancy)
    .describe('people in a bus, where the scenario simulates no riders'),
  riderWeight: number(0, 1000)
    .default(DEFAULT_PEOPLE.riderWeight)
    .describe("how much a rider's second counts"),
  pedestrianWeight: number(0, 1000)
    .default(DEFAULT_PEOPLE.pedestrianWeight)
    .describe("how much a pedestrian's second counts"),
};

export function peopleIn(options: PeopleWeights): PeopleWeights {
  return pick(options, ['carOccupancy', 'busOccupancy', 'riderWeight', 'pedestrianWeight']);
}

/** For verbs that take `rules`. */
export const paceOptions = {
  interval: number(1, 600, '<seconds>')
    .optional()
    .describe(`under free rules, the time between decisions (default: ${DEFAULT_PACE.interval})`),
  yellow: number(0.1, 60, '<seconds>')
    .optional()
    .describe(`under free rules, the yellow of a change (default: ${DEFAULT_PACE.yellow})`),
  protocol: choice('resco')
    .optional()
    .describe("under free rules, drop the guards and let vehicles enter as in RESCO's runs"),
};

const snapshots = z
  .string()
  .regex(/^(none|every:[1-9]\d{0,8})$/)
  .transform((every) => Number(every.split(':')[1] ?? 0));

/** How decisions are labelled. Each verb adds its own defaults. */
export const LABELLING = {
  horizons: list(number(0.1, MAX_HORIZON)).describe('seconds after which outcomes are recorded'),
  replicates: integer(1, 64).describe('futures to average each outcome over'),
  sample: positive(1, '<share>').describe(
    'the share of decisions to label, the informative ones first',
  ),
  focus: choice('stakes', 'doubt').describe(
    'which those are: the busiest, or those that an mlp as the continuation is unsure of too',
  ),
  keepUnlabelled: toggle().describe(
    'also store the decisions that --sample passes over, without outcomes',
  ),
  shareBeyond: number(0, 100_000, '<metres>').describe(
    'let signals this far apart share branches: quicker on large networks, but inexact',
  ),
  snapshots: kind<number, 'none' | `every:${number}`>(snapshots, {
    placeholder: '<every:n>',
    expects: 'none, or every:N with a whole number from 1',
  }).describe('store a SUMO state file with one labelled row in N'),
};

export const REWARD = kind(
  z.string().refine((reward) => isRewardName(reward) || mixSql(reward) !== undefined),
  {
    placeholder: '<reward>',
    expects: `delay, queue-delta, or a mix of ${MIXED_MEASURES.join(', ')} as MEASURE[@SECONDS][=WEIGHT],… such as delay=1,queue@30=5`,
  },
);
export const REWARD_HELP =
  'the traffic reward: delay, queue-delta, or a mix such as delay=1,queue@30=5';
export const DEFAULT_REWARD_HELP =
  'default: delay, or person_delay where rows have buses or pedestrians';
export const VIEW_HELP = 'what the model sees of the traffic';

export const rewardSqlOption = text('<sql>')
  .optional()
  .describe("an action's traffic reward as SQL, in place of --reward");

export function checkOneReward({
  reward,
  rewardSql,
}: {
  reward?: string;
  rewardSql?: string;
}): void {
  if (reward !== undefined && rewardSql !== undefined)
    refuse('--reward and --reward-sql both set the reward. Leave one out.');
}

export const WHERE_HELP = 'use only the rows of decisions that meet this condition';
export const whereOption = text('<sql>').optional().describe(WHERE_HELP);

export const trainingDeviceOption = deviceOption.describe(
  'where it trains (default: GREENFORK_DEVICE, or auto)',
);

export const tensorboardOption = outputPath('<dir>')
  .optional()
  .describe("also write the metrics there, as TensorBoard's event files");

export const wheelOption = text('<file>')
  .optional()
  .describe('the pinned sumo-rl wheel, if you already have it');

export const hostOption = text('<address>')
  .default('127.0.0.1')
  .describe('the address to listen on');
export const PORT = integer(0, 65_535).describe('the port; 0 takes a free one');
