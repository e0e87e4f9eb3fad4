import { rejectedTable } from '../schemas/rejected.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { type DatasetVersion, rowsOfTable } from '../src/store/dataset.ts';
import { notify } from './progress.ts';

/** Tells of the events that were rejected between two versions, if any were. */
export function rejectionNotice(before: DatasetVersion, after: DatasetVersion): void {
  const count = rowsOfTable(after, rejectedTable) - rowsOfTable(before, rejectedTable);
  if (count <= 0) return;
  notify(
    `${count} ${count === 1 ? 'event was' : 'events were'} rejected. See why: greenfork sql "FROM rejected" --dataset ${after.name}`,
  );
}

/** For episodes that ran to their end, and are not in the dataset. */
export function episodesLost(): GreenforkError {
  return new GreenforkError(
    'system',
    'Some episodes were rejected (see the table rejected), or expired after a pause of over an hour. Run the same command again.',
  );
}
