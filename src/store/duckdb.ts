import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { type DeltaField, duckdbType } from '../../schemas/columns.ts';
import { removeFolder, scratchFolder } from '../base/scratch.ts';

/** Each thread holds buffers of its own. Sorts and joins that need more spill to a temporary folder. */
export const MEGABYTES_PER_THREAD = 200;
export const DEFAULT_THREADS = 2;

export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** DuckDB reads a path as a pattern, so its wildcards are bracketed to stand for themselves. */
export function pathPattern(path: string): string {
  return path.replace(/[*?[]/g, '[$&]');
}

/** The `columns` argument of `read_json`. */
export function columnTypes(fields: readonly DeltaField[]): string {
  const pairs = fields.map(({ name, type }) => `${literal(name)}: ${literal(duckdbType(type))}`);
  return `{${pairs.join(', ')}}`;
}

export interface Database {
  readonly connection: DuckDBConnection;
  /** A temporary folder that goes with the database. */
  readonly scratch: string;
  close(): void;
}

const connections = new Set<DuckDBConnection>();

// Node waits for a running query before it exits, which would hold up Ctrl-C.
process.prependListener('exit', () => {
  for (const connection of connections) connection.interrupt();
});

function createInstance(threads: number, spillFolder: string): Promise<DuckDBInstance> {
  return DuckDBInstance.create(':memory:', {
    memory_limit: `${MEGABYTES_PER_THREAD * threads}MB`,
    threads: String(threads),
    temp_directory: spillFolder,
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    allow_community_extensions: 'false',
    // It would keep what it has read until the memory limit is reached.
    enable_external_file_cache: 'false',
  });
}

async function connect(
  instance: DuckDBInstance,
  scratch: string,
  release: () => void,
): Promise<Database> {
  const connection = await instance.connect();
  connections.add(connection);
  return {
    connection,
    scratch,
    close() {
      connections.delete(connection);
      connection.closeSync();
      release();
      removeFolder(scratch);
    },
  };
}

/** A private in-memory database with one connection: a second query would cut a stream short. */
export async function openDatabase(threads = DEFAULT_THREADS): Promise<Database> {
  const scratch = scratchFolder();
  const instance = await createInstance(threads, scratch);
  return connect(instance, scratch, () => instance.closeSync());
}

/** Starting an instance takes longer than writing a small file, so idle ones are used again. */
const idleInstances: DuckDBInstance[] = [];

/** Lends a database for statements that leave nothing in it and change no setting. */
export async function withDatabase<T>(use: (database: Database) => Promise<T>): Promise<T> {
  const instance = idleInstances.pop() ?? (await createInstance(DEFAULT_THREADS, scratchFolder()));
  const database = await connect(instance, scratchFolder(), () => idleInstances.push(instance));
  try {
    return await use(database);
  } finally {
    database.close();
  }
}
