import { FileLog } from '../src/log/file-log.ts';
import { compactTiers } from '../src/store/compaction.ts';
import { checkFilesOf } from '../src/store/dataset.ts';
import { despiteVacuums } from '../src/store/overtaking.ts';
import { vacuum } from '../src/store/vacuum.ts';
import { removeAbandonedDrafts } from './drafts.ts';
import { checkLog } from './log-check.ts';
import type { Feed } from './projection.ts';

export const DEFAULT_RETAIN_HOURS = 24;

/** Expiring reads every commit that is kept, so it is done only so often in one retention. */
const EXPIRIES_PER_RETENTION = 8;

export interface UpkeepOptions {
  /** For how long a version without a tag is kept after it was the latest. */
  readonly retainHours: number;
  readonly keptCommits?: number;
}

/** Deletes the events that a version holds. A rebuild then starts from that version. */
async function trimUpTo(feed: Feed, number: number, signal: AbortSignal): Promise<void> {
  const { log, dataset } = feed;
  if (!(log instanceof FileLog)) return;
  const latest = await dataset.at();
  const { position } = await dataset.at(number);
  if (!position || position.logId !== (await checkLog(feed, latest.position))) return;
  await checkFilesOf(latest, 'quickly', signal);
  await dataset.primary.log.sync();
  // An interrupted rebuild can leave the latest version behind an earlier one.
  const offsets = [...position.offsets].map(
    ([partition, offset]) =>
      [partition, Math.min(offset, latest.position?.offsets.get(partition) ?? 0)] as const,
  );
  await log.trim(dataset.name, new Map(offsets));
}

/**
 * Keeps a growing dataset's files, commits and file log within bounds. It is safe beside any other
 * work on the dataset, and may be killed at any moment.
 */
export class Upkeep {
  private expiredAt = -Infinity;

  constructor(
    private readonly feed: Feed,
    private readonly options: UpkeepOptions = { retainHours: DEFAULT_RETAIN_HOURS },
  ) {}

  /** Does what is due, which mostly is nothing. */
  async run(signal: AbortSignal): Promise<void> {
    // Where nothing piled up, little has grown since the last time.
    if (!(await compactTiers(this.feed.dataset, signal))) return;
    const interval = this.retainMs() / EXPIRIES_PER_RETENTION;
    if (performance.now() - this.expiredAt >= interval) await this.expire(signal);
  }

  /** Deletes what neither a tag nor a version within the retention needs. */
  async expire(signal: AbortSignal): Promise<void> {
    const { feed } = this;
    await despiteVacuums(feed.dataset, async () => {
      const { oldest } = await vacuum(feed.dataset, {
        ...this.options,
        cutoff: Date.now() - this.retainMs(),
        dryRun: false,
        onProgress: () => signal.throwIfAborted(),
      });
      // The first version may be younger than the retention, and then its events stay.
      if (oldest > 0) await trimUpTo(feed, oldest, signal);
    });
    await removeAbandonedDrafts(feed);
    this.expiredAt = performance.now();
  }

  private retainMs(): number {
    return this.options.retainHours * 3600 * 1000;
  }
}
