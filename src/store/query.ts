import { stat } from 'node:fs/promises';
import {
  DuckDBDecimalValue,
  type DuckDBResult,
  DuckDBTypeId,
  type DuckDBValueConverter,
  type Json,
  JsonDuckDBValueConverter,
  StatementType,
} from '@duckdb/node-api';
import { deltaFields, duckdbType } from '../../schemas/columns.ts';
import { GreenforkError, messageOf } from '../base/errors.ts';
import { unlessMissing } from '../base/files.ts';
import type { DatasetVersion, TableVersion } from './dataset.ts';
import { RESTORE } from './delta-table.ts';
import {
  type Database,
  identifier,
  literal,
  MEMORY_LIMIT,
  openDatabase,
  pathPattern,
} from './duckdb.ts';

/** A result is held in memory whole. */
const MAX_RESULT_ROWS = 200_000;

export type Row = Record<string, Json>;

/** Numbers stay numbers. Only an integer that a double would change becomes a string. */
const toJson: DuckDBValueConverter<Json> = (value, type, converter) => {
  if (typeof value === 'bigint' && type.typeId !== DuckDBTypeId.INTERVAL) {
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  }
  if (value instanceof DuckDBDecimalValue) return value.toDouble();
  return JsonDuckDBValueConverter(value, type, converter);
};

async function checkedPaths({ delta, snapshot }: TableVersion): Promise<string[]> {
  const paths: string[] = [];
  for (const file of snapshot.files) {
    const path = delta.pathOf(file);
    const size = (await unlessMissing(stat(path)))?.size;
    if (size !== file.size) {
      const fault = size === undefined ? 'is missing' : `has ${size} bytes, not ${file.size}`;
      throw new GreenforkError('corrupt', `The data file ${path} ${fault}. ${RESTORE}`);
    }
    paths.push(path);
  }
  return paths;
}

function selectFrom({ table }: TableVersion, paths: readonly string[]): string {
  if (paths.length > 0) {
    const list = paths.map((path) => literal(pathPattern(path))).join(', ');
    return `FROM read_parquet([${list}], union_by_name = true, hive_partitioning = false)`;
  }
  const nulls = deltaFields(table).map(
    (f) => `NULL::${duckdbType(f.type)} AS ${identifier(f.name)}`,
  );
  return `SELECT ${nulls.join(', ')} LIMIT 0`;
}

/** A database whose views are one version's tables, and that can open no other file. */
async function openVersion(version: DatasetVersion): Promise<Database> {
  const views: [string, string][] = [];
  const allowed = new Set<string>();
  for (const table of [version.primary, ...version.others]) {
    const paths = await checkedPaths(table);
    for (const path of paths) allowed.add(path).add(pathPattern(path));
    views.push([table.table.name, selectFrom(table, paths)]);
  }
  const database = await openDatabase();
  try {
    for (const [name, query] of [...views, ...Object.entries(version.kind.views)]) {
      await database.connection.run(`CREATE VIEW ${identifier(name)} AS ${query}`);
    }
    await database.connection.run(`
      SET allowed_paths = [${[...allowed].map(literal).join(', ')}];
      SET enable_external_access = false;
      SET lock_configuration = true`);
    return database;
  } catch (error) {
    database.close();
    throw new GreenforkError(
      'corrupt',
      `${version.name} cannot be read: ${messageOf(error)}. ${RESTORE}`,
    );
  }
}

/** DuckDB's binding has no message for a text without a statement. */
function isBlank(sql: string): boolean {
  return sql.replace(/--.*|\/\*[^]*?\*\/|[\s;]/g, '') === '';
}

/** The allowed files can still be written, so anything but one query is refused. */
async function execute({ connection }: Database, sql: string): Promise<DuckDBResult> {
  const statements = isBlank(sql) ? undefined : await connection.extractStatements(sql);
  const statement = statements?.count === 1 ? await statements.prepare(0) : undefined;
  if (statement?.statementType !== StatementType.SELECT) {
    throw new Error(
      'Give exactly one SELECT statement: datasets are read-only. (A PIVOT needs its IN list.)',
    );
  }
  const result = await connection.run(`FROM query(${literal(sql)}) LIMIT ${MAX_RESULT_ROWS + 1}`);
  if (result.rowCount <= MAX_RESULT_ROWS) return result;
  throw new Error(
    `The result is over the limit of ${MAX_RESULT_ROWS} rows. Aggregate, or add a LIMIT.`,
  );
}

/** Runs one SELECT on a version. The whole result is computed first, so no error can pass for its end. */
export async function query(
  version: DatasetVersion,
  sql: string,
): Promise<{ columns: string[]; rows: Row[] }> {
  const database = await openVersion(version);
  try {
    const result = await execute(database, sql);
    return {
      columns: result.deduplicatedColumnNames(),
      rows: await result.convertRowObjects(toJson),
    };
  } catch (error) {
    if (messageOf(error).startsWith('Out of Memory')) {
      const message = `The query needs more than its ${MEMORY_LIMIT} of memory. Select fewer columns, or add a LIMIT.`;
      throw new GreenforkError('bad-sql', message);
    }
    const names = [version.primary, ...version.others].map(({ table }) => table.name);
    const tables = [...names, ...Object.keys(version.kind.views)].join(', ');
    const said = messageOf(error).replace(/^Failed to extract statements: /, '');
    const hint = `The tables are ${tables}; \`DESCRIBE ${version.kind.primary.name}\` lists the columns.`;
    throw new GreenforkError('bad-sql', `${said}\n${hint}`);
  } finally {
    database.close();
  }
}

/** Streams a query whose result has `expectedRows` rows, a chunk at a time. */
export async function* streamRows(
  version: DatasetVersion,
  sql: string,
  expectedRows: number,
): AsyncGenerator<Row> {
  const database = await openVersion(version);
  let seen = 0;
  try {
    const result = await database.connection.stream(sql);
    for await (const rows of result.yieldConvertedRowObjects(toJson)) {
      seen += rows.length;
      yield* rows;
    }
  } finally {
    database.close();
  }
  // DuckDB reports a failure in mid-stream as the stream's end.
  if (seen !== expectedRows) {
    const message = `Reading ${version.name}@${version.version} stopped after ${seen} of ${expectedRows} rows. Check the free space in the temporary folder, and run the same command again.`;
    throw new GreenforkError('system', message);
  }
}
