import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type DuckDBDataChunk,
  DuckDBDecimalValue,
  type DuckDBPreparedStatement,
  DuckDBTypeId,
  type DuckDBValueConverter,
  JsonDuckDBValueConverter,
  ResultReturnType,
  StatementType,
} from '@duckdb/node-api';
import { chunk, range } from 'es-toolkit';
import { GreenforkError, messageOf } from '../base/errors.ts';
import type { Json, Row } from '../base/json.ts';
import { type DatasetVersion, tablesOf } from './dataset.ts';
import { literal, resourcesForRetry, type Resources, DEFAULT_RESOURCES } from './duckdb.ts';
import { type Catalogue, openSandbox, type Sandbox } from './sandbox.ts';

export type { Row };

/** Of a result that is held in memory whole. */
const MAX_RESULT_ROWS = 200_000;

/** DuckDB's own unit of work. */
const CHUNK_ROWS = 2048;

export interface Result {
  readonly columns: string[];
  readonly rows: Row[];
}

/** Numbers stay numbers. Only an integer that a double would change becomes a string. */
const toJson: DuckDBValueConverter<Json> = (value, type, converter) => {
  if (typeof value === 'string') return value;
  if (typeof value === 'bigint' && type.typeId !== DuckDBTypeId.INTERVAL) {
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  }
  if (value instanceof DuckDBDecimalValue) return value.toDouble();
  return JsonDuckDBValueConverter(value, type, converter);
};

export function catalogueOf(source: DatasetVersion | Catalogue): Catalogue {
  if ('tables' in source) return source;
  const tables = tablesOf(source).map((table) => [table.delta.table.name, table] as const);
  return { tables: Object.fromEntries(tables), views: source.kind.views, signal: source.signal };
}

/** DuckDB's binding has no message for a text without a statement. */
function isBlank(sql: string): boolean {
  return sql.replace(/--.*|\/\*[^]*?\*\/|[\s;]/g, '') === '';
}

/** The allowed files can still be written, so anything but one query is refused. */
async function prepare({ connection }: Sandbox, sql: string): Promise<DuckDBPreparedStatement> {
  const statements = isBlank(sql) ? undefined : await connection.extractStatements(sql);
  const statement = statements?.count === 1 ? await statements.prepare(0) : undefined;
  if (statement?.statementType === StatementType.SELECT) return statement;
  statement?.destroySync();
  throw new Error(
    'Give exactly one SELECT statement: datasets are read-only. (A PIVOT needs its IN list.)',
  );
}

function* rowsOf(data: DuckDBDataChunk, columns: string[], atOnce: number): Generator<Row[]> {
  const rowAt = (index: number): Row => {
    const values = data.convertRowValues(index, toJson);
    const row: Row = {};
    columns.forEach((name, column) => (row[name] = values[column] ?? null));
    return row;
  };
  for (const indices of chunk(range(data.rowCount), atOnce)) yield indices.map(rowAt);
}

async function* chunksOf(
  database: Sandbox,
  sql: string,
  rowsAtOnce: number,
): AsyncGenerator<Result> {
  const statement = await prepare(database, sql);
  try {
    const result = await statement.stream();
    const columns = result.deduplicatedColumnNames();
    let isEmpty = true;
    for await (const chunk of result) {
      isEmpty = false;
      for (const rows of rowsOf(chunk, columns, rowsAtOnce)) yield { columns, rows };
    }
    // A failure in mid-stream looks like the end, and has no message. Running into it again gets one.
    if (result.returnType === ResultReturnType.INVALID) {
      await database.connection.run(`SELECT max(hash(line)) FROM query(${literal(sql)}) AS line`);
      throw new Error('IO Error: The query stopped before its end.');
    }
    if (isEmpty) yield { columns, rows: [] };
  } finally {
    statement.destroySync();
  }
}

