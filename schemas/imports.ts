import * as z from 'zod';
import type { Table } from './columns.ts';
import { attemptEvent } from './envelope.ts';
import { decisionRow } from './signals.ts';

/** Starts the key of every import, which no episode's id does. */
export const IMPORT_KEY_PREFIX = 'import-';

/** The columns of `decisions` that an import fills. The others stay null. */
export const importedRow = z.object({
  ...decisionRow.pick({ id: true, prompt: true, view: true, queue_current: true }).shape,
  ...decisionRow.pick({ queue_extend: true, queue_switch: true }).shape,
  ...decisionRow.pick({ state_file: true, metadata: true }).shape,
  ...decisionRow.pick({ episode_id: true, scenario: true, seed: true, signal_id: true }).partial()
    .shape,
  ...decisionRow.pick({ sim_time: true, phase: true, green_elapsed: true }).partial().shape,
  ...decisionRow.pick({ action: true, policy: true, continuation: true }).partial().shape,
  ...decisionRow.pick({ exact: true, district: true }).partial().shape,
  /** A row has a horizon if it has delays. It may then have its outcomes too, and with them its rules. */
  ...decisionRow.pick({ horizon: true, delay_extend: true, delay_switch: true }).partial().shape,
  ...decisionRow.pick({ outcomes: true, rules: true }).partial().shape,
});
export type ImportedRow = z.infer<typeof importedRow>;

const labelledRow = importedRow.refine(
  ({ rules, outcomes = [], queue_extend, queue_switch }) =>
    rules === 'free' ? outcomes.length > 0 : queue_extend !== null && queue_switch !== null,
  'Expected queue_extend and queue_switch, or under free rules outcomes',
);

/** `key` is `IMPORT_KEY_PREFIX` and a hash of the rows. Only a finished attempt becomes rows. */
export const importEvent = z.discriminatedUnion('type', [
  attemptEvent.extend({ type: z.literal('import-started'), source: z.string() }),
  attemptEvent.extend({ type: z.literal('import-entry'), index: z.int(), row: labelledRow }),
  attemptEvent.extend({ type: z.literal('import-finished'), entries: z.int().min(0) }),
]);
export type ImportEvent = z.infer<typeof importEvent>;

export const importsTable: Table = {
  name: 'imports',
  /** `source` is the file's name, without its folder. */
  row: z.object({ id: z.string(), source: z.string(), entries: z.int() }),
  key: ['id'],
};
