import { rejectedTable } from '../schemas/rejected.ts';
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
