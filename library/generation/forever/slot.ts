import type { EpisodeJob } from '../../../producers/signal-jobs.ts';
import { messageOf } from '../../../src/base/errors.ts';
import { WorkerProcess } from '../../../src/base/process-pool.ts';
import {
  type CutJob,
  type Generated,
  type GenerateJob,
  jobMessage,
  WORKER_ENTRY,
} from '../../workers/jobs.ts';
import type { Workspace } from '../../workspace.ts';
import type { Drivers } from './drivers.ts';
import type { Task } from './supply.ts';

/** A worker that is killed so often in one job is short of memory, and was not just unlucky. */
const MAX_DEATHS = 5;

/** The place of one worker process, which is replaced when it dies or its models are succeeded. */
export class Slot {
  private worker: { readonly process: WorkerProcess; readonly drivers: Drivers } | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly slots: number,
    /** Ends the job under way. */
    private readonly signal: AbortSignal,
  ) {}

  async generate(task: Task, dataset: string): Promise<Generated> {
    return (await this.run({ kind: 'generate', dataset, ...jobOf(task) }, task)) as Generated;
  }

  async cut(task: Task): Promise<EpisodeJob[]> {
    return (await this.run({ kind: 'cut', ...jobOf(task) }, task)) as EpisodeJob[];
  }

  async end(): Promise<void> {
    await this.worker?.process.end();
  }

  private async run(job: GenerateJob | CutJob, { drivers }: Task): Promise<unknown> {
    const { workspace, signal } = this;
    const message = jobMessage(workspace, job);
    for (let deaths = 1; ; deaths++) {
      const process = await this.processFor(drivers);
      signal.throwIfAborted();
      const cancel = (): void => void process.end();
      signal.addEventListener('abort', cancel);
      try {
        return await process.run(message, () => undefined, workspace.policies.own.answer);
      } catch (error) {
        if (signal.aborted || process.isAlive || deaths >= MAX_DEATHS) throw error;
        const [cause] = messageOf(error).split('. ');
        workspace.report.notify(`${cause ?? ''}. Another runs its episode again.`);
      } finally {
        signal.removeEventListener('abort', cancel);
      }
    }
  }

  /** A process keeps every model that it has loaded, so other models get another process. */
  private async processFor(drivers: Drivers): Promise<WorkerProcess> {
    if (this.worker?.drivers === drivers && this.worker.process.isAlive) return this.worker.process;
    await this.end();
    const process = new WorkerProcess(WORKER_ENTRY, this.workspace.report.notifyOnce, this.slots);
    this.worker = { process, drivers };
    return process;
  }
}

function jobOf({ episode, drivers }: Task): Omit<CutJob, 'kind'> {
  return { episode, policy: drivers.policy.name, continuation: drivers.continuation.name };
}
