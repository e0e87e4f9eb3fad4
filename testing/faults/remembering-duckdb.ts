/**
 * DuckDB, for files in memory. It runs each statement once for the same bytes in its files, and then
 * remembers the result: schedules write and read the same few rows again and again.
 */
import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import {
  type DuckDBConnection,
  DuckDBInstance,
  type DuckDBResultReader,
  type DuckDBValueConverter,
  StatementType,
} from '@duckdb/node-api';
import { once } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { scratchFolder } from '../../src/base/scratch.ts';
import { hashOf } from './memory-disk.ts';
import { bytesAt, SIMULATED, writeFile } from './mounts.ts';

const PATH = new RegExp(`'(${SIMULATED}[^']*)'`, 'g');
const OUTPUT = new RegExp(` TO '(${SIMULATED}[^']*)'`);

const realCreate = DuckDBInstance.create.bind(DuckDBInstance);
const realTemporaryFolder = tmpdir();

const engine = once(async () => {
  const instance = await realCreate(':memory:', {
    threads: '1',
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    enable_external_file_cache: 'false',
  });
  const connection = await instance.connect();
  return { connection, folder: scratchFolder(realTemporaryFolder) };
});

function inputAt(path: string) {
  try {
    return bytesAt(path);
  } catch {
    throw new Error(`IO Error: No files found that match the pattern "${path}"`);
  }
}

const results = new LRUCache<string, object>({ max: 20_000 });
let lastRun: Promise<unknown> = Promise.resolve();

/** `run` is given the statement with real copies of its files, and a real path for its output. */
async function remembered<Result extends object>(
  sql: string,
  run: (connection: DuckDBConnection, sql: string, output: string) => Promise<Result>,
) {
  const inputs = new Map<string, Buffer>();
  const statement = sql.replace(PATH, (_, path: string) => {
    const bytes = inputAt(path);
    inputs.set(hashOf(bytes), bytes);
    return `'FOLDER/${hashOf(bytes)}'`;
  });
  const key = createHash('sha1').update(statement).digest('base64');
  if (results.has(key)) return results.get(key) as Result;
  const running = lastRun.then(async () => {
    const { connection, folder } = await engine();
    for (const [hash, bytes] of inputs) writeFileSync(`${folder}/${hash}`, bytes);
    try {
      return await run(
        connection,
        statement.replaceAll("'FOLDER/", `'${folder}/`),
        `${folder}/out`,
      );
    } finally {
      for (const name of [...inputs.keys(), 'out']) rmSync(`${folder}/${name}`, { force: true });
    }
  });
  lastRun = running.catch(() => undefined);
  const result = await running;
  results.set(key, result);
  return result;
}

async function copy(sql: string, path: string) {
  const { rowsChanged, bytes } = await remembered(
    sql.replace(OUTPUT, " TO 'FOLDER_OUT'"),
    async (connection, statement, output) => ({
      rowsChanged: (await connection.run(statement.replace('FOLDER_OUT', output))).rowsChanged,
      bytes: readFileSync(output),
    }),
  );
  await writeFile(path, bytes);
  return { rowsChanged };
}

/** The parts of a result that the product reads. */
function resultOf(reader: DuckDBResultReader) {
  const rows = reader.getRows();
  const types = reader.columnTypes();
  const names = reader.deduplicatedColumnNames();
  const chunk = {
    rowCount: rows.length,
    convertRowValues: <T>(row: number, convert: DuckDBValueConverter<T>) =>
      rows[row]!.map((value, column) => convert(value, types[column]!, convert)),
  };
  return {
    getRows: () => rows,
    deduplicatedColumnNames: () => names,
    [Symbol.iterator]: () => (rows.length > 0 ? [chunk] : []).values(),
  };
}

function select(sql: string) {
  return remembered(sql, async (connection, statement) =>
    resultOf(await connection.runAndReadAll(statement)),
  );
}

function connection() {
  /** A sandbox's views go in front of its query, so that one database can serve them all. */
  const views: string[] = [];
  const withViews = (sql: string) =>
    views.length > 0 ? `WITH ${views.join(', ')} FROM (${sql})` : sql;
  return {
    async run(sql: string) {
      const output = OUTPUT.exec(sql)?.[1];
      if (output) return copy(withViews(sql), output);
      for (const [, path] of sql.matchAll(PATH)) inputAt(path!);
      for (const part of sql.split(/;\s*\n/).map((statement) => statement.trim())) {
        const [, name, query] = /^CREATE (?:TEMP )?VIEW (\S+) AS ([^]*)/.exec(part) ?? [];
        if (name) views.push(`${name} AS NOT MATERIALIZED (${query})`);
        else if (!part.startsWith('SET ')) throw new Error(`This is not simulated: ${part}`);
      }
      return {};
    },
    runAndReadAll: (sql: string) => select(withViews(sql)),
    extractStatements: async (sql: string) => ({
      count: 1,
      prepare: async () => ({
        statementType: StatementType.SELECT,
        stream: () => select(withViews(sql)),
        destroySync() {},
      }),
    }),
    interrupt() {},
    closeSync() {},
  };
}

/** From now on, this serves each database whose temporary folder is in memory. */
export const interceptDuckdb = once(() => {
  const instance = { connect: async () => connection(), closeSync() {} };
  DuckDBInstance.create = async (path, options) =>
    options?.temp_directory?.startsWith(SIMULATED)
      ? (instance as unknown as DuckDBInstance)
      : realCreate(path, options);
});
