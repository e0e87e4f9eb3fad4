import * as z from 'zod';
import type { Table } from './columns.ts';
import { envelope } from './envelope.ts';
import { episodeSettings, scenarioManifest, signalPlan } from './signals.ts';

export const JOB_FORMAT = 1;

/** What jobs of every format have, so that any worker can report one that it cannot run. */
export const jobHeader = z.object({
  format: z.int(),
  /** Shared by the jobs of one `generate`. */
  publication: z.string().max(100),
  dataset: z.string(),
  /** Of the dataset's topic when the job was published. */
  topic_id: z.string(),
  episode_id: z.string().max(100),
});
export type JobHeader = z.infer<typeof jobHeader>;

/** The chunks of a blob lie in this partition of the dataset's topic, from this offset on. */
const blobPlace = z.object({ partition: z.int().min(0), from: z.int().min(0) });
export type BlobPlace = z.infer<typeof blobPlace>;

/** One episode for a worker to run. */
export const queuedJob = jobHeader.extend({
  settings: episodeSettings,
  scenario: z.string(),
  manifest: scenarioManifest,
  signals: z.array(signalPlan),
  earlier_runs: z.int().optional(),
  /** The files of the scenario and of the policies, by hash. */
  blobs: z.record(z.string().regex(/^[\da-f]{64}$/), blobPlace),
});
export type QueuedJob = z.infer<typeof queuedJob>;

const failure = z.object({ reason: z.string(), tries: z.int() });

/** Workers have given a job up. `key` is its episode's id, and `id` differs each time it is published. */
export const jobFailed = envelope.extend({ type: z.literal('job-failed'), ...failure.shape });
export type JobFailed = z.infer<typeof jobFailed>;

export const failedJobsTable: Table = {
  name: 'failed_jobs',
  row: z.object({ id: z.string(), episode_id: z.string(), time: z.string(), ...failure.shape }),
  key: ['id'],
};
