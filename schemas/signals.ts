import * as z from 'zod';
import type { Table } from './columns.ts';
import { attemptEvent, envelope } from './envelope.ts';

export const RULE_NAMES = ['cycle', 'free'] as const;
export type RulesName = (typeof RULE_NAMES)[number];

export const MAX_GREENS = 64;

export const CYCLE_ACTIONS = ['extend', 'switch'] as const;
export type CycleAction = (typeof CYCLE_ACTIONS)[number];

/** Under `free` rules an action names a green, by its index. */
export type PhaseAction = `phase-${number}`;
export const PHASE_ACTIONS = Array.from(
  { length: MAX_GREENS },
  (_, green): PhaseAction => `phase-${green}`,
);

const action = z.enum([...CYCLE_ACTIONS, ...PHASE_ACTIONS]);
export type Action = z.infer<typeof action>;

/** The horizon of `queue_extend` and `queue_switch`, in seconds. Every episode records it. */
export const QUEUE_HORIZON = 5;

/** The longest horizon that can be asked for, in seconds. */
export const MAX_HORIZON = 3600;

/** How long a loop's counts are kept. */
export const LOOP_MEMORY_MS = 90_000;

/** SUMO's classes of the vehicles that count as buses. */
export const BUS_CLASSES: readonly string[] = ['bus', 'coach'];

const phase = z.object({ state: z.string(), duration: z.number() });

/** A green of a signal's cycle, and the yellow and all-red phases that follow it. In seconds. */
const green = phase.extend({ min: z.number(), max: z.number(), clearance: z.array(phase) });
export type Green = z.infer<typeof green>;

/** Under `free` rules: the seconds between two decisions, and those of them that a change spends in yellow. */
export const pace = z.object({ interval: z.number(), yellow: z.number() });
export type Pace = z.infer<typeof pace>;

/** Under `free` rules a yellow comes before each of these up to the one named: red, a stop sign, yielding. */
const yellowRule = z.enum(['red', 'stop', 'yield']);
export type YellowRule = z.infer<typeof yellowRule>;

/** Under `free` rules: the seconds of green that a crossing needs, and then those to empty. */
const crossingTime = z.object({ link: z.int(), walk: z.number(), clearance: z.number() });
export type CrossingTime = z.infer<typeof crossingTime>;

const guards = z.object({
  /** The most seconds for which a link stays red while somebody waits for it. */
  max_red: z.number(),
  crossings: z.array(crossingTime),
});
export type Guards = z.infer<typeof guards>;

/** An induction loop, `distance` metres before the end of `stop_lane`, from which `link` starts. */
const loop = z.object({
  lane: z.string(),
  position: z.number(),
  distance: z.number(),
  stop_lane: z.string(),
  link: z.int(),
});
export type Loop = z.infer<typeof loop>;

/** Episodes of generators before 4 have only the first three parts. */
export const signalPlan = z.object({
  id: z.string(),
  greens: z.array(green),
  /** Absent where it is the usual one. */
  pace: pace.nullish(),
  yellow_before: yellowRule.nullish(),
  /** Absent under the protocols of published benchmarks, which have none. */
  guards: guards.nullish(),
  /** Turns that yield in some greens and are protected in others, with little road to queue on. */
  cramped: z.array(z.int()).nullish(),
  /** By link, the metres of road for its queue, up to 200. */
  storage: z.array(z.int()).nullish(),
  loops: z.array(loop).nullish(),
});
export type SignalPlan = z.infer<typeof signalPlan>;

/** Each list has one entry for each link of the signal. The bands end at 40, 100 and 200 m. */
const linkObservation = z.object({
  halted_near: z.array(z.int()),
  halted_mid: z.array(z.int()),
  halted_far: z.array(z.int()),
  moving_near: z.array(z.int()),
  moving_mid: z.array(z.int()),
  moving_far: z.array(z.int()),
  /** Vehicles that have green but are in a lane behind one that has red. */
  blocked: z.array(z.int()),
  /** The covered share of the lane that the link leads to. */
  downstream_occupancy: z.array(z.number()),
  seconds_since_green: z.array(z.number()),
  /** The number of the lane that the link starts from. */
  lane: z.array(z.int()),
  /**
   * Means over the link's vehicles, of the link that each takes at the next signal within 400 m: the
   * vehicles near it, and whether it has red. Where there is no such signal, both count as 0.
   */
  downstream_vehicles: z.array(z.number()),
  downstream_red: z.array(z.number()),
  /** Vehicles that have passed the stop line and are still within the junction. */
  inside: z.array(z.int()),
  inside_halted: z.array(z.int()),
  /** People who stand at the link's crossing, and the seconds for which anyone has. */
  pedestrians: z.array(z.int()),
  pedestrians_waited: z.array(z.number()),
});
export type LinkObservation = z.infer<typeof linkObservation>;

