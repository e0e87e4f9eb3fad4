import { materialize } from '../../consumers/materializer.ts';
import type { Feed } from '../../consumers/projection.ts';
import { doublesTable } from '../../schemas/doubles.ts';
import { rejectedTable } from '../../schemas/rejected.ts';
import { counted } from '../../src/base/format.ts';
import { type DatasetVersion, rowsOfTable } from '../../src/store/dataset.ts';
import type { Reporter } from '../reporter.ts';

/** Turns all that is finished in a dataset's log into versions, as one stage of a call. */
export function catchUp(feed: Feed, report: Reporter): Promise<DatasetVersion> {
  const stage = report.stage('materialize');
  return materialize(feed, { onProgress: (share) => stage(share, feed.dataset.name) });
}

/** The rows that were found to be doubles between two versions. */
export function doublesBetween(before: DatasetVersion, after: DatasetVersion): number {
  return rowsOfTable(after, doublesTable) - rowsOfTable(before, doublesTable);
}

/** Tells of the doubles that were found between two versions, and of the events that were rejected. */
export function reportRejections(
  before: DatasetVersion,
  after: DatasetVersion,
  report: Reporter,
): void {
  const doubles = doublesBetween(before, after);
  if (doubles > 0)
    report.notify(
      `${doubles} decisions were in ${after.name} already, in the same traffic and with the same kind of label, and count once. It has gained ${Math.max(0, after.rows - before.rows)} rows.`,
    );
  const count = rowsOfTable(after, rejectedTable) - rowsOfTable(before, rejectedTable);
  if (count <= 0) return;
  report.notify(
    `${counted(count, 'event was', 'events were')} rejected. See why: greenfork sql "FROM rejected" --dataset ${after.name}`,
  );
}
