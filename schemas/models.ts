import * as z from 'zod';
import type { Table } from './columns.ts';
import { envelope } from './envelope.ts';

/** The dataset, and topic, that holds the verdicts of `train --follow`, and so its accepted models. */
export const MODELS_DATASET = '_models';

/** How a round's candidate did. Regrets are on the same held-out rows. */
export const verdict = z.object({
  round: z.int(),
  dataset: z.string(),
  version: z.int(),
  /** Further versions that it learned from, each as `NAME@VERSION`. */
  others: z.array(z.string()),
  accepted: z.boolean(),
  rows: z.int(),
  accuracy: z.number(),
  regret: z.number(),
  /** Of the model that it had to beat. Null where there was none. */
  rivalRegret: z.number().nullable(),
  regretUnit: z.string(),
  /** In ISO 8601. */
  time: z.string(),
});
export type Verdict = z.infer<typeof verdict>;

/** Round 0 says that a run has begun, and has no figures. */
const round = z.object({
  /** The name of the run's folder. */
  model: z.string(),
  ...verdict.pick({ round: true, dataset: true, others: true, accepted: true, time: true }).shape,
  dataset_version: z.int().nullable(),
  rows_judged: z.int().nullable(),
  accuracy: z.number().nullable(),
  regret: z.number().nullable(),
  rival_regret: z.number().nullable(),
  regret_unit: z.string().nullable(),
  /** Of an accepted model: its id, which leads to its blobs, and its card as JSON. */
  policy: z.string().nullable(),
  card: z.string().nullable(),
});

/** `key` is the run's id. */
export const modelRoundEvent = envelope.extend({ type: z.literal('model-round'), round });
export type ModelRoundEvent = z.infer<typeof modelRoundEvent>;

export const modelRoundsTable: Table = {
  name: 'rounds',
  row: z.object({ id: z.string(), ...round.shape }),
  key: ['id'],
};
