import { statSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { at } from '../base/collections.ts';
import { hasCode } from '../base/errors.ts';
import { sha256OfFile } from '../base/hash.ts';
import type { LocalFiles } from '../storage/storage.ts';
import { damaged } from './damage.ts';
import type { DataFile } from './delta-actions.ts';
import { type TableVersion, withFiles } from './delta-table.ts';

/** The tag of an `add` action that has the file's hash. */
export const CHECKSUM = 'greenfork.sha256';

/** `quickly` hashes only the files whose time of change is not the recorded one. */
export type CheckDepth = 'quickly' | 'every byte';

export function isUntouched(file: DataFile, changedAt: number): boolean {
  return Math.abs(changedAt - file.modificationTime) <= 1;
}

/** `path` is the file's own, and `local` that of its copy on this machine, which may be the same. */
export async function checkCopy(
  file: DataFile,
  { path, local }: { readonly path: string; readonly local: string },
  depth: CheckDepth,
): Promise<void> {
  const found = statSync(local, { throwIfNoEntry: false });
  if (!found)
    throw damaged(
      `The data file ${path} is missing. Another engine's VACUUM may have deleted it, since that knows no tags`,
    );
  if (found.size !== file.size)
    throw damaged(`The data file ${path} has ${found.size} bytes, not ${file.size}`);
  const checksum = file.tags?.[CHECKSUM];
  const hasItsTime = isUntouched(file, found.mtimeMs);
  if (checksum === undefined || (hasItsTime && depth === 'quickly')) return;
  if ((await sha256OfFile(local)) !== checksum)
    throw damaged(`The data file ${path} does not match its checksum`);
  // So that a copy is hashed once and not at every query, if it can be written to.
  if (!hasItsTime)
    await utimes(local, found.atime, new Date(file.modificationTime)).catch(() => undefined);
}

async function borrowChecked(
  { delta, snapshot: { files } }: TableVersion,
  { depth, fresh }: { readonly depth: CheckDepth; readonly fresh: boolean },
  signal: AbortSignal | undefined,
): Promise<LocalFiles> {
  const paths = files.map((file) => delta.pathOf(file));
  const borrowed = await delta.storage.borrow(paths, { fresh, signal });
  try {
    for (const [index, file] of files.entries()) {
      signal?.throwIfAborted();
      await checkCopy(file, { path: at(paths, index), local: at(borrowed.paths, index) }, depth);
    }
    return borrowed;
  } catch (error) {
    await borrowed.release();
    throw error;
  }
}

/** Sound local copies of a table's files. `every byte` reads the stored files, and no cached ones. */
export async function borrowDataFiles(
  table: TableVersion,
  depth: CheckDepth,
  signal?: AbortSignal,
): Promise<LocalFiles> {
  if (depth === 'every byte') return borrowChecked(table, { depth, fresh: true }, signal);
  return borrowChecked(table, { depth, fresh: false }, signal).catch((error: unknown) => {
    // The damage may be the cache's alone, or have been mended since.
    if (!hasCode(error, 'corrupt')) throw error;
    return borrowChecked(table, { depth, fresh: true }, signal);
  });
}

/** The stamps of stored files that were hashed. An object that was uploaded anew cannot get its time back. */
const soundStamps = new WeakMap<DataFile, string>();

/** Fails if a stored file of a table is missing or damaged. It needs room for one at a time. */
export async function checkDataFiles(
  table: TableVersion,
  depth: CheckDepth,
  signal?: AbortSignal,
): Promise<void> {
  const { delta, snapshot } = table;
  for (const file of snapshot.files) {
    signal?.throwIfAborted();
    const stored = depth === 'quickly' ? await delta.storage.stat(delta.pathOf(file)) : undefined;
    if (stored?.size === file.size && isUntouched(file, stored.changedAt)) continue;
    if (stored && stored.stamp === soundStamps.get(file)) continue;
    await (await borrowDataFiles(withFiles(table, [file]), 'every byte', signal)).release();
    if (stored) soundStamps.set(file, stored.stamp);
  }
}
