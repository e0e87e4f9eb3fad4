import { FileLog } from '../src/log/file-log.ts';
import { compactTiers } from '../src/store/compaction.ts';
import { addedSince, type DatasetVersion } from '../src/store/dataset.ts';
import { describeCommit } from '../src/store/history.ts';
import { despiteRaces } from '../src/store/races.ts';
import { vacuum } from '../src/store/vacuum.ts';
import { removeAbandonedDrafts } from './drafts.ts';
import { checkLog } from './log-check.ts';
import type { Feed } from './projection.ts';
import { secure } from './trim.ts';

export const DEFAULT_RETAIN_HOURS = 24;

/** Expiring reads every commit that is kept, so it is done only so often in one retention. */
const EXPIRIES_PER_RETENTION = 8;

/** Without a merge there is little to expire, however short the retention is. */
const LEAST_IDLE_MS = 60_000;

export interface UpkeepOptions {
  /** For how long a version without a tag is kept after it was the latest. */
  readonly retainHours: number;
  readonly keptCommits?: number;
}

/**
 * Deletes the events that a version holds, from which a rebuild then starts. The files of `checked`,
 * an earlier one, were checked when the log was trimmed before.
 */
async function trimUpTo(
  feed: Feed,
  version: DatasetVersion,
  checked: DatasetVersion | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { log, dataset } = feed;
  const { position } = version;
  if (!(log instanceof FileLog) || !position) return;
  const latest = await dataset.at();
  if (position.logId !== (await checkLog(feed, latest.position))) return;
  // An interrupted rebuild can leave the latest version behind an earlier one.
  const offsets = new Map(
    [...position.offsets].map(([partition, offset]) => [
      partition,
      Math.min(offset, latest.position?.offsets.get(partition) ?? 0),
    ]),
  );
  if ((await log.trim(dataset.name, offsets, true)) === 0) return;
  await secure(feed, checked ? addedSince(version, checked) : version, signal);
  await log.trim(dataset.name, offsets);
}

/**
 * Keeps a growing dataset's files, commits and file log within bounds. It is safe beside any other
 * work on the dataset, and may be killed at any moment.
 */
export class Upkeep {
  private readonly startedAt = performance.now();
  private expiredAt: number | undefined;

  constructor(
    private readonly feed: Feed,
    private readonly options: UpkeepOptions = { retainHours: DEFAULT_RETAIN_HOURS },
  ) {}

  /** Does what is due, which mostly is nothing. */
  async run(signal: AbortSignal): Promise<void> {
    const hasMerged = await compactTiers(this.feed.dataset, signal);
    const interval = this.retainMs() / EXPIRIES_PER_RETENTION;
    // A process may live for less than that interval, so its first merge makes expiry due too.
    const isDue = hasMerged
      ? performance.now() - (this.expiredAt ?? -Infinity) >= interval
      : performance.now() - (this.expiredAt ?? this.startedAt) >= Math.max(interval, LEAST_IDLE_MS);
    if (isDue && (await this.hasOldCommits())) await this.expire(signal);
  }

  /** Deletes what neither a tag nor a version within the retention needs. */
  async expire(signal: AbortSignal): Promise<void> {
    const { feed } = this;
    if ((await feed.dataset.latestVersion()) < 0) return;
    await despiteRaces(feed.dataset, async () => {
      const { dataset } = feed;
      const first = await dataset.primary.log.first();
      const checked = first > 0 ? await dataset.recorded(first) : undefined;
      const { oldest } = await vacuum(dataset, {
        ...this.options,
        cutoff: Date.now() - this.retainMs(),
        dryRun: false,
        onProgress: () => signal.throwIfAborted(),
      });
      // The first version may be younger than the retention, and then its events stay.
      if (oldest > 0) await trimUpTo(feed, await dataset.at(oldest), checked, signal);
    });
    await removeAbandonedDrafts(feed);
    this.expiredAt = performance.now();
  }

  /** Without any, nothing can expire, and the commits need not be read. */
  private async hasOldCommits(): Promise<boolean> {
    const { dataset } = this.feed;
    if ((await dataset.latestVersion()) < 0) return false;
    const { time } = await despiteRaces(dataset, async () =>
      describeCommit(dataset.primary, await dataset.primary.log.first()),
    );
    return time <= Date.now() - this.retainMs();
  }

  private retainMs(): number {
    return this.options.retainHours * 3600 * 1000;
  }
}
