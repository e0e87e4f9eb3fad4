import { withScratch } from '../src/base/scratch.ts';
import type { Feed } from './projection.ts';
import { rejectionOf } from './reading.ts';
import { VersionWriter } from './version-writer.ts';

/** Moves a dataset past the records that its log has lost, and notes each gap in the table `rejected`. */
export async function skipExpired(feed: Feed): Promise<void> {
  for (let isDone = false; !isDone;) {
    const writer = await VersionWriter.open(feed);
    const { logId, offsets, seen } = writer.start;
    const gaps = (await feed.log.extents(feed.dataset.name))
      .map(({ first }, partition) => ({ partition, offset: offsets.get(partition) ?? 0, first }))
      .filter(({ offset, first }) => offset < first);
    if (gaps.length === 0) return;
    const blank = { time: new Date().toISOString(), key: '', bytes: 0, excerpt: '' };
    const units = gaps.map(({ partition, offset, first }) =>
      rejectionOf(
        { partition, offset, ...blank },
        `The records up to offset ${first - 1} had expired, and were skipped on request.`,
      ),
    );
    const position = {
      logId,
      offsets: new Map(gaps.map(({ partition, first }) => [partition, first])),
      seen: new Map(
        gaps.map(({ partition, first }) => [partition, Math.max(first, seen.get(partition) ?? 0)]),
      ),
    };
    isDone = await withScratch(async (folder) =>
      writer.write(await writer.stage({ units, position }, folder, Promise.resolve())),
    );
  }
}
