/**
 * A signal study: some policies on one scenario, with the same seeds. Times are seconds on the
 * scenario's clock, and places are the network's metres, with y to the north. Measures are means over
 * the seeds. A list "by policy" has the order of `Study.policies`, whose first is the baseline.
 * docs/guides/study.md defines the measures. Every id and name is a user's text.
 */
import * as z from 'zod';
import type { Table } from './columns.ts';
import { envelope } from './envelope.ts';
import { conditions, lock, peopleWeights, unsafe } from './evaluations.ts';
import { RULE_NAMES } from './signals.ts';

/** The dataset, and topic, that lists a store's studies and their runs. */
export const STUDIES_DATASET = '_studies';

export const STUDY_VERSION = 1;

/** The Highway Capacity Manual's levels of service. */
const level = z.enum(['A', 'B', 'C', 'D', 'E', 'F']);
export type Level = z.infer<typeof level>;

const point = z.object({ x: z.number(), y: z.number() });

/** x, y, x, y, … */
const polyline = z.array(z.number());

const span = z.object({ begin: z.number(), end: z.number() });

/** A mean over the seeds, and half the width of its 95% interval, which a single seed does not have. */
const estimate = z.object({ mean: z.number(), margin: z.number().nullable() });

const lane = z.object({
  /** Its place in `roads`. Null within a junction. */
  road: z.int().nullable(),
  /** A `turn` leads vehicles across a junction, and a `crossing` people across a road. */
  use: z.enum(['road', 'turn', 'sidewalk', 'crossing']),
  /** The centre line, in the direction of travel. */
  shape: polyline,
  /** SUMO drives this length, which need not be that of the shape. */
  length: z.number(),
  width: z.number(),
});
export type StudyLane = z.infer<typeof lane>;

const network = z.object({
  /** SUMO's edges, so one direction of a street each. */
  roads: z.array(z.object({ id: z.string(), name: z.string().nullable() })),
  lanes: z.array(lane),
  /** Their outlines. */
  junctions: z.array(polyline),
});
export type StudyNetwork = z.infer<typeof network>;

/** What signals and approaches both have. */
const service = z.object({
  /** Vehicles an hour across the stop line. */
  volume: z.number(),
  /** Vehicle-hours, in the window. */
  lostHours: z.number(),
  /** The baseline's `lostHours` less these, seed by seed, so a loss is negative. Null for the baseline. */
  savedHours: estimate.nullable(),
  /** Control delay, in seconds a vehicle. It and the level are null where no vehicle came. */
  delay: z.number().nullable(),
  level: level.nullable(),
});

const approachResult = service.extend({
  /** The 95th percentile of each cycle's longest queue: metres from the stop line to its back, ... */
  queueMetres: z.number(),
  /** ... and vehicles in all its lanes, with those that it keeps from entering the network. */
  queueVehicles: z.number(),
  /** From 0 to 1. */
  arrivalsOnGreen: z.number().nullable(),
  /** The greens of its busiest movement, and of those cycles the ones in which any green failed to clear its queue. */
  greens: z.number(),
  failedGreens: z.number(),
});
export type ApproachResult = z.infer<typeof approachResult>;

/** A road that ends at a stop line. */
const approach = z.object({
  /** Its edge's id, and its place in `network.roads`. */
  id: z.string(),
  road: z.int(),
  /** The street's name, where the network has one. */
  name: z.string().nullable(),
  /** The side that its traffic comes from. */
  from: z.enum(['N', 'NE', 'E', 'SE', 'S', 'SW', 'W', 'NW']),
  /** By policy. */
  results: z.array(approachResult),
});
export type StudyApproach = z.infer<typeof approach>;

const signal = z.object({
  id: z.string(),
  /** The streets that meet there, where the network names any. */
  name: z.string().nullable(),
  position: point,
  /** Under the baseline. */
  lostHours: z.number(),
  level: level.nullable(),
  /** By policy. */
  results: z.array(service),
  /** The one that loses most under the baseline is first. */
  approaches: z.array(approach),
  /**
   * `index` is the link's letter in a state. Its stop line is at the end of `lane`, and it leads along
   * `via`, a turn or a crossing, if the network has one. Both are places in `network.lanes`.
   */
  links: z.array(z.object({ index: z.int(), lane: z.int().nullable(), via: z.int().nullable() })),
});
export type StudySignal = z.infer<typeof signal>;

/** `all` is the sum of the others. A mode that the scenario lacks has 0. */
function byMode<Value extends z.ZodType>(
  value: Value,
): z.ZodObject<Record<'all' | 'cars' | 'buses' | 'onFoot', Value>> {
  return z.object({ all: value, cars: value, buses: value, onFoot: value });
}

const personHours = byMode(z.number());
export type PersonHours = z.infer<typeof personHours>;

/** One seed of one policy. All but `personHours` is as `evaluate` gives it. */
const run = z.object({
  seed: z.int(),
  delay: z.number(),
  personDelay: z.number(),
  /** Lost, on the road or while waiting to enter it, and weighted as in `personDelay`. */
  personHours,
  vehicles: z.int(),
  unfinished: z.int(),
  neverEntered: z.int(),
  longestRed: z.number(),
  locks: z.array(lock.extend({ position: point })),
  unsafe: z.array(unsafe),
});
export type StudyRun = z.infer<typeof run>;

