import { sortBy } from 'es-toolkit';
import { contentId } from '../base/hash.ts';
import type { DatasetVersion } from './dataset.ts';
import { type DataFile, rowsIn } from './delta-actions.ts';
import { withFiles } from './delta-table.ts';

/** The first of some files, as few as hold `rows` rows. */
function firstHolding(files: readonly DataFile[], rows: number): DataFile[] {
  const taken: DataFile[] = [];
  let left = rows;
  for (const file of files) {
    if (left <= 0) break;
    taken.push(file);
    left -= rowsIn([file]);
  }
  return taken;
}

/**
 * A version with only the files that it takes to hold `rows` rows, so that queries cost the same however it has grown.
 * Half come from the newest files. The others come from older ones, which are drawn anew for each version.
 */
export function windowOf(version: DatasetVersion, rows: number): DatasetVersion {
  if (version.rows <= rows) return version;
  const newestFirst = version.primary.snapshot.files.toReversed();
  const recent = firstHolding(newestFirst, rows / 2);
  const draws = newestFirst
    .slice(recent.length)
    .map((file) => ({ file, draw: contentId([version.version, file.path]) }));
  const older = sortBy(draws, ['draw']).map(({ file }) => file);
  const files = [...recent, ...firstHolding(older, rows / 2)];
  return { ...version, rows: rowsIn(files), primary: withFiles(version.primary, files) };
}

const DRAWS = 1_000_000;

/** A SQL condition that a share of the rows meet: other ones for each `salt`, and always the same. */
export function drawnSql(share: number, salt: number): string {
  return `md5_number_lower('${salt}:' || id) % ${DRAWS} < ${Math.ceil(share * DRAWS)}`;
}
