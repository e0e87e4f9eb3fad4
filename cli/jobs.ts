import type { EpisodeJob } from '../producers/signal-jobs.ts';
import type { RulesName } from '../schemas/signals.ts';
import { packagePath } from '../src/base/paths.ts';
import { runJobs } from '../src/base/process-pool.ts';
import type { Evaluation } from '../src/episode/evaluation.ts';
import type { World } from '../src/episode/world.ts';
import type { Toolchain } from '../src/sumo/toolchain.ts';
import { withProgress } from './progress.ts';

/** Policies travel by name, and each worker loads its own. */
export interface GenerateJob {
  readonly kind: 'generate';
  readonly episode: EpisodeJob;
  readonly store: string;
  readonly log: string;
  readonly dataset: string;
  readonly policy: string;
  readonly continuation: string;
}

export interface EvaluateJob {
  readonly kind: 'evaluate';
  readonly world: World;
  readonly policy: string;
  readonly rules: RulesName;
  readonly seed: number;
}

/** A job from Kafka's queue, as it was published. */
export interface QueueOrder {
  readonly kind: 'queued';
  readonly store: string;
  readonly log: string;
  readonly toolchain: Toolchain;
  readonly job: string;
}

export const WORKER_ENTRY = packagePath('dist', 'cli', 'worker-process.js');

export type Job = GenerateJob | EvaluateJob;

/** Generating gives the number of decisions that lack outcomes. */
type ResultOf<J extends Job> = J extends GenerateJob ? number : Evaluation;

export async function runOnWorkers<J extends Job>(
  label: string,
  jobs: readonly J[],
  workers: number,
): Promise<ResultOf<J>[]> {
  if (jobs.length === 0) return [];
  const results = await withProgress(label, (onProgress) =>
    runJobs(jobs, { entry: WORKER_ENTRY, workers, onProgress }),
  );
  return results as ResultOf<J>[];
}
