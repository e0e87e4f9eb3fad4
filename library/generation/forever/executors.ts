/** Where the episodes of an endless run go: to this machine's workers, or to Kafka's. */
import { Mutex } from 'es-toolkit';
import type { Feed } from '../../../consumers/projection.ts';
import { sendBlobs } from '../../../producers/job-blobs.ts';
import { Publication, queuedJobs } from '../../../producers/job-publisher.ts';
import { scenarioFiles } from '../../../producers/signal-jobs.ts';
import { failedJobsTable } from '../../../schemas/jobs.ts';
import { episodesTable } from '../../../schemas/signals.ts';
import { GreenforkError } from '../../../src/base/errors.ts';
import { pause } from '../../../src/base/pacing.ts';
import type { KafkaLog } from '../../../src/log/kafka/kafka-log.ts';
import { rowsOfTable } from '../../../src/store/dataset.ts';
import type { Reporter } from '../../reporter.ts';
import { NO_WORKER } from '../distribution.ts';
import { newFiles } from '../episodes.ts';
import type { EpisodeCounts } from '../plan.ts';
import type { Drivers } from './drivers.ts';
import type { Slot } from './slot.ts';
import type { Task } from './supply.ts';

export interface Executor {
  /** What it has done so far. */
  readonly counts: EpisodeCounts;
  /** The rows of the episodes that it knows to be finished. */
  readonly rows: number;
  /** Waits until it can take another episode, or for the signal. Then `take` must follow. */
  room(signal: AbortSignal): Promise<void>;
  take(task: Task, slot: Slot): Promise<void>;
}

export class LocalExecutor implements Executor {
  readonly counts = { episodesRun: 0, failures: 0, faults: 0 };
  rows = 0;
  /** By a task's world or drivers, the sending of their files. Districts and old models drop out. */
  private readonly sent = new WeakMap<object, Promise<unknown>>();

  constructor(private readonly feed: Feed) {}

  room(): Promise<void> {
    return Promise.resolve();
  }

  async take(task: Task, slot: Slot): Promise<void> {
    const { feed } = this;
    const { episode, drivers } = task;
    const policies = [drivers.policy, drivers.continuation];
    await this.sendOnce(episode.world, async () =>
      // Hardly two districts are alike, so asking the dataset would be in vain.
      episode.settings.city
        ? scenarioFiles([episode])
        : newFiles({ feed, policies: [] }, [episode]),
    );
    await this.sendOnce(drivers, () => newFiles({ feed, policies }, []));
    const { rows, failures, faults } = await slot.generate(task, feed.dataset.name);
    this.rows += rows;
    this.counts.episodesRun += 1;
    this.counts.failures += failures;
    this.counts.faults += faults;
  }

  private sendOnce(owner: object, files: () => Promise<Uint8Array[]>): Promise<unknown> {
    const { log, dataset } = this.feed;
    const sending =
      this.sent.get(owner) ?? files().then((blobs) => sendBlobs(log, dataset.name, blobs));
    this.sent.set(owner, sending);
    return sending;
  }
}

/** A job is tied to its partition, so with fewer than this for each worker, some would stand idle. */
const JOBS_PER_WORKER = 4;
const QUEUE_POLL_MS = 500;

/** A publication remembers where its files lie, so it is not kept for ever. */
const PUBLICATION_MS = 3600 * 1000;

/** So many jobs given up, with no episode between them, have a cause that more jobs will not mend. */
const MAX_FAILED_JOBS = 8;

export class QueueExecutor implements Executor {
  readonly counts = { published: 0 };
  readonly rows = 0;
  private readonly turns = new Mutex();
  private free = 0;
  private hadWorkers = true;
  private current: { publication: Publication; drivers: Drivers; endsAt: number } | undefined;
  private lastSuccess: { episodes: number; failed: number } | undefined;

  constructor(
    private readonly feed: Feed,
    private readonly log: KafkaLog,
    private readonly report: Reporter,
  ) {}

  async room(signal: AbortSignal): Promise<void> {
    await this.turns.acquire();
    try {
      while (this.free <= 0 && !signal.aborted) {
        await this.checkFailures();
        this.free = await this.freePlaces();
        if (this.free <= 0) await pause(QUEUE_POLL_MS, signal);
      }
      this.free -= 1;
    } finally {
      this.turns.release();
    }
  }

  async take({ episode, drivers }: Task): Promise<void> {
    if (this.current?.drivers !== drivers || performance.now() > this.current.endsAt) {
      const files = [...drivers.policy.blobs(), ...drivers.continuation.blobs()];
      const publication = new Publication(this.log, this.feed.dataset.name, files);
      this.current = { publication, drivers, endsAt: performance.now() + PUBLICATION_MS };
    }
    await this.current.publication.publish([episode]);
    this.counts.published += 1;
  }

  private async freePlaces(): Promise<number> {
    const workers = await this.log.jobs.slots();
    if (workers === 0 && this.hadWorkers) this.report.notify(NO_WORKER);
    this.hadWorkers = workers > 0;
    const queued = await queuedJobs(this.log, this.feed.dataset.name);
    return JOBS_PER_WORKER * Math.max(1, workers) - queued.size;
  }

  private async checkFailures(): Promise<void> {
    const version = await this.feed.dataset.at();
    const episodes = rowsOfTable(version, episodesTable);
    const failed = rowsOfTable(version, failedJobsTable);
    if (this.lastSuccess?.episodes !== episodes) this.lastSuccess = { episodes, failed };
    const inARow = failed - this.lastSuccess.failed;
    if (inARow < MAX_FAILED_JOBS) return;
    const message = `Workers gave up ${inARow} episodes in a row. See why: greenfork sql "FROM failed_jobs" --dataset ${version.name}`;
    throw new GreenforkError('simulation', message);
  }
}
