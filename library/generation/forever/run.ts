import { setMaxListeners } from 'node:events';
import { uniqBy } from 'es-toolkit';
import { follow } from '../../../consumers/follower.ts';
import { materialize } from '../../../consumers/materializer.ts';
import type { Feed } from '../../../consumers/projection.ts';
import { begunEpisodes, claimSeries } from '../../../producers/episode-series.ts';
import { paced, pause } from '../../../src/base/pacing.ts';
import type { World } from '../../../src/signals/episode/world.ts';
import type { DatasetVersion } from '../../../src/store/dataset.ts';
import { catchUp, reportRejections } from '../../materialization/catch-up.ts';
import { followerGroup } from '../../materialization/following.ts';
import type { Workspace } from '../../workspace.ts';
import type { AddedEpisodes } from '../plan.ts';
import {
  type Budget,
  type Limit,
  limitNotice,
  limitReached,
  sharesSpent,
  type Spent,
} from './budget.ts';
import { WorkerPool } from './worker-pool.ts';
import type { Drivers } from './drivers.ts';
import { LocalExecutor, type Executor, QueueExecutor } from './executors.ts';
import { EpisodeSupply, type SupplyRequest } from './supply.ts';

const VERSION_INTERVAL_MS = 5000;
const WATCH_INTERVAL_MS = 250;
const DISK_INTERVAL_MS = 1000;

interface EndlessPlan {
  readonly feed: Feed;
  readonly worlds: readonly World[];
  readonly currentDrivers: () => Promise<Drivers>;
}

interface ForeverOptions extends SupplyRequest, Budget {
  readonly workers: number;
  readonly retainHours: number;
  readonly distribute: boolean;
  readonly noMaterialize: boolean;
}

/** Why the work was ended on purpose. Any other reason of its signal is a failure. */
const ON_PURPOSE = new Error('The run has come to its end.');

/** One call of `generate --forever`, from its first episode on. */
class EndlessRun {
  private readonly startedAt = performance.now();
  private readonly measureDisk: () => Promise<number>;
  private bytes = 0;
  /** The dataset's rows with those on their way to it, as far as they are known. */
  private rows: number;

  constructor(
    private readonly workspace: Workspace,
    private readonly feed: Feed,
    private readonly options: ForeverOptions,
    private readonly executor: Executor,
    public version: DatasetVersion,
  ) {
    this.rows = version.rows;
    this.measureDisk = paced(() => workspace.store.bytesUsed(), DISK_INTERVAL_MS);
  }

  get spent(): Spent {
    const seconds = (performance.now() - this.startedAt) / 1000;
    return { rows: this.rows, bytes: this.bytes, seconds };
  }

  /** Returns the limit that was reached, or nothing after a cancel. */
  async keepGoing(pool: WorkerPool): Promise<Limit | undefined> {
    await this.lookAtDisk();
    // Rows that were counted on may turn out to be doubles, and then the work goes on.
    while (!this.workspace.report.signal.aborted) {
      const limit = limitReached(this.options, this.spent);
      if (limit) return limit;
      this.workspace.report.notifyOnce(`Adding episodes to ${this.version.name}. Ctrl-C stops.`);
      await this.runUntilLimit(pool);
      await this.takeInTheRest();
    }
    return undefined;
  }

  /** Runs the pool, the follower and the watch side by side, until one fails or a limit seems reached. */
  private async runUntilLimit(pool: WorkerPool): Promise<void> {
    const { executor, options } = this;
    const cancelled = this.workspace.report.signal;
    const halt = new AbortController();
    const enough = new AbortController();
    const closing = AbortSignal.any([halt.signal, enough.signal]);
    setMaxListeners(0, halt.signal, closing);
    const rowsBefore = this.rows - executor.rows;
    const isOver = (): boolean => {
      this.rows = Math.max(this.rows, rowsBefore + executor.rows);
      const limit = limitReached(options, this.spent);
      // Episodes under way only add to the rows that were asked for, but would overrun time and space.
      if (limit === 'rows') enough.abort();
      else if (limit) halt.abort(ON_PURPOSE);
      return closing.aborted;
    };
    const stop = (): void => halt.abort(ON_PURPOSE);
    const fail = (error: unknown): void => halt.abort(error);
    cancelled.addEventListener('abort', stop);
    await Promise.all([
      pool.work({ isOver, closing, halt }).then(stop),
      this.followLog(halt.signal).catch(fail),
      this.watch(isOver, halt.signal).catch(fail),
      this.watchDisk(halt.signal).catch(fail),
    ]);
    cancelled.removeEventListener('abort', stop);
    if (halt.signal.reason !== ON_PURPOSE) throw halt.signal.reason;
  }

