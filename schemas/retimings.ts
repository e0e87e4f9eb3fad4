import * as z from 'zod';
import type { Table } from './columns.ts';
import { envelope } from './envelope.ts';

/** The dataset, and topic, that holds every run of every search for a timing plan in a store. */
export const RETIMINGS_DATASET = '_retimings';

/** Losses are in weighted person-seconds. */
const timingOutcome = z.object({
  /** By everybody. */
  lost: z.number(),
  signals: z.array(
    z.object({
      id: z.string(),
      /** On the way up to it. Each second counts for one signal at most. */
      lost: z.number(),
      /** On the whole trips through it, the less the more signals lie between. */
      affected: z.number(),
    }),
  ),
});
export type TimingOutcome = z.infer<typeof timingOutcome>;

const run = z.object({
  scenario: z.string(),
  scenario_hash: z.string(),
  seed: z.int(),
  /** In seconds. */
  timings: z.array(
    z.object({ signal: z.string(), offset: z.number(), durations: z.array(z.number()) }),
  ),
});

/** `key` is the run's id. */
export const timingRunEvent = envelope.extend({
  type: z.literal('timing-run'),
  run,
  outcome: timingOutcome,
});
export type TimingRunEvent = z.infer<typeof timingRunEvent>;

export const timingRunsTable: Table = {
  name: 'runs',
  row: z.object({ id: z.string(), ...run.shape, ...timingOutcome.shape }),
  key: ['id'],
};
