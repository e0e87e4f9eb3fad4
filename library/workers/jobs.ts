import type { Trial } from '../../producers/evaluation-events.ts';
import type { RunnableJob } from '../../producers/job-reader.ts';
import type { EpisodeJob } from '../../producers/signal-jobs.ts';
import type { Produced } from '../../producers/signal-producer.ts';
import type { StudyTrial } from '../../producers/study-events.ts';
import type { Verdict } from '../../producers/verification.ts';
import type { EpisodeRow } from '../../schemas/signals.ts';
import type { Row } from '../../src/base/json.ts';
import { packagePath } from '../../src/base/paths.ts';
import { type OnProgress, runJobs } from '../../src/base/process-pool.ts';
import type { FinishedTeamCard } from '../../src/marl/run-folder.ts';
import type { Counts, TimingTrial } from '../../src/signals/timing/trial.ts';
import type { Warning } from '../../src/sumo/scenario/warnings.ts';
import type { Toolchain } from '../../src/sumo/simulator/toolchain.ts';
import type { TeamTraining } from '../marl/team-job.ts';
import type { StoreValues } from '../options/store.ts';
import type { PolicySettings } from '../policies.ts';
import type { Workspace } from '../workspace.ts';

/** Policies travel by name, and each worker loads its own. One without a name is in the store. */
export interface GenerateJob {
  readonly kind: 'generate';
  readonly episode: EpisodeJob;
  readonly dataset: string;
  readonly policy?: string | undefined;
  readonly continuation?: string | undefined;
}

export interface Generated extends Produced {
  readonly rows: number;
}

/** Runs an episode of a whole city, and plans those of its districts. */
export interface CutJob extends Omit<GenerateJob, 'kind' | 'dataset'> {
  readonly kind: 'cut';
}

export interface EvaluateJob extends Trial {
  readonly kind: 'evaluate';
  /** The id of its trial, as the caller worked it out. */
  readonly id: string;
  /** The path of the `sumo-gui` to show it in. */
  readonly gui?: string | undefined;
}

/** A run of a search for a timing plan. */
export interface TimingJob extends TimingTrial {
  readonly kind: 'timing';
}

/** Counts the traffic that such a search starts from. */
export interface CountJob extends TimingTrial {
  readonly kind: 'count';
}

/** A run of a study. */
export interface StudyJob extends StudyTrial {
  readonly kind: 'study';
  readonly id: string;
}

export interface TeamJob extends TeamTraining {
  readonly kind: 'team';
}

export interface VerifyJob {
  readonly kind: 'verify';
  readonly toolchain: Toolchain;
  readonly episode: EpisodeRow;
  readonly row: Row;
  readonly withEpisode: boolean;
}

/** A job from Kafka's queue. */
export interface QueueJob extends RunnableJob {
  readonly kind: 'queued';
}

export type Job =
  | GenerateJob
  | CutJob
  | EvaluateJob
  | TimingJob
  | CountJob
  | StudyJob
  | TeamJob
  | VerifyJob
  | QueueJob;

/** What a worker process is sent. All jobs of one process have the same settings. */
export interface JobMessage {
  readonly settings: StoreValues & PolicySettings;
  readonly job: Job;
}

interface Results {
  readonly generate: Generated;
  readonly cut: EpisodeJob[];
  readonly evaluate: Warning[];
  readonly timing: undefined;
  readonly count: Counts;
  readonly study: Warning[];
  readonly team: FinishedTeamCard['results'];
  readonly verify: Verdict;
  readonly queued: Produced;
}

export const WORKER_ENTRY = packagePath('dist', 'cli', 'worker-process.js');

export function jobMessage({ store, options, policies }: Workspace, job: Job): JobMessage {
  return { settings: { store: store.root, log: options.log, ...policies.settings }, job };
}

/** Runs jobs in worker processes, as a stage of a call or as a part of one. */
export async function runOnWorkers<Kind extends Job>(
  workspace: Workspace,
  stage: string | OnProgress,
  jobs: readonly Kind[],
  wanted: number,
): Promise<Results[Kind['kind']][]> {
  if (jobs.length === 0) return [];
  const { policies, report } = workspace;
  // Each worker runs the files for itself, and the caller's idle copies may hold much memory.
  await policies.own.endProcesses();
  await policies.storeAccepted();
  const results = await runJobs(
    jobs.map((job) => jobMessage(workspace, job)),
    {
      entry: WORKER_ENTRY,
      workers: await policies.workersThatFit(Math.min(wanted, jobs.length)),
      onProgress: typeof stage === 'string' ? report.stage(stage) : stage,
      onOutput: report.notifyOnce,
      onQuestion: policies.own.answer,
      signal: report.signal,
    },
  );
  return results as Results[Kind['kind']][];
}
