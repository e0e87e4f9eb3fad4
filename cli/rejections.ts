import { rejectedTable } from '../schemas/rejected.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { rowsIn } from '../src/store/delta-actions.ts';
import { notify } from './progress.ts';

function rejectedIn({ others }: DatasetVersion): number {
  return rowsIn(others.find(({ delta }) => delta.table === rejectedTable)?.snapshot.files ?? []);
}

/** Tells of the events that were rejected between two versions, if any were. */
export function rejectionNotice(before: DatasetVersion, after: DatasetVersion): void {
  const count = rejectedIn(after) - rejectedIn(before);
  if (count <= 0) return;
  notify(
    `${count} ${count === 1 ? 'event was' : 'events were'} rejected. See why: greenfork sql "FROM rejected" --dataset ${after.name}`,
  );
}
