import * as z from 'zod';
import type { Table } from './columns.ts';

const rejectedRow = z.object({
  partition: z.int(),
  offset: z.int(),
  /** When the record was appended, in ISO 8601. */
  time: z.string(),
  key: z.string(),
  reason: z.string(),
  bytes: z.int(),
  /** The start of the record. The log has the rest. */
  excerpt: z.string(),
});
export type RejectedRow = z.infer<typeof rejectedRow>;

/** Records that could not become rows. Every dataset has this table. */
export const rejectedTable: Table = {
  name: 'rejected',
  row: rejectedRow,
  // A copy of a dataset goes on with another log, which has the same offsets.
  key: ['partition', 'offset', 'time'],
};
