import * as z from 'zod';
import type { Table } from './columns.ts';
import { envelope } from './envelope.ts';

const failure = z.object({ reason: z.string(), tries: z.int() });

/** Workers have given a job up. `key` is its episode's id, and `id` differs each time it is published. */
export const jobFailed = envelope.extend({ type: z.literal('job-failed'), ...failure.shape });
export type JobFailed = z.infer<typeof jobFailed>;

export const failedJobsTable: Table = {
  name: 'failed_jobs',
  row: z.object({ id: z.string(), episode_id: z.string(), time: z.string(), ...failure.shape }),
  key: ['id'],
};
