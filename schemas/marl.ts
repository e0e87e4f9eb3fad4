import * as z from 'zod';
import type { Table } from './columns.ts';
import { envelope } from './envelope.ts';

/** The dataset, and topic, that holds the learning curve of every multi-agent run in a store. */
export const MARL_DATASET = '_marl';

/** A round is some episodes side by side. Its measures are means over their decisions. */
const round = z.object({
  round: z.int(),
  /** Whether the agents learned from a teacher or from their rewards. Rounds of 0.1.0 have none. */
  stage: z.enum(['imitation', 'reinforcement']).nullish(),
  /** These two count from the start of the run, over all its episodes. */
  steps: z.int(),
  simulated_seconds: z.number(),
  /** These three are sums over the agents. `reward` is the objective's. */
  reward: z.number(),
  queue: z.number(),
  wait: z.number(),
  /** Of an agent's chances, in nats. */
  entropy: z.number(),
  /** The share of gates that were open. */
  talk: z.number(),
  loss: z.number(),
  gradient_norm: z.number(),
});
export type RoundReport = z.infer<typeof round>;

const run = z.object({
  run_id: z.string(),
  /** The end of the path of the model's folder. */
  model: z.string(),
  scenario: z.string(),
  /** The algorithm, and how this run differs from its usual form. */
  learner: z.string(),
  objective: z.string(),
  preset: z.string(),
  seed: z.int(),
  budget: z.int(),
  /** In the last round only: the `policy_id` of the trained network in `_evaluations`. */
  policy_id: z.string().nullable(),
  /** In ISO 8601. */
  time: z.string(),
});

/** `key` is the run's id. */
export const roundEvent = envelope.extend({ type: z.literal('marl-round'), run, round });
export type RoundEvent = z.infer<typeof roundEvent>;

export const roundsTable: Table = {
  name: 'rounds',
  row: z.object({ id: z.string(), ...run.shape, ...round.shape }),
  key: ['id'],
};
