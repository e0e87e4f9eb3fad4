import * as z from 'zod';
import type { Table } from './columns.ts';
import { attemptEvent } from './envelope.ts';

const episode = z.object({
  scenario: z.string(),
  scenario_hash: z.string(),
  sumo_version: z.string(),
  seed: z.int(),
  /** What chose the actions. */
  policy: z.string(),
  /** What a halted vehicle costs in the reward, and what a second of waiting does. */
  queue_weight: z.number(),
  wait_weight: z.number(),
});

/** The lists are by link. */
const state = z.object({
  phase: z.int(),
  waves: z.array(z.number()),
  queues: z.array(z.int()),
  waits: z.array(z.number()),
});

/** `reward` is the agent's own, in `next_state`. */
const agentStep = z.object({
  signal_id: z.string(),
  state,
  action: z.int(),
  reward: z.number(),
  next_state: state,
});

/** `done` is true where the scenario's time is up. */
const step = z.object({ step: z.int().min(0), sim_time: z.number(), done: z.boolean() });

/** `key` is the episode's id. */
export const transitionEvent = z.discriminatedUnion('type', [
  attemptEvent.extend({ type: z.literal('transitions-started'), episode }),
  attemptEvent.extend({
    type: z.literal('transitions'),
    ...step.shape,
    agents: z.array(agentStep),
  }),
  attemptEvent.extend({ type: z.literal('transitions-finished'), steps: z.int().min(0) }),
]);
export type TransitionEvent = z.infer<typeof transitionEvent>;

export const transitionsTable: Table = {
  name: 'transitions',
  row: z.object({ id: z.string(), episode_id: z.string(), ...step.shape, ...agentStep.shape }),
  key: ['id'],
};

export const transitionEpisodesTable: Table = {
  name: 'episodes',
  row: z.object({ id: z.string(), ...episode.shape, steps: z.int() }),
  key: ['id'],
};
