import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../base/errors.ts';
import type { LogRecord } from '../event-log.ts';
import { HandOver, historyOf } from './hand-over.ts';
import type { GroupMember } from './member.ts';
import type { Backlog, History, WorkQueue } from './work-queue.ts';

export const MAX_TRIES = 3;
const POLL_MS = 500;

/** How often a member that runs a job looks for idle members to give its waiting jobs to. */
const HAND_OVER_MS = 2000;

/** An offset's metadata may have 4096 bytes, and JSON can spend six on a character. */
const MAX_REASON_LENGTH = 600;

const VANISHED = 'Its worker was killed, or lost touch with the broker.';

export interface JobHandler {
  /** Makes try number `tries`. Resolves to the reason why it failed, if it did. */
  run(job: LogRecord, tries: number): Promise<string | undefined>;
  giveUp(job: LogRecord, history: Required<History>): Promise<void>;
}

/** The result of `work`, or nothing as soon as the signal comes. */
async function unlessStopped<T>(signal: AbortSignal, work: Promise<T>): Promise<T | undefined> {
  let stop = (): void => undefined;
  const stopped = new Promise<undefined>((resolve) => (stop = () => resolve(undefined)));
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  return Promise.race([stopped, work]).finally(() => signal.removeEventListener('abort', stop));
}

/** One member of the workers' group. It runs one job at a time, the oldest of its partitions first. */
class JobTaker {
  private hasWarned = false;

  constructor(
    private readonly queue: WorkQueue,
    private readonly member: GroupMember,
    private readonly handler: JobHandler,
    private readonly signal: AbortSignal,
  ) {}

  async step(): Promise<void> {
    const { queue, member, signal } = this;
    const backlog = await unlessStopped(signal, this.claimBacklog());
    if (backlog === undefined) return;
    const found = await queue.first(backlog);
    if (found?.job) await this.attempt(found.job, historyOf(found.job, backlog), found.after);
    else if (found) await queue.finish(member, backlog.partition, found.after);
    member.activePartition = undefined;
  }

  private async claimBacklog(): Promise<Backlog | undefined> {
    const assignment = await this.member.assignment();
    const [oldest] = (await this.queue.backlogs())
      .filter(({ partition }) => assignment.includes(partition))
      .sort((a, b) => a.next - b.next || a.partition - b.partition);
    if (oldest && this.member.isCurrent(assignment)) {
      this.member.activePartition = oldest.partition;
      return oldest;
    }
    await this.queue.client.pause(POLL_MS);
    return undefined;
  }

  /** `after` is where the job's partition goes on. */
  private async attempt(job: LogRecord, earlier: History, after: number): Promise<void> {
    const { queue, member, handler, signal } = this;
    if (earlier.tries >= MAX_TRIES) {
      await handler.giveUp(job, { tries: earlier.tries, reason: earlier.reason ?? VANISHED });
      await queue.finish(member, job.partition, after);
      return;
    }
    // The try is counted first, in case the job kills this process.
    const tries = earlier.tries + 1;
    if (signal.aborted || !(await queue.note(member, job, { tries }, after))) return;
    const running = handler.run(job, tries).then(async (reason) => {
      // The signal that stops this worker may have ended the job's process a moment earlier.
      if (reason !== undefined) await queue.client.pause(POLL_MS);
      return { reason: reason?.slice(0, MAX_REASON_LENGTH) };
    });
    const handOver = new HandOver(queue, member, job, tries, after);
    const outcome = await this.whileHandingOver(unlessStopped(signal, running), handOver);
    const { resume } = handOver;
    if (outcome === undefined) await queue.note(member, job, earlier, resume);
    else if (outcome.reason === undefined) await queue.finish(member, job.partition, resume);
    else await queue.note(member, job, { tries, reason: outcome.reason }, resume);
  }

  /** The result of `work`, once no hand-over is under way, since both commit to the same partition. */
  private async whileHandingOver<T>(work: Promise<T>, handOver: HandOver): Promise<T> {
    const ended = new AbortController();
    const end = (): void => ended.abort();
    work.then(end, end);
    const { signal } = ended;
    while (await sleep(HAND_OVER_MS, true, { signal }).catch(() => false))
      await handOver.toIdleMembers().catch((error: unknown) => this.warnOnce(error));
    return work;
  }

  /** A worker's account may be allowed to read jobs only. Its jobs then wait their turn. */
  private warnOnce(error: unknown): void {
    if (this.hasWarned || this.signal.aborted) return;
    this.hasWarned = true;
    const message = `Waiting jobs could not be given to idle workers. ${messageOf(error)}`;
    this.queue.client.cluster.warn(message);
  }
}

/**
 * Takes jobs until the signal, which hands a running job back without the cost of a try. That takes
 * a request, so await this before closing the log.
 */
export async function takeJobs(
  queue: WorkQueue,
  handler: JobHandler,
  signal: AbortSignal,
): Promise<void> {
  const member = await queue.join();
  const stop = AbortSignal.any([signal, queue.client.closed]);
  const taker = new JobTaker(queue, member, handler, stop);
  try {
    while (!stop.aborted) await taker.step();
    if (!signal.aborted) stop.throwIfAborted();
  } finally {
    await member.close();
  }
}
