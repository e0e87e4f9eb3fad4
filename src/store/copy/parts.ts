import { type DatasetVersion, tablesOf } from '../dataset.ts';
import type { DataFile } from '../delta-actions.ts';
import { type DeltaTable, withFiles } from '../delta-table.ts';

/** A part is on this machine whole. A larger file is a part by itself. */
const PART = { bytes: 64 * 2 ** 20, files: 64 };

/** A version with only some files of one table. */
export function partOf(
  version: DatasetVersion,
  delta: DeltaTable,
  files: readonly DataFile[],
): DatasetVersion {
  const [primary = version.primary, ...others] = tablesOf(version).map((table) =>
    withFiles(table, table.delta === delta ? files : []),
  );
  return { ...version, primary, others };
}

/** Groups files so that a bucket's dataset can be worked through with little local room. */
export function inParts(files: readonly DataFile[]): DataFile[][] {
  const parts: DataFile[][] = [];
  let room = 0;
  for (const file of files) {
    if (file.size > room || parts.at(-1)?.length === PART.files) {
      parts.push([]);
      room = PART.bytes;
    }
    parts.at(-1)?.push(file);
    room -= file.size;
  }
  return parts;
}
