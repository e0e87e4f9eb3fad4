import { createReadStream } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { link, open, opendir, readdir, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { atPath, GreenforkError, systemCode } from './errors.ts';
import { makeFolder } from './write.ts';

/** Flushes a file, or a folder's list of names, to the disk. */
export async function sync(path: string): Promise<void> {
  const handle = await open(path, 'r');
  try {
    await atPath(path, handle.sync());
  } finally {
    await handle.close();
  }
}

async function holdsFile(folder: string): Promise<boolean> {
  for await (const entry of (await unlessMissing(opendir(folder))) ?? [])
    if (entry.isFile()) return true;
  return false;
}

/**
 * Makes a folder and its parents so that they survive a power cut. That it exists proves nothing,
 * since its maker may have crashed. That it holds a file does, since files come only after this.
 */
export async function ensureFolder(path: string): Promise<void> {
  if (await holdsFile(path)) return;
  await makeFolder(path);
  for (let folder = resolve(path); folder !== dirname(folder); folder = dirname(folder)) {
    await sync(dirname(folder)).catch((error: unknown) => {
      // A folder that we cannot read or write was not changed by us.
      if (!['EACCES', 'EPERM', 'EROFS', 'EINVAL'].includes(systemCode(error) ?? '')) throw error;
    });
  }
}

export const DRAFT_NAME = /^\.[\da-f-]{36}\.tmp$/;

/** What a write leaves behind if it crashes. Drafts are never read. */
export function draftIn(folder: string): string {
  return join(folder, `.${randomUUID()}.tmp`);
}

/** Deletes the drafts at any depth of a folder that were last changed before `cutoff`. */
export async function removeDrafts(folder: string, cutoff: number): Promise<void> {
  for (const entry of (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? []) {
    const path = join(folder, entry.name);
    if (DRAFT_NAME.test(entry.name)) {
      const changedAt = (await unlessMissing(stat(path)))?.mtimeMs ?? Infinity;
      if (changedAt < cutoff) await rm(path, { recursive: true, force: true });
    } else if (entry.isDirectory()) {
      await removeDrafts(path, cutoff);
    }
  }
}

async function writeThenName(
  path: string,
  data: string | Uint8Array,
  giveName: (from: string, to: string) => Promise<void>,
): Promise<void> {
  const folder = dirname(path);
  await ensureFolder(folder);
  const draft = draftIn(folder);
  try {
    const handle = await open(draft, 'wx');
    try {
      await handle.writeFile(data);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await giveName(draft, path);
    await sync(folder);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Replaces a file durably. A reader sees the old content or the new, never a part. */
export async function replaceFile(path: string, data: string | Uint8Array): Promise<void> {
  await atPath(path, writeThenName(path, data, rename));
}

/** Creates a file durably and whole, unless it exists. Of racing processes exactly one gets `true`. */
export async function createOnce(path: string, data: string | Uint8Array): Promise<boolean> {
  try {
    await atPath(path, writeThenName(path, data, link));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall !== 'link') throw error;
    if (systemCode(error) === 'EEXIST') return false;
    if (!['EPERM', 'ENOTSUP', 'ENOSYS'].includes(systemCode(error) ?? '')) throw error;
    throw new GreenforkError(
      'system',
      `The disk that holds ${dirname(path)} has no hard links. Put --store on one that has.`,
    );
  }
}

/** Resolves to `undefined` where the file or folder does not exist. */
export async function unlessMissing<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** The sorted names in a folder, or none if it does not exist. */
export async function namesIn(folder: string): Promise<string[]> {
  return ((await unlessMissing(readdir(folder))) ?? []).sort();
}

/** Whether two paths lead to one thing that exists. */
export async function isSamePlace(one: string, other: string): Promise<boolean> {
  const real = await unlessMissing(realpath(one));
  return real !== undefined && real === (await unlessMissing(realpath(other)));
}

/** Whether a path is a plain file that begins with a text, as the files do that a command wrote before. */
export async function startsWith(path: string, text: string): Promise<boolean> {
  if (!(await unlessMissing(stat(path)))?.isFile()) return false;
  const start = await buffer(createReadStream(path, { end: Buffer.byteLength(text) - 1 }));
  return start.toString() === text;
}
