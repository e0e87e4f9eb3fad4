import { renameSync } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { GreenforkError } from '../base/errors.ts';
import { draftIn, ensureFolder, namesIn, sync, unlessMissing } from '../base/files.ts';
import { removeFolder } from '../base/scratch.ts';

export interface Destination {
  readonly path: string;
  readonly overwrite: boolean;
  /** Given where the export is a folder: whether one holds an earlier export and nothing else. */
  readonly isOwnFolder?: (path: string) => Promise<boolean>;
}

/** Returns whether something has to make way. */
async function check({ path, overwrite, isOwnFolder }: Destination): Promise<boolean> {
  const refuse = (fault: string, cure = ''): GreenforkError =>
    new GreenforkError('bad-option', `${path} ${fault}. Choose another --out${cure}.`);
  const found = await unlessMissing(lstat(path));
  if (found === undefined) return false;
  if (isOwnFolder) {
    if (!found.isDirectory()) throw refuse('is not a folder');
    if (resolve(path) === process.cwd()) throw refuse('is the current folder');
    if ((await namesIn(path)).length === 0) return true;
    if (!(await isOwnFolder(path))) throw refuse('holds files that no export wrote');
  } else if (!found.isFile()) {
    throw refuse(found.isDirectory() ? 'is a folder' : 'is not a plain file');
  }
  if (!overwrite) throw refuse('exists', ', or pass --overwrite');
  return true;
}

/** Has `write` make a file or folder under a draft name, and names it once it is whole. */
export async function publish(
  destination: Destination,
  write: (draft: string) => Promise<void>,
): Promise<void> {
  await check(destination);
  const path = resolve(destination.path);
  const folder = dirname(path);
  const draft = draftIn(folder);
  const removeDraft = (): void => removeFolder(draft);
  await ensureFolder(folder);
  process.on('exit', removeDraft);
  try {
    await write(draft);
    await sync(draft);
    // Writing can take minutes. No `await` stands between the renames, so no signal is handled there.
    const isTaken = await check(destination);
    const replaced = isTaken && destination.isOwnFolder ? draftIn(folder) : undefined;
    if (replaced) renameSync(path, replaced);
    renameSync(draft, path);
    if (replaced) removeFolder(replaced);
    await sync(folder);
  } finally {
    process.off('exit', removeDraft);
    removeDraft();
  }
}
