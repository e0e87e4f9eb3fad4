import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { type DeltaField, duckdbType } from '../../schemas/columns.ts';
import { messageOf } from '../base/errors.ts';
import { hostMemory } from '../base/programs.ts';
import { removeFolder, scratchFolder } from '../base/scratch.ts';

/** What a database may use. Sorts and joins that need more memory spill to a temporary folder. */
export interface Resources {
  readonly threads: number;
  readonly megabytes: number;
}

/** Each thread holds buffers of its own. */
export function resourcesFor(threads: number): Resources {
  return { threads, megabytes: 200 * threads };
}

export const DEFAULT_RESOURCES = resourcesFor(2);

/**
 * What to try next, if `error` is a lack of memory and there is more to give. DuckDB works on 2,048
 * rows at a time, so very long rows need more than spilling can make up for.
 */
export function resourcesForRetry(
  error: unknown,
  { threads, megabytes }: Resources,
): Resources | undefined {
  const most = Math.min(
    8 * resourcesFor(Math.max(2, threads)).megabytes,
    hostMemory() / 2 / 2 ** 20,
  );
  const canGrow = messageOf(error).startsWith('Out of Memory') && 2 * megabytes <= most;
  return canGrow ? { threads, megabytes: 2 * megabytes } : undefined;
}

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
  /** From the signal on, its statements fail. */
  interruptOn(signal: AbortSignal | undefined): void;
  close(): void;
}

const INTERRUPT_MS = 50;

const connections = new Set<DuckDBConnection>();

// Node waits for a running query before it exits, which would hold up Ctrl-C.
process.prependListener('exit', () => {
  for (const connection of connections) connection.interrupt();
});

function createInstance(
  { threads, megabytes }: Resources,
  spillFolder: string,
): Promise<DuckDBInstance> {
  return DuckDBInstance.create(':memory:', {
    memory_limit: `${megabytes}MB`,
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
  let watch: NodeJS.Timeout | undefined;
  return {
    connection,
    scratch,
    interruptOn(signal) {
      // DuckDB forgets an interruption that comes between two of its steps, so it is repeated.
      watch = signal && setInterval(() => signal.aborted && connection.interrupt(), INTERRUPT_MS);
    },
    close() {
      clearInterval(watch);
      connections.delete(connection);
      connection.closeSync();
      release();
      removeFolder(scratch);
    },
  };
}

/** A private in-memory database with one connection: a second query would cut a stream short. */
export async function openDatabase(resources = DEFAULT_RESOURCES): Promise<Database> {
  const scratch = scratchFolder();
  const instance = await createInstance(resources, scratch);
  return connect(instance, scratch, () => instance.closeSync());
}

/** With a second thread, one of the two would spin while it waits for the other's rows. */
const FILE_RESOURCES: Resources = { threads: 1, megabytes: DEFAULT_RESOURCES.megabytes };

/** Starting an instance takes longer than writing a small file, so idle ones are used again. */
const idleInstances: { instance: DuckDBInstance; spillFolder: string }[] = [];

/** For statements that leave nothing in the database but temporary views, and change no setting. */
export async function borrowDatabase(): Promise<Database> {
  const idle = idleInstances.pop();
  const spillFolder = idle?.spillFolder ?? scratchFolder();
  const instance = idle?.instance ?? (await createInstance(FILE_RESOURCES, spillFolder));
  return connect(instance, scratchFolder(), () => idleInstances.push({ instance, spillFolder }));
}

/** Gives back the memory and the folders that borrowed databases keep between their uses. */
export function closeIdleDatabases(): void {
  for (const { instance, spillFolder } of idleInstances.splice(0)) {
    instance.closeSync();
    removeFolder(spillFolder);
  }
}

/** Borrows a database for `use`, and calls that again with more memory if it runs out. */
export async function withDatabase<T>(
  use: (database: Database) => Promise<T>,
  resources = FILE_RESOURCES,
): Promise<T> {
  const database = await (resources === FILE_RESOURCES
    ? borrowDatabase()
    : openDatabase(resources));
  let more: Resources | undefined;
  try {
    return await use(database);
  } catch (error) {
    more = resourcesForRetry(error, resources);
    if (!more) throw error;
  } finally {
    database.close();
  }
  return withDatabase(use, more);
}
