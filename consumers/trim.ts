import { refuse } from '../src/base/errors.ts';
import { FileLog } from '../src/log/file-log.ts';
import { checkFilesOf, type DatasetVersion } from '../src/store/dataset.ts';
import { despiteRaces } from '../src/store/races.ts';
import { checkBlobs } from '../src/store/validation.ts';
import { checkLog } from './log-check.ts';
import type { Feed } from './projection.ts';

/** Fails unless a version can be the only copy of its rows. */
export async function secure(
  { store, dataset }: Feed,
  version: DatasetVersion,
  signal?: AbortSignal,
): Promise<void> {
  await checkFilesOf(version, 'every byte', signal);
  await checkBlobs(store, version, signal);
  await dataset.primary.log.sync();
}

/** Deletes the part of a file log that the latest version holds, unless it is a dry run. */
export async function trimLog(
  feed: Feed,
  dryRun: boolean,
): Promise<{ version: DatasetVersion; bytes: number }> {
  const { log, dataset } = feed;
  if (!(log instanceof FileLog))
    refuse(
      "Only the file log is trimmed here, because other stores may read a Kafka topic too. Set the topic's retention instead.",
    );
  return despiteRaces(dataset, async () => {
    const version = await dataset.at();
    const { position } = version;
    if (!position) return { version, bytes: 0 };
    await checkLog(feed, position);
    if (!dryRun) await secure(feed, version);
    return { version, bytes: await log.trim(dataset.name, position.offsets, dryRun) };
  });
}
