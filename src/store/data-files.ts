import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { link, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { type DeltaField, duckdbType } from '../../schemas/columns.ts';
import { GreenforkError, messageOf } from '../base/errors.ts';
import { ensureFolder, sync } from '../base/files.ts';
import { contentId, sha256OfFile } from '../base/hash.ts';
import { damaged } from './damage.ts';
import { type DataFile, rowsIn } from './delta-actions.ts';
import { fieldsOf } from './delta-schema.ts';
import type { DeltaTable, TableVersion } from './delta-table.ts';
import {
  columnTypes,
  type Database,
  identifier,
  literal,
  pathPattern,
  withDatabase,
} from './duckdb.ts';
import type { EmbeddedColumns, StagedLines } from './lines.ts';

/** Small groups keep the memory of a reader of these wide, nested rows low. */
const ROWS_PER_GROUP = 8192;

// The tags of a file's `add` action: its hash, and a name for the columns that it was written with.
const CHECKSUM = 'greenfork.sha256';
const COLUMNS = 'greenfork.columns';

const newName = (): string => `part-${randomUUID()}.parquet`;

export function isDataFileName(name: string): boolean {
  return /^part-.*\.parquet$/.test(name);
}

function fieldsIn({ delta, snapshot }: TableVersion): DeltaField[] {
  return fieldsOf(delta.table, snapshot.metaData);
}

export function readParquet(paths: readonly string[], byName = false): string {
  const list = paths.map((path) => literal(pathPattern(path))).join(', ');
  return `FROM read_parquet([${list}], union_by_name = ${String(byName)}, hive_partitioning = false)`;
}

/** A query for all of a table's rows and columns. */
export function scanOf(table: TableVersion): string {
  const { delta, snapshot } = table;
  const fields = fieldsIn(table);
  const columns = contentId(fields);
  const paths = snapshot.files.map((file) => delta.pathOf(file));
  const isCurrent = (file: DataFile): boolean => file.tags?.[COLUMNS] === columns;
  // Matching columns by name opens every file before the query starts, so it is done only if need be.
  if (paths.length > 0 && snapshot.files.every(isCurrent)) return readParquet(paths);
  const nulls = fields.map(({ name, type }) => `NULL::${duckdbType(type)} AS ${identifier(name)}`);
  const noRows = `(SELECT ${nulls.join(', ')} LIMIT 0)`;
  return paths.length === 0 ? noRows : `${noRows} UNION ALL BY NAME ${readParquet(paths, true)}`;
}

/** DuckDB could not read some lines of JSON as rows. */
export class UnreadableLines extends GreenforkError {}

async function writeFrom(
  table: TableVersion,
  rows: number,
  query: string,
  signal?: AbortSignal,
): Promise<DataFile> {
  const { folder } = table.delta;
  const name = newName();
  const path = join(folder, name);
  await ensureFolder(folder);
  const copy = async (database: Database): Promise<void> => {
    database.interruptOn(signal);
    const { rowsChanged } = await database.connection.run(
      `COPY (${query}) TO ${literal(path)}
       (FORMAT parquet, COMPRESSION snappy, ROW_GROUP_SIZE ${ROWS_PER_GROUP}, USE_TMP_FILE false)`,
    );
    if (rowsChanged !== rows) throw new Error(`It got ${rowsChanged} rows, not ${rows}.`);
  };
  await withDatabase(copy).catch(async (error: unknown) => {
    await rm(path, { force: true });
    signal?.throwIfAborted();
    const message = `Could not write ${path}: ${messageOf(error)}\nNothing is lost. Check the free space there and in the temporary folder, and run the same command again.`;
    const isInput = messageOf(error).startsWith('Invalid Input Error');
    throw new (isInput ? UnreadableLines : GreenforkError)('system', message);
  });
  const [checksum] = await Promise.all([sha256OfFile(path), sync(path)]);
  await sync(folder);
  const { size, mtimeMs } = await stat(path);
  return {
    path: name,
    partitionValues: {},
    size,
    modificationTime: Math.round(mtimeMs),
    dataChange: true,
    stats: JSON.stringify({ numRecords: rows }),
    tags: { [CHECKSUM]: checksum, [COLUMNS]: contentId(fieldsIn(table)) },
  };
}

function structField(name: string, fields: DeltaField[]): DeltaField {
  return { name, type: { type: 'struct', fields }, nullable: true, metadata: {} };
}

/** Writes rows as a new and durable file that no version names yet. */
export function writeDataFile(
  table: TableVersion,
  { path, count }: StagedLines,
  embedded: EmbeddedColumns = [],
): Promise<DataFile> {
  const fields = fieldsIn(table);
  const pathTo = (name: string): readonly string[] =>
    embedded.find(({ columns }) => columns.includes(name))?.path ?? [];
  const stated = [
    ...fields.filter(({ name }) => pathTo(name).length === 0),
    ...embedded.map(({ path: [outer, inner], columns }) => {
      const own = fields.filter(({ name }) => columns.includes(name));
      return structField(outer, [structField(inner, own)]);
    }),
  ];
  const selected = fields.map(
    ({ name }) => `${[...pathTo(name), name].map(identifier).join('.')} AS ${identifier(name)}`,
  );
  return writeFrom(
    table,
    count,
    `SELECT ${selected.join(', ')}
     FROM read_json(${literal(pathPattern(path))}, format = 'newline_delimited',
                    columns = ${columnTypes(stated)}, hive_partitioning = false)`,
  );
}

/** Writes all the rows of a table's files into one new file. */
export async function mergeDataFiles(table: TableVersion, signal?: AbortSignal): Promise<DataFile> {
  await checkDataFiles(table, 'every byte', signal);
  return writeFrom(table, rowsIn(table.snapshot.files), scanOf(table), signal);
}

/** Writes those of a table's rows that meet a SQL condition, which are `rows` many, into one new file. */
export async function copyDataFile(
  table: TableVersion,
  where: string,
  rows: number,
): Promise<DataFile> {
  await checkDataFiles(table, 'every byte');
  return writeFrom(table, rows, `FROM (${scanOf(table)}) WHERE ${where}`);
}

/** Deletes a file that was written for a version, and that no version has named. */
export function discardDataFile(delta: DeltaTable, file: DataFile): Promise<void> {
  return rm(delta.pathOf(file), { force: true });
}

/** Gives a file of one table a new name in another table, at no cost in space. */
export async function linkDataFile(
  file: DataFile,
  from: DeltaTable,
  to: DeltaTable,
): Promise<DataFile> {
  const linked = { ...file, path: newName() };
  await ensureFolder(to.folder);
  await link(from.pathOf(file), to.pathOf(linked));
  await sync(to.folder);
  return linked;
}

/** `quickly` hashes only the files whose time of change is not the recorded one. */
export type CheckDepth = 'quickly' | 'every byte';

export async function checkDataFiles(
  { delta, snapshot }: TableVersion,
  depth: CheckDepth,
  signal?: AbortSignal,
): Promise<void> {
  for (const file of snapshot.files) {
    signal?.throwIfAborted();
    const path = delta.pathOf(file);
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) throw damaged(`The data file ${path} is missing`);
    if (found.size !== file.size)
      throw damaged(`The data file ${path} has ${found.size} bytes, not ${file.size}`);
    const checksum = file.tags?.[CHECKSUM];
    const isUntouched = Math.abs(found.mtimeMs - file.modificationTime) <= 1;
    if (checksum === undefined || (isUntouched && depth === 'quickly')) continue;
    if ((await sha256OfFile(path)) !== checksum)
      throw damaged(`The data file ${path} does not match its checksum`);
    // So that a copied store is hashed once and not at every query, if it can be written to.
    if (!isUntouched)
      await utimes(path, found.atime, new Date(file.modificationTime)).catch(() => undefined);
  }
}
