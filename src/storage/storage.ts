import { numbersAmong } from './numbered.ts';

export interface StoredFile {
  readonly path: string;
  readonly size: number;
  /** In milliseconds since 1970, by the storage's clock. */
  readonly changedAt: number;
  /** Tells this file from another that had the same path. */
  readonly stamp: string;
}

/** Files that DuckDB can open on this machine, until they are released. */
export interface LocalFiles {
  /** In the order that was asked for. Nothing is at the path of a file that does not exist. */
  readonly paths: readonly string[];
  release(): Promise<void>;
}

export interface CacheOptions {
  /** Whether the file is only passing through this machine, so that no cache is to keep it. */
  readonly once?: boolean;
}

export interface BorrowOptions extends CacheOptions {
  /** Whether the stored files must be read, where otherwise cached copies would do. */
  readonly fresh: boolean;
  /** Interrupts the fetching. */
  readonly signal?: AbortSignal | undefined;
}

/**
 * Where the log, the tables and the blobs are kept: a disk, or a bucket. A path is a whole address,
 * such as `/data/store/blobs` or `s3://bucket/store/blobs`. What a call has written survives a crash
 * once the call resolves. A call that fails may still have taken effect.
 */
export interface Storage {
  read(path: string): Promise<Buffer | undefined>;
  stat(path: string): Promise<StoredFile | undefined>;
  /** The sorted names of a folder's files and folders. With `after`, only those that sort after it. */
  list(folder: string, after?: string): Promise<string[]>;
  /** Those of some sorted names that a folder has as files, at a cost that does not grow with it. */
  existing(folder: string, names: readonly string[]): Promise<string[]>;
  /** The files at any depth of a folder, sorted by path. */
  walk(folder: string): AsyncIterable<StoredFile>;

  /**
   * Creates a file whole, unless it exists. Of any number of racing processes exactly one gets
   * `true`. This is the commit step of the log and of the tables, and why neither has locks.
   */
  create(path: string, data: string | Uint8Array): Promise<boolean>;
  /** A reader sees the old content or the new, never a part. */
  replace(path: string, data: string | Uint8Array): Promise<void>;
  /** Has `write` make a large file at a local path, and keeps it under a path that was never used. */
  add(
    path: string,
    write: (local: string) => Promise<void>,
    options?: CacheOptions,
  ): Promise<StoredFile>;
  /** Gives a file a second path, which was never used. */
  copy(from: string, to: string): Promise<StoredFile>;
  /** Deletes a file, if it exists, or what is left of a folder whose files have been deleted. */
  remove(path: string): Promise<void>;
  /** Another process's file can be seen a moment before it is durable. This waits for it, or for a folder's. */
  sync(folder: string): Promise<void>;

  /** Lends files that never change. */
  borrow(paths: readonly string[], options: BorrowOptions): Promise<LocalFiles>;
  /** Fails unless files can be committed in a folder, which need not exist. */
  checkWritable(folder: string): Promise<void>;
  /** The same however the store is reached, and another for a copy of it. */
  identity(): Promise<string>;
}

/** `path.join` would make one slash of the two in `s3://`. */
export function within(folder: string, ...names: string[]): string {
  return [folder.replace(/\/$/, ''), ...names].join('/');
}

/** The numbers of a folder's numbered files, ascending. */
export async function numbersIn(
  storage: Storage,
  folder: string,
  extension: string,
): Promise<number[]> {
  return numbersAmong(await storage.list(folder), extension);
}

export async function filesUnder(storage: Storage, folder: string): Promise<StoredFile[]> {
  const files: StoredFile[] = [];
  for await (const file of storage.walk(folder)) files.push(file);
  return files;
}

/** Deletes in the order of the paths, so what a crash leaves of a table lacks its first commit. */
export async function deleteFolder(storage: Storage, folder: string): Promise<void> {
  for (const { path } of await filesUnder(storage, folder)) await storage.remove(path);
  await storage.remove(folder);
}

/** Nothing is deleted before all is copied. */
export async function moveFolder(storage: Storage, from: string, to: string): Promise<void> {
  for (const { path } of await filesUnder(storage, from))
    await storage.copy(path, to + path.slice(from.length));
  await deleteFolder(storage, from);
}

/** Lends files for as long as `use` takes. */
export async function withLocalFiles<Result>(
  borrowing: Promise<LocalFiles>,
  use: (paths: readonly string[]) => Promise<Result>,
): Promise<Result> {
  const files = await borrowing;
  try {
    return await use(files.paths);
  } finally {
    await files.release();
  }
}
