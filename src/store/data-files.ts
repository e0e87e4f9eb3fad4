import { randomUUID } from 'node:crypto';
import { type DeltaField, duckdbType } from '../../schemas/columns.ts';
import { GreenforkError, messageOf } from '../base/errors.ts';
import { contentId, sha256OfFile } from '../base/hash.ts';
import { withLocalFiles, within } from '../storage/storage.ts';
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
import { borrowDataFiles, CHECKSUM } from './file-checks.ts';
import type { EmbeddedColumns, StagedLines } from './lines.ts';

/** Small groups keep the memory of a reader of these wide, nested rows low. */
const ROWS_PER_GROUP = 8192;

/** The tag of an `add` action that has a name for the columns that the file was written with. */
const COLUMNS = 'greenfork.columns';

const newName = (): string => `part-${randomUUID()}.parquet`;

export function isDataFileName(name: string): boolean {
  return /^part-[^/]*\.parquet$/.test(name);
}

function fieldsIn({ delta, snapshot }: TableVersion): DeltaField[] {
  return fieldsOf(delta.table, snapshot.metaData);
}

export function readParquet(paths: readonly string[], byName = false): string {
  const list = paths.map((path) => literal(pathPattern(path))).join(', ');
  return `FROM read_parquet([${list}], union_by_name = ${String(byName)}, hive_partitioning = false)`;
}

/** A query for all of a table's rows and columns, from the local `paths` of its files. */
export function scanOf(table: TableVersion, paths: readonly string[]): string {
  const { snapshot } = table;
  const fields = fieldsIn(table);
  const columns = contentId(fields);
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
  const { folder, storage } = table.delta;
  const name = newName();
  const copy = async (database: Database, local: string): Promise<void> => {
    database.interruptOn(signal);
    const { rowsChanged } = await database.connection.run(
      `COPY (${query}) TO ${literal(local)}
       (FORMAT parquet, COMPRESSION snappy, ROW_GROUP_SIZE ${ROWS_PER_GROUP}, USE_TMP_FILE false)`,
    );
    if (rowsChanged !== rows) throw new Error(`It got ${rowsChanged} rows, not ${rows}.`);
  };
  let checksum = '';
  const { size, changedAt } = await storage.add(within(folder, name), async (local) => {
    await withDatabase((database) => copy(database, local)).catch((error: unknown) => {
      signal?.throwIfAborted();
      const message = `Could not write ${local}: ${messageOf(error)}\nNothing is lost. Check the free space there and in the temporary folder, and run the same command again.`;
      const isInput = messageOf(error).startsWith('Invalid Input Error');
      throw new (isInput ? UnreadableLines : GreenforkError)('system', message);
    });
    checksum = await sha256OfFile(local);
  });
  return {
    path: name,
    partitionValues: {},
    size,
    modificationTime: Math.round(changedAt),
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
      const wanted = fields.filter(({ name }) => columns.includes(name));
      return structField(outer, [structField(inner, wanted)]);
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
export function mergeDataFiles(table: TableVersion, signal?: AbortSignal): Promise<DataFile> {
  return withLocalFiles(borrowDataFiles(table, 'every byte', signal), (paths) =>
    writeFrom(table, rowsIn(table.snapshot.files), scanOf(table, paths), signal),
  );
}

/** Writes those of a table's rows that meet a SQL condition, which are `rows` many, into one new file. */
export function copyDataFile(table: TableVersion, where: string, rows: number): Promise<DataFile> {
  return withLocalFiles(borrowDataFiles(table, 'every byte'), (paths) =>
    writeFrom(table, rows, `FROM (${scanOf(table, paths)}) WHERE ${where}`),
  );
}

/** Deletes a file that was written for a version, and that no version has named. */
export function discardDataFile(delta: DeltaTable, file: DataFile): Promise<void> {
  return delta.storage.remove(delta.pathOf(file));
}

/** Gives a file of one table a new name in another table of its store. On a disk that takes no space. */
export async function linkDataFile(
  file: DataFile,
  from: DeltaTable,
  to: DeltaTable,
): Promise<DataFile> {
  const path = newName();
  const { changedAt } = await to.storage.copy(from.pathOf(file), to.pathOf({ path }));
  return { ...file, path, modificationTime: Math.round(changedAt) };
}
