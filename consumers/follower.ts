import { randomUUID } from 'node:crypto';
import { pause } from '../src/base/pacing.ts';
import { replacedTopic } from '../src/log/event-log.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { closeIdleDatabases } from '../src/store/duckdb.ts';
import { REPORT_INTERVAL_MS } from '../src/store/progress.ts';
import { recordsAfter } from './materializer.ts';
import { type NextAction, type Pass, ROWS_PER_VERSION, runPipeline } from './pipeline.ts';
import type { Feed } from './projection.ts';
import { DEFAULT_RETAIN_HOURS, Upkeep } from './upkeep.ts';

/** A bucket charges for each request. */
const IDLE_INTERVAL_MS = 5000;

export interface FollowProgress {
  /** The dataset's latest, whoever made it. */
  readonly version: DatasetVersion;
  /** Records of the log that neither a version nor this follower has seen. */
  readonly lag: number;
  /** Rows that this follower has ready for its next version. */
  readonly waitingRows: number;
}

export interface FollowOptions {
  /** Ends the following, after a last version of what has been read. */
  readonly signal: AbortSignal;
  /** The least time between two versions that are not full. */
  readonly intervalMs: number;
  /** For how long a version without a tag is kept after it was the latest. */
  readonly retainHours?: number;
  /** Followers of one group divide the partitions. Without one, this follower reads them all. */
  readonly group?: string;
  /** Called about once a second. If it throws, the following ends at once with that error. */
  onProgress(progress: FollowProgress): void | Promise<void>;
}

async function topicAppears({ log, dataset }: Feed, options: FollowOptions): Promise<boolean> {
  const { signal } = options;
  while (!signal.aborted) {
    if (await log.describe(dataset.name)) return true;
    const version = await dataset.at();
    if (version.position) throw replacedTopic(dataset.name);
    await options.onProgress({ version, lag: 0, waitingRows: 0 });
    await pause(REPORT_INTERVAL_MS, signal);
  }
  return false;
}

/** Looks up the latest version and the lag. While this follower is idle, it does so less often. */
function progressOf({ log, dataset }: Feed): (pass: Pass) => Promise<FollowProgress> {
  let last: { state: string; time: number; progress: FollowProgress } | undefined;
  return async ({ reading, writer }) => {
    const waitingRows = reading.waiting.rows;
    const state = JSON.stringify([writer.version.version, waitingRows, [...reading.next]]);
    if (state === last?.state && performance.now() - last.time < IDLE_INTERVAL_MS)
      return last.progress;
    const version = await dataset.at();
    const extents = await log.extents(dataset.name);
    const lag = recordsAfter(extents, version.position?.seen, reading.next);
    last = { state, time: performance.now(), progress: { version, lag, waitingRows } };
    return last.progress;
  };
}

/** Grows a dataset as its events come, and keeps it up, until the signal. Returns the latest version. */
export async function follow(feed: Feed, options: FollowOptions): Promise<DatasetVersion> {
  const { log, dataset } = feed;
  const { signal, intervalMs, group = randomUUID(), retainHours = DEFAULT_RETAIN_HOURS } = options;
  if (!(await topicAppears(feed, options))) return dataset.at();
  const cancellation = new AbortController();
  let reportedAt = -Infinity;
  let committedAt = performance.now();

  const currentProgress = progressOf(feed);
  const upkeep = new Upkeep(feed, { retainHours });
  const ending = new AbortController();
  let keptUp: FollowProgress | undefined;
  let keeping: Promise<void> | undefined;

  /** Beside the reading, so that a long merge holds up no new version. */
  const keepUp = (progress: FollowProgress): void => {
    if (keeping || progress === keptUp) return;
    keptUp = progress;
    keeping = upkeep
      .run(ending.signal)
      .catch((error: unknown) => cancellation.abort(error))
      .finally(() => (keeping = undefined));
  };

  const afterBatch = async (pass: Pass): Promise<NextAction> => {
    const { reading } = pass;
    cancellation.signal.throwIfAborted();
    if (performance.now() - reportedAt >= REPORT_INTERVAL_MS) {
      const progress = await currentProgress(pass);
      keepUp(progress);
      try {
        await options.onProgress(progress);
      } catch (error) {
        cancellation.abort(error);
        throw error;
      }
      reportedAt = performance.now();
    }
    if (signal.aborted) return 'stop';
    if (reading.waiting.units.length === 0 || performance.now() - committedAt < intervalMs)
      return 'continue';
    committedAt = performance.now();
    return 'commit';
  };

  const follower = await log.follow(dataset.name, group);
  try {
    while (!signal.aborted) {
      await runPipeline(feed, {
        read: (start) => follower.read(start),
        rowsPerVersion: ROWS_PER_VERSION,
        afterBatch,
        cancelled: cancellation.signal,
      });
    }
  } finally {
    ending.abort();
    await keeping;
    closeIdleDatabases();
    await follower.close();
  }
  return dataset.at();
}
