import { resolve } from 'node:path';
import { type DuckDBConnection, DuckDBTypeId } from '@duckdb/node-api';
import { at } from '../../base/collections.ts';
import { messageOf } from '../../base/errors.ts';
import { InputError } from '../../base/text-file.ts';
import { identifier, literal, openDatabase, pathPattern } from '../../store/duckdb.ts';
import { checkEntryCount, MAX_RECORD_BYTES } from './limits.ts';
import { locateFields, type RawEntry, valuesAt } from './source.ts';
import { jsonIn } from './values.ts';

const { ARRAY, BLOB, DECIMAL, DOUBLE, FLOAT, LIST, MAP, STRUCT } = DuckDBTypeId;
const NESTED = [ARRAY, LIST, MAP, STRUCT];
const FRACTIONAL = [DECIMAL, DOUBLE, FLOAT];

/** Whatever its writer's types, a column is read as text, JSON text or a double. */
function columnSql(name: string, type: DuckDBTypeId): string {
  if (NESTED.includes(type)) return `to_json(${identifier(name)})::VARCHAR`;
  if (type === BLOB) return `decode(${identifier(name)})`;
  return `${identifier(name)}::${FRACTIONAL.includes(type) ? 'DOUBLE' : 'VARCHAR'}`;
}

async function* readRows(connection: DuckDBConnection, path: string): AsyncGenerator<RawEntry> {
  const file = `read_parquet(${literal(pathPattern(resolve(path)))}, hive_partitioning = false)`;
  const figure = async (sql: string): Promise<number> =>
    Number((await connection.runAndReadAll(`SELECT ${sql} FROM ${file}`)).value(0, 0));

  const head = await connection.run(`FROM ${file} LIMIT 0`);
  const located = [...locateFields(head.columnNames())];
  const fields = new Map(located.map(([field], position) => [field, position]));
  const types = located.map(([, index]) => head.columnTypeId(index));
  const columns = located.map(([, index]) =>
    columnSql(head.columnName(index), head.columnTypeId(index)),
  );

  // A small file can unpack to gigabytes, so it is measured before any row is fetched.
  const rows = await figure('count(*)');
  checkEntryCount(rows);
  const sizes = columns.map((column) => `coalesce(strlen(${column}::VARCHAR), 0)`);
  if ((await figure(`max(${sizes.join(' + ')})`)) > MAX_RECORD_BYTES) {
    const message = `a row is over the limit of ${MAX_RECORD_BYTES / 2 ** 20} MiB. Shorten its prompt or metadata.`;
    throw new InputError(message);
  }

  const result = await connection.stream(`SELECT ${columns.join(', ')} FROM ${file}`);
  let row = 0;
  for await (const chunk of result.yieldRows()) {
    for (const cells of chunk) {
      const values = cells.map((cell, position) =>
        typeof cell === 'string' && NESTED.includes(at(types, position))
          ? (jsonIn(cell) ?? cell)
          : cell,
      );
      yield { place: `row ${++row}`, values: valuesAt(fields, values), share: row / rows };
    }
  }
  // DuckDB reports a failure in mid-stream as the stream's end.
  if (row !== rows) throw new Error(`reading stopped after ${row} of ${rows} rows`);
}

export async function* readParquet(path: string): AsyncGenerator<RawEntry> {
  const database = await openDatabase();
  try {
    yield* readRows(database.connection, path);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const said = messageOf(error).split('\n', 1)[0] ?? '';
    throw new InputError(
      `it cannot be read as Parquet (${said}). Write it again, or check --format.`,
    );
  } finally {
    database.close();
  }
}
