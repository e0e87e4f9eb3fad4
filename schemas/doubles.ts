import * as z from 'zod';
import type { Table } from './columns.ts';
import { envelope } from './envelope.ts';

/**
 * `dataset dedupe` has found that other episodes hold some of an episode's decisions. `key` is the
 * episode's id, so that the log has this after its rows.
 */
export const doublesFound = envelope.extend({
  type: z.literal('doubles-found'),
  indices: z.array(z.int().min(0)),
});
export type DoublesFound = z.infer<typeof doublesFound>;

/** The rows of episodes that `decisions` leaves out, because it has the same decision in another. */
export const doublesTable: Table = {
  name: 'doubles',
  row: z.object({ id: z.string(), episode_id: z.string() }),
  key: ['id'],
};