/** Each list has one entry for each vehicle, from the nearest. Metres, and metres a second. */
const motion = z.object({
  link: z.array(z.int()),
  distance: z.array(z.number()),
  speed: z.array(z.number()),
});

/** Those that the links count. Lanes further back have numbers above those of the links' own. */
const vehicleObservation = motion.extend({
  lane: z.array(z.int()),
  /** Seconds halted near this signal so far. */
  waited: z.array(z.number()),
  /** SUMO's `vClass`. */
  class: z.array(z.string()),
  /** The people whom SUMO simulates in it. Null where the scenario has no riders. */
  riders: z.array(z.int()).nullable(),
});
export type VehicleObservation = z.infer<typeof vehicleObservation>;

/** Those within 200 m that have another signal to pass first, which has `held` them if it is red. */
const upstreamObservation = motion.extend({ held: z.array(z.boolean()) });
export type UpstreamObservation = z.infer<typeof upstreamObservation>;

/** Each list has one entry for each of the plan's loops. Times are in seconds. */
const loopObservation = z.object({
  /** For how long it has been covered, and for how long it has had no gap of 4 s. */
  presence: z.array(z.number()),
  busy: z.array(z.number()),
  /** How long ago it counted each vehicle of the last 90 s. */
  counted: z.array(z.array(z.number())),
});
export type LoopObservation = z.infer<typeof loopObservation>;

/** What an action has led to after `horizon` seconds. All but `queue` add up from the decision. */
const outcome = z.object({
  action,
  horizon: z.number(),
  /** Vehicles halted within 200 m of this signal and heading for it. */
  queue: z.int(),
  /** Vehicle-seconds lost in the whole network, waiting to enter it included. */
  delay: z.number(),
  /** Vehicle-seconds lost within 200 m of this signal. */
  local_delay: z.number(),
  /** Vehicle-seconds spent halted within 200 m of this signal. */
  waiting: z.number(),
  /** Vehicles that passed this signal. */
  throughput: z.int(),
  teleports: z.int(),
  /** The part of `delay` that buses lost on the road. Generators before 4 lack these three. */
  bus_delay: z.number().nullish(),
  /** Person-seconds lost by simulated riders. Null where the scenario has none. */
  rider_delay: z.number().nullish(),
  /** Person-seconds spent standing at the crossings of controlled signals. */
  pedestrian_delay: z.number().nullish(),
});
export type Outcome = z.infer<typeof outcome>;

/** A scenario by content. Each file is a blob of the store, named by `hash`. */
export const scenarioManifest = z.object({
  options: z.array(z.object({ name: z.string(), value: z.string() })),
  files: z.array(z.object({ option: z.string(), name: z.string(), hash: z.string() })),
});
export type ScenarioManifest = z.infer<typeof scenarioManifest>;

/**
 * Settings that an episode's id leaves out while they have these values. A new setting belongs here,
 * so that the episodes made before it keep their ids.
 */
export const DEFAULT_SETTINGS = {
  backend: 'fork',
  replicates: 1,
  sample: 1,
  share_beyond: 0,
  snapshot_every: 0,
  plans_hash: '',
  generators: 64,
  focus: 'stakes',
  district: null,
  city: null,
  keep_unlabelled: false,
} as const;

/** Everything that determines an episode's rows. Its hash is the episode's id. */
export const episodeSettings = z.object({
  /** Rises when a change to Greenfork gives the same settings other rows. */
  generator_version: z.int(),
  scenario_hash: z.string(),
  sumo_version: z.string(),
  seed: z.int(),
  warmup: z.number(),
  duration: z.number(),
  rules: z.enum(RULE_NAMES),
  view: z.string(),
  policy: z.string(),
  continuation: z.string(),
  exploration: z.number(),
  horizons: z.array(z.number()),
  exact: z.boolean(),
  backend: z.enum(['fork', 'traci']).default(DEFAULT_SETTINGS.backend),
  /** The futures that each outcome is the mean of. */
  replicates: z.int().default(DEFAULT_SETTINGS.replicates),
  /** The share of the decisions that are labelled. */
  sample: z.number().default(DEFAULT_SETTINGS.sample),
  /** Which of them are favoured: those with many vehicles, or also those that the continuation doubts. */
  focus: z.enum(['stakes', 'doubt']).default(DEFAULT_SETTINGS.focus),
  /** Signals more than this many metres apart share branches. 0 is for none. */
  share_beyond: z.number().default(DEFAULT_SETTINGS.share_beyond),
  /** One labelled row in this many has a state file. 0 is for none. */
  snapshot_every: z.int().default(DEFAULT_SETTINGS.snapshot_every),
  /** Of the signals' plans, where the user picked signals or set limits. */
  plans_hash: z.string().default(DEFAULT_SETTINGS.plans_hash),
  /** The random generators that SUMO shares out among the lanes. */
  generators: z.int().default(DEFAULT_SETTINGS.generators),
  /** Its name, if the scenario is a district. Its traffic then runs as it was cut, and is not varied. */
  district: z.string().nullable().default(DEFAULT_SETTINGS.district),
  /** Of a district: the city, the id of the episode of it that was cut, and into how many districts. */
  city: z
    .object({ scenario_hash: z.string(), episode: z.string(), districts: z.int() })
    .nullable()
    .default(DEFAULT_SETTINGS.city),
  /** Whether the decisions that `sample` passes over become rows too. */
  keep_unlabelled: z.boolean().default(DEFAULT_SETTINGS.keep_unlabelled),
});
export type EpisodeSettings = z.infer<typeof episodeSettings>;

