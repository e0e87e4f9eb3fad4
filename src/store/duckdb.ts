import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { type DeltaField, duckdbType } from '../../schemas/columns.ts';
import { removeFolder, scratchFolder } from '../base/scratch.ts';

/** Sorts and joins that need more spill to a temporary folder. */
export const MEMORY_LIMIT = '400MB';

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
  close(): void;
}

/** A private in-memory database with one connection: a second query would cut a stream short. */
export async function openDatabase(): Promise<Database> {
  const spillFolder = scratchFolder();
  const instance = await DuckDBInstance.create(':memory:', {
    memory_limit: MEMORY_LIMIT,
    // Each thread holds buffers of its own, and they must fit the memory limit.
    threads: '2',
    temp_directory: spillFolder,
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    allow_community_extensions: 'false',
  });
  const connection = await instance.connect();
  // Node waits for a running query before it exits, which would hold up Ctrl-C.
  const interrupt = (): void => connection.interrupt();
  process.prependListener('exit', interrupt);
  return {
    connection,
    close() {
      process.off('exit', interrupt);
      connection.closeSync();
      instance.closeSync();
      removeFolder(spillFolder);
    },
  };
}
