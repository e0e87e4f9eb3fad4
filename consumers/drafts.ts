import { removeDrafts } from '../src/base/files.ts';
import { FileLog } from '../src/log/file-log.ts';
import { isBucketAddress } from '../src/storage/address.ts';
import { within } from '../src/storage/storage.ts';
import type { Feed } from './projection.ts';

/** A younger draft may be a write in progress. */
const ABANDONED_AFTER_MS = 3600 * 1000;

/** Deletes what crashes have left of a dataset's writes on a disk. A put to a bucket leaves nothing. */
export async function removeAbandonedDrafts({ store, dataset }: Feed): Promise<void> {
  if (isBucketAddress(store.root)) return;
  const topic = within(FileLog.inside(store).folder, dataset.name);
  for (const folder of [dataset.folder, topic, store.blobs])
    await removeDrafts(folder, Date.now() - ABANDONED_AFTER_MS);
}