const episode = episodeSettings.extend({
  scenario: z.string(),
  manifest: scenarioManifest,
  signals: z.array(signalPlan),
  /**
   * How many episodes of this scenario and seed the dataset had when this one was planned. Of two equal
   * rows, that of the earlier run counts. Releases that did not look for doubles left it out.
   */
  earlier_runs: z.int().nullish(),
});

const decision = z.object({
  signal_id: z.string(),
  sim_time: z.number(),
  /** An index into the signal's greens. */
  phase: z.int(),
  green_elapsed: z.number(),
  prompt: z.string(),
  action,
  queue_current: z.int(),
  /** Generators before 4 lack the people and the loops. */
  links: linkObservation.partial({ pedestrians: true, pedestrians_waited: true }),
  vehicles: vehicleObservation.partial({ class: true, riders: true }),
  upstream: upstreamObservation,
  loops: loopObservation.nullish(),
  /** The chance that this decision had of being labelled, whether or not it was. */
  sample_rate: z.number().default(1),
  /** The hash of a blob that holds SUMO's gzipped state, or an imported row's own text. */
  state_file: z.string().nullable().default(null),
});
export type Decision = z.infer<typeof decision>;

/** The `failure` of a decision that was stored without trying its actions. It is no fault. */
export const UNLABELLED = 'unlabelled';

const result = z.object({
  /** By action, then horizon. With several futures these are means, and counts are rounded. */
  outcomes: z.array(outcome),
  /** Why the row has no labels: it is `UNLABELLED` or a branch failed, so it has no outcomes, or a vehicle teleported. */
  failure: z.string().nullable(),
  /** The outcomes in each future, if there are several. The first is the episode's own. */
  futures: z.array(z.array(outcome)).default([]),
});
export type DecisionResult = z.infer<typeof result>;

/** `key` is the episode's id. */
export const signalEvent = z.discriminatedUnion('type', [
  attemptEvent.extend({ type: z.literal('episode-started'), episode }),
  attemptEvent.extend({ type: z.literal('decision-point'), index: z.int(), decision }),
  attemptEvent.extend({ type: z.literal('dual-outcome'), index: z.int(), result }),
  attemptEvent.extend({
    type: z.literal('episode-finished'),
    decisions: z.int(),
    actions: z.array(action),
  }),
]);
export type SignalEvent = z.infer<typeof signalEvent>;

/** A run of `generate --forever` begins. The event gives no row: its offset picks the run's seeds. */
export const seriesClaimed = envelope.extend({ type: z.literal('series-claimed') });
export type SeriesClaimed = z.infer<typeof seriesClaimed>;

export function indexOfRow(id: string): number {
  return Number(id.slice(id.lastIndexOf('-') + 1));
}

export const decisionRow = z.object({
  id: z.string(),
  episode_id: z.string(),
  ...episode.pick({ scenario: true, seed: true }).shape,
  ...decision.shape,
  ...episode.pick({ exact: true, rules: true, view: true, policy: true, continuation: true }).shape,
  ...episode.pick({ backend: true, replicates: true, share_beyond: true }).shape,
  horizon: z.number(),
  /** These four are null under `free` rules, whose labels are in `outcomes` alone. */
  queue_extend: z.int().nullable(),
  queue_switch: z.int().nullable(),
  delay_extend: z.number().nullable(),
  delay_switch: z.number().nullable(),
  ...result.shape,
  /** Of an imported row: its import, and its entry's `metadata` as JSON text. */
  import_id: z.string().nullable(),
  metadata: z.string().nullable(),
  ...episode.pick({ district: true }).shape,
});
export type DecisionRow = z.infer<typeof decisionRow>;

export const episodeRow = z.object({
  id: z.string(),
  ...episode.shape,
  decisions: z.int(),
  /** Every action from the scenario's begin, warm-up included, ordered by time and then signal. */
  actions: z.array(action),
});
export type EpisodeRow = z.infer<typeof episodeRow>;

export const decisionsTable: Table = { name: 'decisions', row: decisionRow, key: ['id'] };
export const episodesTable: Table = { name: 'episodes', row: episodeRow, key: ['id'] };
