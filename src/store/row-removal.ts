import { chunk } from 'es-toolkit';
import { at } from '../base/collections.ts';
import { copyDataFile } from './data-files.ts';
import { type DataFile, rowsIn } from './delta-actions.ts';
import { type TableVersion, withFiles } from './delta-table.ts';
import { query } from './query.ts';

const FILES_PER_QUERY = 200;

/** By file, how many of its rows meet a SQL condition, where any do. Only that condition's columns are read. */
export async function rowsByFile(
  table: TableVersion,
  where: string,
): Promise<Map<DataFile, number>> {
  const counts = new Map<DataFile, number>();
  for (const files of chunk(table.snapshot.files, FILES_PER_QUERY)) {
    const tables = Object.fromEntries(
      files.map((file, place) => [`file_${place}`, withFiles(table, [file])]),
    );
    const all = files.map((_, place) => `SELECT ${place} AS place, * FROM file_${place}`);
    const sql = `SELECT place, count(*) AS count FROM (${all.join(' UNION ALL BY NAME ')})
      WHERE ${where} GROUP BY place ORDER BY place`;
    for (const { place, count } of (await query({ tables }, sql)).rows)
      counts.set(at(files, Number(place)), Number(count));
  }
  return counts;
}

/** Writes anew, without them, the files that have rows which meet a condition. Nothing is committed. */
export async function removeRows(
  table: TableVersion,
  where: string,
): Promise<{ removed: DataFile[]; added: DataFile[] }> {
  const counts = await rowsByFile(table, where);
  const added: DataFile[] = [];
  for (const [file, count] of counts) {
    const left = rowsIn([file]) - count;
    if (left > 0) added.push(await copyDataFile(withFiles(table, [file]), `NOT (${where})`, left));
  }
  return { removed: [...counts.keys()], added };
}