  private async followLog(signal: AbortSignal): Promise<void> {
    if (this.options.noMaterialize) return;
    await follow(this.feed, {
      signal,
      intervalMs: VERSION_INTERVAL_MS,
      retainHours: this.options.retainHours,
      group: await followerGroup(this.workspace),
      onProgress: ({ version, waitingRows }) => {
        this.moveOnTo(version);
        this.rows = Math.max(this.rows, version.rows + waitingRows);
      },
    });
  }

  private async watch(isOver: () => boolean, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      isOver();
      const { episodesRun, published } = this.executor.counts;
      const episodes =
        episodesRun === undefined ? `${published ?? 0} jobs` : `${episodesRun} episodes`;
      const share = Math.max(...Object.values(sharesSpent(this.options, this.spent)));
      this.workspace.report.progress('generate', share, `${episodes}, ${this.rows} rows`);
      await pause(WATCH_INTERVAL_MS, signal);
    }
  }

  private async watchDisk(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.lookAtDisk();
      await pause(WATCH_INTERVAL_MS, signal);
    }
  }

  private async lookAtDisk(): Promise<void> {
    if (this.options.maxDisk !== undefined) this.bytes = await this.measureDisk();
  }

  /** The follower stops where it is, so episodes that were finished may still be in the log. */
  private async takeInTheRest(): Promise<void> {
    const { feed } = this;
    if (this.options.noMaterialize) return;
    const version = await materialize(feed).catch((error: unknown) => {
      // Soon after a cancel, Kafka is closed. What it holds is safe there.
      if (this.workspace.report.signal.aborted) return feed.dataset.at();
      throw error;
    });
    this.moveOnTo(version);
    this.rows = version.rows;
  }

  private moveOnTo(version: DatasetVersion): void {
    reportRejections(this.version, version, this.workspace.report);
    this.version = version;
  }
}

/** Adds new episodes to a dataset until a limit is reached, or the call is cancelled. */
export async function addEpisodesForever(
  workspace: Workspace,
  { feed, worlds, currentDrivers }: EndlessPlan,
  options: ForeverOptions,
): Promise<AddedEpisodes & { readonly stoppedBy: Limit | 'cancel' }> {
  const { policies, report } = workspace;
  const { distribute } = options;
  if (distribute) policies.own.checkPublishable();
  // Each worker runs the files for itself.
  await policies.own.endProcesses();

  const version = options.noMaterialize ? await feed.dataset.at() : await catchUp(feed, report);
  const seed = await claimSeries(feed.log, version, options.seed);
  const distinct = uniqBy(worlds, ({ hash }) => hash);
  const supply = new EpisodeSupply(feed, distinct, { ...options, seed }, currentDrivers);
  // Kafka hands an interrupted job to another worker, and without versions nothing shows what is finished.
  if (!distribute && !options.noMaterialize) {
    const resumed = await supply.resume(await begunEpisodes(feed.log, version));
    if (resumed > 0) report.notify(`${resumed} episodes were left unfinished, and go first.`);
  }

  const executor = distribute
    ? new QueueExecutor(feed, workspace.kafkaFor('--distribute'), report)
    : new LocalExecutor(feed);
  const simulatesHere = !distribute || options.districts === true;
  const workers = simulatesHere ? await policies.workersThatFit(options.workers) : 1;
  report.runUntilCancelled();
  const run = new EndlessRun(workspace, feed, options, executor, version);
  const limit = await run.keepGoing(new WorkerPool(workspace, supply, executor, workers));
  if (limit) report.notify(limitNotice(limit, run.spent));
  if (distribute)
    report.notify(
      'Workers still run the jobs that are queued. `greenfork materialize` adds those.',
    );
  return { version: run.version, counts: executor.counts, stoppedBy: limit ?? 'cancel' };
}
