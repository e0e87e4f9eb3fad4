import { lstat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { GreenforkError } from '../../base/errors.ts';
import { namesIn, unlessMissing } from '../../base/files.ts';
import { writeAtomically } from '../../base/atomic-write.ts';

export interface Destination {
  readonly path: string;
  readonly overwrite: boolean;
  /** Given where the export is a folder: whether one holds an earlier export and nothing else. */
  readonly isOwnFolder?: (path: string) => Promise<boolean>;
}

/** Throws if the path may not be written. Returns whether something has to make way. */
export async function checkDestination({
  path,
  overwrite,
  isOwnFolder,
}: Destination): Promise<boolean> {
  const refuse = (fault: string, hint = ''): GreenforkError =>
    new GreenforkError('bad-option', `${path} ${fault}. Choose another --out${hint}.`);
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

/** Has `write` make the export, and puts it in place once it is whole. */
export function publish<Result>(
  destination: Destination,
  write: (draft: string) => Promise<Result>,
): Promise<Result> {
  const replacesFolder = async (): Promise<boolean> =>
    (await checkDestination(destination)) && destination.isOwnFolder !== undefined;
  return writeAtomically(destination.path, replacesFolder, write);
}