function explain(
  error: unknown,
  { tables, views }: Catalogue,
  { megabytes }: Resources,
): GreenforkError {
  const said = messageOf(error).replace(/^Failed to extract statements: /, '');
  if (said.startsWith('Out of Memory')) {
    const message = `The query needs more than its ${megabytes} MB of memory, or more space in the temporary folder. Select fewer columns, or add a LIMIT.`;
    return new GreenforkError('bad-sql', message);
  }
  if (said.startsWith('IO Error')) {
    const message = `${said}\nCheck the free space in the temporary folder, and the dataset with \`greenfork dataset validate\`.`;
    return new GreenforkError('system', message);
  }
  const names = Object.keys({ ...tables, ...views });
  const hint = `The tables are ${names.join(', ')}; \`DESCRIBE ${names[0] ?? ''}\` lists the columns.`;
  return new GreenforkError('bad-sql', `${said}\n${hint}`);
}

export interface Control {
  /** Interrupts the query. Its reason is then thrown. */
  readonly signal?: AbortSignal | undefined;
  /** The most rows in a part. Those of later parts cost nothing until they are asked for. */
  readonly rowsAtOnce?: number;
  /** For SQL that holds nothing of a user's. It saves starting a database. */
  readonly isTrusted?: boolean;
}

/** Runs one SELECT, and gives its result in one or more parts. A failure never passes for the end. */
export async function* streamResult(
  source: DatasetVersion | Catalogue,
  sql: string,
  resources = DEFAULT_RESOURCES,
  control: Control = {},
): AsyncGenerator<Result> {
  const catalogue = catalogueOf(source);
  const { signal = catalogue.signal, rowsAtOnce = CHUNK_ROWS } = control;
  const database = await openSandbox({ ...catalogue, signal }, sql, resources, control.isTrusted);
  let hasBegun: boolean = false;
  let more: Resources | undefined = undefined;
  try {
    for await (const part of chunksOf(database, sql, rowsAtOnce)) {
      hasBegun = true;
      yield part;
    }
  } catch (error) {
    signal?.throwIfAborted();
    more = hasBegun ? undefined : resourcesForRetry(error, resources);
    if (!more) throw explain(error, catalogue, resources);
  } finally {
    await database.close();
  }
  if (more) yield* streamResult(catalogue, sql, more, { ...control, isTrusted: false });
}

export async function* streamRows(
  source: DatasetVersion | Catalogue,
  sql: string,
  control?: Control,
): AsyncGenerator<Row> {
  for await (const { rows } of streamResult(source, sql, DEFAULT_RESOURCES, control)) yield* rows;
}

/** Runs one SELECT, and gives its whole result. */
export async function query(
  source: DatasetVersion | Catalogue,
  sql: string,
  signal?: AbortSignal,
): Promise<Result> {
  const whole: Result = { columns: [], rows: [] };
  for await (const { columns, rows } of streamResult(source, sql, DEFAULT_RESOURCES, { signal })) {
    if (whole.columns.length === 0) whole.columns.push(...columns);
    if (whole.rows.push(...rows) <= MAX_RESULT_ROWS) continue;
    const message = `The result is over the limit of ${MAX_RESULT_ROWS} rows. Aggregate, add a LIMIT, or stream it.`;
    throw new GreenforkError('bad-sql', message);
  }
  return whole;
}

/** Runs one SELECT, and writes its result with its own types as Parquet, to a path in a scratch folder. */
export async function writeResult(
  source: DatasetVersion | Catalogue,
  sql: string,
  path: string,
  resources = DEFAULT_RESOURCES,
): Promise<void> {
  const catalogue = catalogueOf(source);
  const database = await openSandbox(catalogue, sql, resources);
  let more: Resources | undefined;
  try {
    (await prepare(database, sql)).destroySync();
    // The folder that it spills into is the only one that the sandbox may write to.
    const draft = join(database.scratch, 'result.parquet');
    await database.connection.run(
      `COPY (FROM query(${literal(sql)})) TO ${literal(draft)} (FORMAT parquet, ROW_GROUP_SIZE ${CHUNK_ROWS})`,
    );
    await rename(draft, path);
  } catch (error) {
    catalogue.signal?.throwIfAborted();
    more = resourcesForRetry(error, resources);
    if (!more) throw explain(error, catalogue, resources);
  } finally {
    await database.close();
  }
  if (more) await writeResult(catalogue, sql, path, more);
}
