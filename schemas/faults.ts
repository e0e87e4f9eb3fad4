import * as z from 'zod';
import type { Table } from './columns.ts';
import { envelope } from './envelope.ts';

const fault = z.object({
  /** What crashed or hung. */
  part: z.enum(['branch', 'episode']),
  reason: z.string(),
  /** Which try at that part this was, from 1. */
  try_number: z.int(),
});
export type Fault = z.infer<typeof fault>;

/** SUMO crashed or hung, whether or not a later try did better. `key` is the episode's id. */
export const simulationFault = envelope.extend({
  type: z.literal('simulation-fault'),
  ...fault.shape,
});
export type SimulationFault = z.infer<typeof simulationFault>;

export const faultsTable: Table = {
  name: 'faults',
  row: z.object({ id: z.string(), episode_id: z.string(), time: z.string(), ...fault.shape }),
  key: ['id'],
};
