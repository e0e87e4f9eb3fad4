import * as z from 'zod';
import type { Table } from './columns.ts';
import { envelope } from './envelope.ts';
import { pace, RULE_NAMES } from './signals.ts';

/** The dataset, and topic, that holds every evaluation made with a store. */
export const EVALUATIONS_DATASET = '_evaluations';

/** `grow` picks its models on these, which no training episode has. */
export const VALIDATION_SEEDS = [1000, 1099] as const;

export const IS_VALIDATION = `seed BETWEEN ${VALIDATION_SEEDS.join(' AND ')}`;

/** In SQL, what like runs have in common besides their rules and seeds. `signals` names the hash of what is controlled. */
export function settingSql(signals: 'plans_hash' | 'team_hash'): string {
  return `left(md5(concat(scenario_hash, ${signals}, generator_version, sumo_version, backend, resampled, ${IS_VALIDATION},
        'teleport', teleport, 'red', max_red, 'dead', dead_loops, 'missed', missed_counts, people)), 8)`;
}

/** Seconds that single vehicles spent halted within 200 m of a signal, on one road into it. */
const approachWaits = z.object({
  signal: z.string(),
  /** The edge that ends at the signal. */
  approach: z.string(),
  vehicles: z.int(),
  p95: z.number(),
  longest: z.number(),
});
export type ApproachWaits = z.infer<typeof approachWaits>;

/** From the most to the least likely to be the root of a lock. */
export const LOCK_CAUSES = ['junction', 'ring', 'wrong-lane', 'no-gap', 'full-exit'] as const;

/** A place where vehicles did not move for five minutes or more. */
export const lock = z.object({
  /** The nearest controlled signal, and the metres from it to the vehicle at the lock's head. */
  signal: z.string(),
  distance: z.number(),
  lane: z.string(),
  /** When that vehicle stopped, and for how many seconds the lock was seen to last. */
  time: z.number(),
  seconds: z.number(),
  cause: z.enum(LOCK_CAUSES),
  /** The most that were locked at once. */
  vehicles: z.int(),
});
export type Lock = z.infer<typeof lock>;

/** A fault of one link's lights: when it first came, the seconds that it had then, and how often it came. */
export const unsafe = z.object({
  signal: z.string(),
  link: z.int(),
  kind: z.enum(['no-yellow', 'short-yellow', 'short-crossing', 'long-red']),
  time: z.number(),
  seconds: z.number(),
  count: z.int(),
});
export type Unsafe = z.infer<typeof unsafe>;

/** People in a car and in a bus, and how much a second of a bus's riders or of a pedestrian counts. */
export const peopleWeights = z.object({
  carOccupancy: z.number(),
  busOccupancy: z.number(),
  riderWeight: z.number(),
  pedestrianWeight: z.number(),
});
export type PeopleWeights = z.infer<typeof peopleWeights>;

/** The measures of the multi-agent papers. */
const benchmark = z.object({
  /** By objective, the sum of all agents' rewards at a decision. */
  queue_reward: z.number(),
  delay_reward: z.number(),
  /** These three are means over the seconds: halted vehicles on a link's whole lane, ... */
  link_queue: z.number(),
  /** ... seconds since a vehicle on the road last moved, ... */
  intersection_delay: z.number(),
  /** ... and its metres a second. */
  speed: z.number(),
  /** Vehicles a second. */
  arrivals: z.number(),
  /** Seconds halted on a finished trip. Null if none has finished. */
  trip_wait: z.number().nullable(),
});
export type Benchmark = z.infer<typeof benchmark>;

/** Times are seconds a vehicle, over all vehicles due to depart, finished or not. */
export const evaluation = z.object({
  /** SUMO's `timeLoss + departDelay`. */
  delay: z.number(),
  /** From the planned departure to the arrival, or to the end of the run. */
  travelTime: z.number(),
  /** Halted on the road. */
  waitingTime: z.number(),
  /** Vehicles that arrived. */
  throughput: z.int(),
  vehicles: z.int(),
  /** Those that had not arrived at the end, and of them those that had not even entered. */
  unfinished: z.int(),
  neverEntered: z.int(),
  /** Halted vehicles at a signal, averaged over signals and time. */
  queue: z.number(),
  /** Null without buses, or without people on foot. */
  busDelay: z.number().nullable(),
  pedestrianDelay: z.number().nullable(),
  approaches: z.array(approachWaits),
  decisions: z.int(),
  /** How many answers had each format. Only language models have any. */
  answers: z.object({ strict: z.int(), partial: z.int(), invalid: z.int() }),
  /** Only the `marl` commands measure these. */
  benchmark: benchmark.nullish(),
  /** Seconds a person, in vehicles and on foot. */
  personDelay: z.number(),
  /** The most seconds for which a link stayed red while somebody waited for it. */
  longestRed: z.number(),
  unsafe: z.array(unsafe),
  locks: z.array(lock),
  teleports: z.int(),
});
export type Evaluation = z.infer<typeof evaluation>;

/** Everything that determines an evaluation. Its hash is the evaluation's id. */
export const conditions = z.object({
  generator_version: z.int(),
  scenario_hash: z.string(),
  plans_hash: z.string(),
  sumo_version: z.string(),
  backend: z.string(),
  /** Null for SUMO's own control. */
  rules: z.enum(RULE_NAMES).nullable(),
  policy_id: z.string(),
  seed: z.int(),
  resampled: z.boolean(),
  /** Of the agents that `benchmark` was measured for. */
  team_hash: z.string().nullish(),
  /** These are absent where they are as usual. */
  teleport: z.number().nullish(),
  max_red: z.number().nullish(),
  dead_loops: z.number().nullish(),
  missed_counts: z.number().nullish(),
  people: peopleWeights.nullish(),
});
export type Conditions = z.infer<typeof conditions>;

/** What the hashes of the scenario and its plans stand for, as far as flags can set it. Times are in seconds. */
const outline = z.object({
  begin: z.number(),
  end: z.number(),
  signals: z.int(),
  loops: z.int(),
  shortest_green: z.number(),
  longest_green: z.number(),
  /** Null where the pace of `free` rules is the usual one. */
  pace: pace.nullable(),
  guarded: z.boolean(),
});
export type Outline = z.infer<typeof outline>;

/** With the names that they had in the first command that ran it. Older runs have no outline. */
const run = conditions.extend({
  scenario: z.string(),
  scale: z.number(),
  policy: z.string(),
  outline: outline.nullish(),
});

/** `key` is the evaluation's id. Generators before 4 lack some measures. */
export const evaluationEvent = envelope.extend({
  type: z.literal('evaluation'),
  run,
  evaluation: evaluation.partial({
    personDelay: true,
    longestRed: true,
    unsafe: true,
    locks: true,
    teleports: true,
  }),
});
export type EvaluationEvent = z.infer<typeof evaluationEvent>;

export function columnName(measure: string): string {
  return measure.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

export function asColumns<Value>(measures: Readonly<Record<string, Value>>): Record<string, Value> {
  return Object.fromEntries(Object.entries(measures).map(([name, v]) => [columnName(name), v]));
}

export const evaluationsTable: Table = {
  name: 'evaluations',
  row: z.object({ id: z.string(), ...run.shape, ...asColumns<z.ZodType>(evaluation.shape) }),
  key: ['id'],
};
