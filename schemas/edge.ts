import * as z from 'zod';
import type { Table } from './columns.ts';
import { attemptEvent, envelope } from './envelope.ts';

/** The dataset, and topic, that holds the results of every `edge evaluate` in a store. */
export const EDGE_DATASET = '_edge';

/** The policy at the far end of the gap that evaluations report. `greedy` is at the near one. */
export const LOOK_AHEAD_NAME = 'look-ahead';

/** In reward. Engines differ by less, and a narrower gap has no shares. */
export const LEAST_GAP = 1e-4;

export const MODES = ['local', 'v2v', 'edge', 'cloud'] as const;
const mode = z.enum(MODES);
export type Mode = z.infer<typeof mode>;

/** Of a whole slot. `admitted` is the share of its tasks, and `backlog` the megabits in all real queues. */
const measures = z.object({
  reward: z.number(),
  cost: z.number(),
  raw_cost: z.number(),
  drift: z.number(),
  admitted: z.number(),
  backlog: z.number(),
});
export type Measures = z.infer<typeof measures>;

/** What is known of a task when its turn comes. */
const task = z.object({
  client: z.int(),
  /** Among its client's tasks, and how many those are. */
  place: z.int(),
  siblings: z.int(),
  /** Of the whole slot. */
  tasks: z.int(),
  /** The share of the clients that come before. */
  turn: z.number(),
  megabits: z.number(),
  intensity: z.number(),
  /** Megabits × the arrival rate of its type. */
  load: z.number(),
  edges_in_range: z.int(),
  /** Of the slot before, or 0. The reward has their logarithms, so they set what more of each costs. */
  last_cost: z.number(),
  last_drift: z.number(),
});
export type TaskFacts = z.infer<typeof task>;

/** What a task would meet in one mode, after the tasks before it. Backlogs and loads are megabits. */
const prospect = z.object({
  mode,
  option: z.int(),
  /** Whether the mode has a link at all, and whether the destination would admit the task. */
  reachable: z.boolean(),
  has_room: z.boolean(),
  /** The share of the destination's places that are taken. */
  fill: z.number(),
  /** What one of those places would compute of this task in a slot. */
  speed: z.number(),
  /** The link's signal-to-noise ratio at the client's full power, and the other clients that send to its receiver. */
  snr: z.number(),
  rivals: z.int(),
  wire_metres: z.number(),
  radio_backlog: z.number(),
  wire_backlog: z.number(),
  computing_backlog: z.number(),
  /** What the destination has admitted in this slot. */
  assigned: z.number(),
  /** What has been sent to the link's receiver in this slot. */
  radio_load: z.number(),
  /** What the task would add to the slot's cost, and about what it would add to the drift, at its client and at its destination. */
  added_cost: z.number(),
  delay_drift: z.number(),
  computing_drift: z.number(),
});
export type Prospect = z.infer<typeof prospect>;

/** A task on the best route of one mode, while all other tasks of the slot stay where they are. Amounts are megabits. */
const revision = z.object({
  mode,
  option: z.int(),
  /** What the slot's reward gains, exactly, if the task moves there. */
  gain: z.number(),
  reachable: z.boolean(),
  /** Against the slot without the task: the tasks that are admitted, and the relative rises of the cost and the drift. */
  added_tasks: z.int(),
  cost_rise: z.number(),
  drift_rise: z.number(),
  /** The destination's places, the tasks that ask for each, and what one would compute of this task in a slot. */
  places: z.int(),
  fill: z.number(),
  speed: z.number(),
  /** Its computing queue before the slot, and what that gains and loses. */
  computing_backlog: z.number(),
  arrived: z.number(),
  computed: z.number(),
  /** What the task leaves for the next slot, in that queue and on the whole path. */
  added_backlog: z.number(),
  added_path: z.number(),
  /** What a unit of that queue's ψ takes from the reward, above 0 and below. */
  rise_price: z.number(),
  fall_price: z.number(),
});
export type Revision = z.infer<typeof revision>;

/** One task that was tried in every mode. An outcome has the means over `horizon` slots. */
const offload = z.object({
  ...task.shape,
  mode,
  option: z.int(),
  horizon: z.int(),
  prospects: z.array(prospect),
  outcomes: z.array(z.object({ mode, ...measures.shape })),
  /** For each mode that the task has, with the mean reward. Null in rows of 0.1.0, and where the allocation was not even. */
  revisions: z.array(revision.extend({ reward: z.number() })).nullish(),
});
export type Offload = z.infer<typeof offload>;

const step = z.object({
  slot: z.int().min(0),
  observation: z.array(z.number()),
  offloading: z.array(z.number()),
  allocation: z.array(z.number()),
  ...measures.shape,
  done: z.boolean(),
});

const setting = z.object({
  site_id: z.string(),
  /** `road`, or the name of a SUMO scenario. */
  mobility: z.string(),
  /** Null on the road. */
  warmup: z.number().nullable(),
  scale: z.number().nullable(),
  /** All of them, as JSON. */
  parameters: z.string(),
  seed: z.int(),
  policy: z.string(),
  policy_id: z.string(),
  engine: z.string(),
});
export type EdgeSetting = z.infer<typeof setting>;

const episode = setting.extend({ exploration: z.number() });
const ending = z.object({ steps: z.int().min(0), last_observation: z.array(z.number()) });

/** `key` is the episode's id. */
export const edgeEvent = z.discriminatedUnion('type', [
  attemptEvent.extend({ type: z.literal('edge-started'), episode }),
  attemptEvent.extend({ type: z.literal('edge-step'), step, offloads: z.array(offload) }),
  attemptEvent.extend({ type: z.literal('edge-finished'), ...ending.shape }),
]);
export type EdgeEvent = z.infer<typeof edgeEvent>;

export const offloadsTable: Table = {
  name: 'offloads',
  row: z.object({ id: z.string(), episode_id: z.string(), slot: z.int(), ...offload.shape }),
  key: ['id'],
};

export const stepsTable: Table = {
  name: 'steps',
  row: z.object({ episode_id: z.string(), ...step.shape }),
  key: ['episode_id', 'slot'],
};

export const edgeEpisodesTable: Table = {
  name: 'episodes',
  row: z.object({ id: z.string(), ...episode.shape, ...ending.shape }),
  key: ['id'],
};

/** The means over `slots` slots, up to and with `slot`. */
const stretch = z.object({ slot: z.int(), slots: z.int(), ...measures.shape });

/** One policy's episode on one seed. */
export const edgeTrialEvent = envelope.extend({
  type: z.literal('edge-trial'),
  setting,
  stretches: z.array(stretch),
});
export type EdgeTrialEvent = z.infer<typeof edgeTrialEvent>;

export const edgeTrialsTable: Table = {
  name: 'trials',
  row: z.object({ trial_id: z.string(), ...setting.shape, ...stretch.shape }),
  key: ['trial_id', 'slot'],
};
