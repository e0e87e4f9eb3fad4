import * as z from 'zod';
import type { Table } from './columns.ts';
import { envelope } from './envelope.ts';

/** The dataset, and topic, that holds the stored rows on which policies did worst. */
export const MISTAKES_DATASET = '_mistakes';

/** A policy, judged on some rows of a version. */
const trial = z.object({
  dataset: z.string(),
  dataset_version: z.int(),
  policy: z.string(),
  rows_judged: z.int(),
  /** Whether it was never trained on any of them. False where that is not known. */
  held_out: z.boolean(),
  regret_unit: z.string(),
  /** In ISO 8601. */
  time: z.string(),
});

/** `action` is null for an invalid answer, which counts as the worst action. */
const mistake = z.object({
  decision_id: z.string(),
  action: z.string().nullable(),
  regret: z.number(),
});

/** `key` is the list's id. */
export const mistakesEvent = envelope.extend({
  type: z.literal('mistakes'),
  trial,
  mistakes: z.array(mistake).min(1),
});
export type MistakesEvent = z.infer<typeof mistakesEvent>;

export const mistakesTable: Table = {
  name: 'mistakes',
  row: z.object({ list_id: z.string(), ...trial.shape, ...mistake.shape }),
  key: ['list_id', 'decision_id'],
};
