import * as z from 'zod';
import type { Table } from './columns.ts';
import { envelope } from './envelope.ts';

/** The dataset, and topic, that holds every workflow search in a store. */
export const WORKFLOWS_DATASET = '_workflows';

/** The dataset of the decisions that searches have met while they drove. They have no outcomes. */
export const STATES_DATASET = '_states';

/** Stands between the names of a search's datasets or scenarios. */
export const NAME_JOINT = ' + ';

const search = z.object({
  search_id: z.string(),
  /** The end of the path of its folder. */
  search: z.string(),
  task: z.string(),
  /** What it is scored on: datasets, scenarios or a file of problems. Only a single dataset has a version. */
  dataset: z.string(),
  dataset_version: z.int().nullable(),
  seed: z.int(),
});
export type SearchLabel = z.infer<typeof search>;

/** The ways in which a writer's attempt can fail. The last is found only by running the workflow. */
export const FAILURES = ['error', 'no-graph', 'invalid', 'duplicate', 'over-limit'] as const;

/** A writer's attempt, or a node that no writer made: one that an episode starts with, or the empty workflow. */
export const entry = z.object({
  /** These three count from 1. A workflow that an episode takes from the pool is its round 0. */
  epoch: z.int(),
  episode: z.int(),
  round: z.int(),
  /** From 1 within the round. Null where no writer made it, and so are the next two. */
  attempt: z.int().nullable(),
  writer: z.string().nullable(),
  reply: z.string().nullable(),
  mode: z.enum(['tree', 'flat']),
  outcome: z.enum(['start', 'scored', 'empty', ...FAILURES]),
  error: z.string().nullable(),
  /** `EPOCH.EPISODE.ROUND`, for those that ended a round. */
  node_id: z.string().nullable(),
  parent_id: z.string().nullable(),
  /** The node of the pool that a start is a copy of. */
  origin_id: z.string().nullable(),
  change: z.string().nullable(),
  code: z.string().nullable(),
  prompts: z.array(z.string()),
  operators: z.array(z.string()),
  score: z.number(),
  parent_score: z.number().nullable(),
  improvement: z.number().nullable(),
  reward: z.number(),
  /** The value head's estimate of the reward for expanding it. */
  value: z.number().nullable(),
  /** Expansions of it and of its descendants. */
  visits: z.int(),
  /** These two are what scoring it asks of models, whether or not the cache answered. */
  calls: z.int(),
  call_tokens: z.int(),
  /** Those of the generator's reply, and the log-probability that each had when it was drawn. */
  tokens: z.array(z.int()),
  log_chances: z.array(z.number()),
});
export type Entry = z.infer<typeof entry>;

export const pooledEntry = entry.extend({
  /** From 0, within the search. */
  position: z.int(),
  /** The node that left the pool to make room for this one. */
  evicts: z.string().nullable(),
  /** When its epoch ended, in ISO 8601. */
  time: z.string(),
});
export type PooledEntry = z.infer<typeof pooledEntry>;

const leader = z.object({
  /** The epochs that it was chosen after. */
  epochs: z.int(),
  /** From 1, for the winner. */
  rank: z.int(),
  node_id: z.string(),
  code: z.string(),
  score: z.number(),
  /** On what the search never saw, if there is any. */
  held_out_score: z.number().nullable(),
  /** In closed loop, on the validation seeds, in seconds a person. Null for one that did not run on all. */
  delay: z.number().nullable(),
  calls: z.int(),
  call_tokens: z.int(),
});
export type Leader = z.infer<typeof leader>;

const modelCall = z.object({
  /** Names the executor's weights, or else the one search that they are known to be the same for. */
  executor: z.string(),
  prompt: z.string(),
  /** Draw 0 is the likeliest reply. */
  draw: z.int(),
  reply: z.string(),
  prompt_tokens: z.int(),
  reply_tokens: z.int(),
  seconds: z.number(),
});
export type ModelCall = z.infer<typeof modelCall>;

export const workflowEvent = z.discriminatedUnion('type', [
  envelope.extend({ type: z.literal('workflow-attempt'), search, entry: pooledEntry }),
  envelope.extend({ type: z.literal('workflow-leader'), search, leader, time: z.string() }),
  envelope.extend({ type: z.literal('workflow-call'), call: modelCall }),
]);
export type WorkflowEvent = z.infer<typeof workflowEvent>;

function tableOf(name: string, columns: z.ZodRawShape): Table {
  return { name, row: z.object({ id: z.string(), ...columns }), key: ['id'] };
}

export const attemptsTable = tableOf('attempts', { ...search.shape, ...pooledEntry.shape });
export const leadersTable = tableOf('leaders', {
  ...search.shape,
  ...leader.shape,
  time: z.string(),
});
export const callsTable = tableOf('calls', modelCall.shape);