/** A fixed program, as a technician enters it. */
const timingSheet = z.object({
  signal: z.string(),
  cycle: z.number(),
  /** When the first phase begins, after each multiple of the cycle on the scenario's clock. */
  offset: z.number(),
  phases: z.array(
    z.object({
      kind: z.enum(['green', 'yellow', 'red']),
      /** Seconds into the cycle. */
      start: z.number(),
      duration: z.number(),
      state: z.string(),
      /** The ids of the approaches on which some link has green. */
      roads: z.array(z.string()),
    }),
  ),
});
export type TimingSheet = z.infer<typeof timingSheet>;

/** The first seed's traffic. src/signals/study/playback.ts reads it. */
const playback = span.extend({
  /** Seconds between two positions of a vehicle. */
  interval: z.number(),
  /** In the order of time, and each one gzipped, in base64. One ends where the next begins. */
  pieces: z.array(span.extend({ data: z.string() })),
  /** From `times[i]` on, a signal shows `states[shown[i]]`, in SUMO's letters. */
  lights: z.array(
    z.object({
      signal: z.string(),
      states: z.array(z.string()),
      times: z.array(z.number()),
      shown: z.array(z.int()),
    }),
  ),
});
export type Playback = z.infer<typeof playback>;

const policy = z.object({
  /** Its name, which no other has: `fixed`, `retimed`, a file's name without its folder, and so on. */
  policy: z.string(),
  /** The scenario's own programs, a timing plan, SUMO's adaptive control, or a `Policy`. */
  kind: z.enum(['own', 'plan', 'adaptive', 'controller']),
  /** Seconds a vehicle, as `evaluate` gives it, and half the width of its 95% interval. */
  delay: z.number(),
  delayMargin: z.number().nullable(),
  /** Lost in the window. */
  personHours: byMode(estimate),
  /** The baseline's person-hours less its own, seed by seed, so a loss is negative. Null for the baseline. */
  saved: byMode(estimate).nullable(),
  /** Vehicle-hours lost away from the signals. With the signals' own, they add up to all of `delay`. */
  lostElsewhere: z.number(),
  runs: z.array(run),
  /** Each in the order of `network.roads`: vehicles an hour, and the seconds that each lost there. */
  roads: z.object({ volume: z.array(z.number()), delay: z.array(z.number()) }),
  /** Of the signals that run a fixed program under it, in the order of `signals`. */
  timingSheets: z.array(timingSheet),
  playback,
});
export type StudyPolicy = z.infer<typeof policy>;

const lightSpan = span.extend({ light: z.enum(['green', 'yellow', 'red']) });
export type LightSpan = z.infer<typeof lightSpan>;

/** One direction of a corridor under one policy, with the first seed. */
const progression = z.object({
  /** In the order of the corridor's `signals`: the stop line's distance, and the through traffic's lights. */
  stopLines: z.array(z.object({ distance: z.number(), lights: z.array(lightSpan) })),
  /** One for each stretch that a vehicle drove along the corridor. */
  trajectories: z.array(
    z.object({ isBus: z.boolean(), times: z.array(z.number()), distances: z.array(z.number()) }),
  ),
});
export type Progression = z.infer<typeof progression>;

/** A chain of signals that are near enough to be coordinated. Distances are metres from the first. */
const corridor = span.extend({
  /** Its street, where the network names it. */
  name: z.string().nullable(),
  signals: z.array(z.object({ id: z.string(), distance: z.number() })),
  /** Vehicles an hour from one signal to the next under the baseline, both directions together. */
  volume: z.number(),
  /** By policy, from `begin` to `end`. Distances grow `outbound`. A one-way street has no `inbound`. */
  results: z.array(z.object({ outbound: progression, inbound: progression.nullable() })),
});
export type Corridor = z.infer<typeof corridor>;

export const study = z.object({
  version: z.literal(STUDY_VERSION),
  /** Its name, without a folder. */
  scenario: z.string(),
  window: span,
  seeds: z.array(z.int()),
  settings: z.object({
    sumoVersion: z.string(),
    /** Of the demand. */
    scale: z.number(),
    resample: z.boolean(),
    /** What the policies of the kind `controller` may do. */
    rules: z.enum(RULE_NAMES),
    /** Seconds, or null where they are as usual. */
    teleport: z.number().nullable(),
    maxRed: z.number().nullable(),
    people: peopleWeights,
  }),
  network,
  policies: z.array(policy),
  /** The one that loses most under the baseline is first. */
  signals: z.array(signal),
  /** The busiest is first. */
  corridors: z.array(corridor),
});
export type Study = z.infer<typeof study>;

/** One policy with one seed. `blob` is the hash of all that was measured, which is too large for an event. */
const storedRun = conditions.extend({
  scenario: z.string(),
  policy: z.string(),
  delay: z.number(),
  blob: z.string(),
});

/** Its id is the hash of the blob that holds the `Study`, as JSON. */
const storedStudy = z.object({
  scenario: z.string(),
  policies: z.array(z.string()),
  seeds: z.array(z.int()),
  /** In ISO 8601. */
  created: z.string(),
});

/** `key` is the id of the run or of the study. */
export const studyEvent = z.discriminatedUnion('type', [
  envelope.extend({ type: z.literal('study-run'), row: storedRun }),
  envelope.extend({ type: z.literal('study'), row: storedStudy }),
]);
export type StudyEvent = z.infer<typeof studyEvent>;

export const studyRunsTable: Table = {
  name: 'runs',
  row: z.object({ id: z.string(), ...storedRun.shape }),
  key: ['id'],
};

export const listedStudy = z.object({ id: z.string(), ...storedStudy.shape });
export type ListedStudy = z.infer<typeof listedStudy>;

export const studiesTable: Table = { name: 'studies', row: listedStudy, key: ['id'] };
