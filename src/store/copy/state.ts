import { type Storage, within } from '../../storage/storage.ts';
import { UnusableVersion } from '../damage.ts';
import type { TableVersion } from '../delta-table.ts';

/** What is needed of a dataset and of a version, since opening one asks here. */
interface Dataset {
  readonly storage: Storage;
  readonly folder: string;
}
interface DatasetVersion {
  readonly dataset: Dataset;
  readonly primary: TableVersion;
}

/** The `txn` that has the version in which the last copy into a dataset ends. */
export const COPY_KEY = 'greenfork/copy';

const COPY_FORMAT = 1;

const markerOf = ({ folder }: Dataset): string => within(folder, '_copy.json');

/** It is a file of its own, so that a rebuild knows even where no commit can be read. */
export async function markAsCopy(dataset: Dataset): Promise<void> {
  await dataset.storage.create(markerOf(dataset), JSON.stringify({ format: COPY_FORMAT }));
}

/** Whether a dataset has rows that its own log never had. */
export async function isCopy(dataset: Dataset): Promise<boolean> {
  return (await dataset.storage.stat(markerOf(dataset))) !== undefined;
}

/**
 * The version that an interrupted copy was to end in. A copy's last step makes that version the first
 * of the table's log, and nothing is committed after it until then.
 */
export async function unfinishedCopy({ primary }: DatasetVersion): Promise<number | undefined> {
  const { version, transactions } = primary.snapshot;
  const end = transactions.get(COPY_KEY) ?? -1;
  return version <= end && (await primary.delta.log.first()) < end ? end : undefined;
}

export async function checkNotHalfCopied(version: DatasetVersion): Promise<void> {
  if ((await unfinishedCopy(version)) === undefined) return;
  const message = `The copy into ${version.dataset.folder} is not finished. Run the same \`greenfork dataset copy\` again, which goes on where it stopped.`;
  throw new UnusableVersion('empty-dataset', message);
}
