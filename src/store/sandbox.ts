import { messageOf } from '../base/errors.ts';
import type { LocalFiles } from '../storage/storage.ts';
import { damaged } from './damage.ts';
import { scanOf } from './data-files.ts';
import type { TableVersion } from './delta-table.ts';
import {
  borrowDatabase,
  type Database,
  identifier,
  literal,
  openDatabase,
  pathPattern,
  type Resources,
} from './duckdb.ts';
import { borrowDataFiles } from './file-checks.ts';

/** By name, the tables that a query sees, and further views over them. */
export interface Catalogue {
  readonly tables: Readonly<Record<string, TableVersion>>;
  readonly views?: Readonly<Record<string, string>>;
  /** Interrupts the queries on it. */
  readonly signal?: AbortSignal | undefined;
}

/** Whether a query may reach tables that it does not name, by listing them or by a name in a string. */
export function mayReadAnyTable(sql: string): boolean {
  return /\b(show|information_schema|(duckdb|sqlite|pg|pragma)_\w+|query(_table)?\W*\()|describe\W*$/i.test(
    sql,
  );
}

/**
 * Only what a query may read. A table in a bucket is fetched before the query starts, and setting up
 * every view takes as long as many a query does.
 */
function narrowed(
  { tables, views = {} }: Catalogue,
  sql: string,
): Required<Omit<Catalogue, 'signal'>> {
  if (mayReadAnyTable(sql)) return { tables, views };
  const words = new Set<string>();
  const addWordsOf = (text: string): void => {
    for (const word of text.toLowerCase().split(/\W+/)) {
      if (words.has(word)) continue;
      words.add(word);
      if (Object.hasOwn(views, word)) addWordsOf(views[word] ?? '');
    }
  };
  addWordsOf(sql);
  const named = <Value>(all: Readonly<Record<string, Value>>): Record<string, Value> =>
    Object.fromEntries(Object.entries(all).filter(([name]) => words.has(name)));
  return { tables: named(tables), views: named(views) };
}

export interface Sandbox extends Omit<Database, 'close'> {
  close(): Promise<void>;
}

/**
 * A database that sees what `sql` needs of a catalogue, can open no other file, and keeps these
 * settings. Trusted SQL is not confined, and so can run in an idle database.
 */
export async function openSandbox(
  catalogue: Catalogue,
  sql: string,
  resources: Resources,
  isTrusted = false,
): Promise<Sandbox> {
  const { signal } = catalogue;
  const { tables, views } = narrowed(catalogue, sql);
  const borrowed: LocalFiles[] = [];
  let database: Database | undefined;
  const close = async (): Promise<void> => {
    database?.close();
    for (const files of borrowed) await files.release();
  };
  try {
    const scans: [string, string][] = [];
    for (const [name, table] of Object.entries(tables)) {
      const files = await borrowDataFiles(table, 'quickly', signal);
      borrowed.push(files);
      scans.push([name, scanOf(table, files.paths)]);
    }
    const definitions = [...scans, ...Object.entries(views)].map(
      ([name, query]) =>
        `CREATE ${isTrusted ? 'TEMP VIEW' : 'VIEW'} ${identifier(name)} AS ${query}`,
    );
    const paths = borrowed.flatMap((files) => files.paths);
    const allowed = new Set([...paths, ...paths.map(pathPattern)]);
    const confinement = `
      SET allowed_paths = [${[...allowed].map(literal).join(', ')}];
      SET enable_external_access = false;
      SET lock_configuration = true`;
    database = await (isTrusted ? borrowDatabase() : openDatabase(resources));
    const setUp = [...definitions, ...(isTrusted ? [] : [confinement])].join(';\n');
    await database.connection.run(setUp).catch((error: unknown) => {
      throw damaged(`A data file cannot be read: ${messageOf(error)}`);
    });
    database.interruptOn(signal);
    return { ...database, close };
  } catch (error) {
    await close();
    throw error;
  }
}
