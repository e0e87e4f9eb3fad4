import { EVENT_VERSION } from '../schemas/envelope.ts';
import { type JobFailed, type JobHeader, jobHeader } from '../schemas/jobs.ts';
import { GreenforkError, messageOf } from '../src/base/errors.ts';
import { WorkerProcess } from '../src/base/process-pool.ts';
import { readJson } from '../src/base/text.ts';
import { appendEvents, type EventLog, hasId, type LogRecord } from '../src/log/event-log.ts';
import { type JobHandler, MAX_TRIES } from '../src/log/kafka/job-taker.ts';
import type { History } from '../src/log/kafka/work-queue.ts';
import { jobIdOf } from './job-publisher.ts';
import { unlessHung } from './job-watch.ts';

export interface SlotOptions {
  readonly log: EventLog;
  /** A module that calls `serveJobs`, and what to send it for the text of a job. */
  readonly entry: string;
  readonly orderFor: (job: string) => Promise<object>;
  /** What the limits on a job that makes no progress are reckoned from. */
  readonly stallSeconds: number;
  readonly notify: (message: string) => void;
}

/** Runs the queue's jobs in a child process, so that one that crashes or hangs harms no other. */
export class EpisodeSlot implements JobHandler {
  /** It keeps its scenario and models loaded, so each publication gets a new one. */
  private child: { readonly publication: string; readonly process: WorkerProcess } | undefined;
  private isClosed = false;

  constructor(private readonly options: SlotOptions) {}

  async run(record: LogRecord, tries: number): Promise<string | undefined> {
    const job = await this.liveJob(record);
    if (job === undefined || this.isClosed) return undefined;
    this.report(job, `started (try ${tries} of ${MAX_TRIES})`);
    try {
      await this.runInChild(job, await this.options.orderFor(record.value.toString()));
    } catch (error) {
      void this.child?.process.end();
      this.report(job, `failed: ${messageOf(error)}`);
      return messageOf(error);
    }
    this.report(job, 'done');
    return undefined;
  }

  async giveUp(record: LogRecord, { tries, reason }: Required<History>): Promise<void> {
    const job = await this.liveJob(record);
    if (job === undefined) return;
    const event: JobFailed = {
      type: 'job-failed',
      schema_version: EVENT_VERSION,
      id: jobIdOf(job),
      key: job.episode_id,
      reason,
      tries,
    };
    await appendEvents(this.options.log, job.dataset, [event]);
    this.report(job, `given up after ${tries} tries`);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.child?.process.end();
  }

  /** The slot may have been closed while a SUMO was being installed for the job. */
  private async runInChild(job: JobHeader, order: object): Promise<void> {
    if (this.isClosed) return;
    const worker = this.processFor(job);
    const running = worker.run(order, () => undefined);
    await unlessHung(worker, running, this.options.stallSeconds);
  }

  private processFor({ publication }: JobHeader): WorkerProcess {
    if (this.child?.publication !== publication || !this.child.process.isAlive) {
      void this.child?.process.end();
      this.child = {
        publication,
        process: new WorkerProcess(this.options.entry, this.options.notify),
      };
    }
    return this.child.process;
  }

  /** A record with no topic to answer in can only be dropped, with a warning. */
  private async liveJob({ value, partition, offset }: LogRecord): Promise<JobHeader | undefined> {
    const job = readJson(value.toString(), jobHeader);
    let fault = 'It is not a job.';
    try {
      if (job && hasId(await this.options.log.describe(job.dataset), job.topic_id)) return job;
      if (job) fault = `The topic of ${job.dataset} has been deleted since.`;
    } catch (error) {
      if (!(error instanceof GreenforkError) || error.code === 'log-unreachable') throw error;
      fault = error.message;
    }
    this.options.notify(`Dropped offset ${offset} of partition ${partition} of the jobs. ${fault}`);
    return undefined;
  }

  private report({ dataset, episode_id }: JobHeader, news: string): void {
    if (!this.isClosed) this.options.notify(`${dataset} ${episode_id} ${news}`);
  }
}
