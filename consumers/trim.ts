import { GreenforkError } from '../src/base/errors.ts';
import { FileLog } from '../src/log/file-log.ts';
import { checkFilesOf, type DatasetVersion } from '../src/store/dataset.ts';
import { checkBlobs } from '../src/store/validation.ts';
import { checkLog } from './log-check.ts';
import type { Feed } from './projection.ts';

/** Deletes the part of a file log that the latest version holds, unless it is a dry run. */
export async function trimLog(
  feed: Feed,
  dryRun: boolean,
): Promise<{ version: DatasetVersion; bytes: number }> {
  const { log, store, dataset } = feed;
  if (!(log instanceof FileLog)) {
    const message =
      "Only the file log is trimmed here, because other stores may read a Kafka topic too. Set the topic's retention instead.";
    throw new GreenforkError('bad-option', message);
  }
  const version = await dataset.at();
  const { position } = version;
  if (!position) return { version, bytes: 0 };
  await checkLog(feed, position);
  if (!dryRun) {
    // From here on, this version is the only copy of those rows.
    await checkFilesOf(version, 'every byte');
    await checkBlobs(store, version);
    await dataset.primary.log.sync();
  }
  return { version, bytes: await log.trim(dataset.name, position.offsets, dryRun) };
}
