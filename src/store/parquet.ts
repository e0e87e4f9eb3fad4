import { randomUUID } from 'node:crypto';
import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deltaFields, type Table } from '../../schemas/columns.ts';
import { GreenforkError, messageOf } from '../base/errors.ts';
import { makeFolder, sync } from '../base/files.ts';
import { removeFolder, scratchFolder } from '../base/scratch.ts';
import type { DataFile } from './delta-actions.ts';
import { columnTypes, identifier, literal, openDatabase, pathPattern } from './duckdb.ts';

/** Small groups keep the memory of a reader of these wide, nested rows low. */
const ROWS_PER_GROUP = 8192;

/** Writes rows as a new, durable Parquet file in `folder`, with each column of its declared type. */
export async function writeDataFile(
  folder: string,
  table: Table,
  rows: readonly object[],
): Promise<DataFile> {
  const name = `part-${randomUUID()}.parquet`;
  const path = join(folder, name);
  await makeFolder(folder);
  const database = await openDatabase();
  const staging = scratchFolder();
  try {
    const lines = join(staging, 'rows.jsonl');
    await writeFile(lines, rows.map((row) => JSON.stringify(row)).join('\n'));
    const copy = `
      COPY (
        FROM read_json(${literal(pathPattern(lines))}, format = 'newline_delimited',
                       columns = ${columnTypes(deltaFields(table))}, hive_partitioning = false)
        ORDER BY ${table.key.map(identifier).join(', ')}
      ) TO ${literal(path)} (FORMAT parquet, COMPRESSION snappy, ROW_GROUP_SIZE ${ROWS_PER_GROUP})`;
    await database.connection.run(copy).catch((error: unknown) => {
      const message = `Could not write ${path}: ${messageOf(error)}\nThe events are safe in the log. Run the same command again.`;
      throw new GreenforkError('system', message);
    });
  } finally {
    database.close();
    removeFolder(staging);
  }
  await sync(path);
  await sync(folder);
  const { size, mtimeMs } = await stat(path);
  return {
    path: name,
    partitionValues: {},
    size,
    modificationTime: Math.round(mtimeMs),
    dataChange: true,
    stats: JSON.stringify({ numRecords: rows.length }),
  };
}
