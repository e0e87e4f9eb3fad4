import { constants, existsSync, type Stats, statSync } from 'node:fs';
import { access, link, readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { GreenforkError, systemCode } from '../base/errors.ts';
import { createOnce, ensureFolder, replaceFile, sync, unlessMissing } from '../base/files.ts';
import { contentId } from '../base/hash.ts';
import type { LocalFiles, Storage, StoredFile } from './storage.ts';

function described(path: string, { size, ino, mtimeMs }: Stats): StoredFile {
  return { path, size, changedAt: mtimeMs, stamp: `${ino}:${mtimeMs}` };
}

/** A store in a folder. Its disk must have hard links. */
export class Disk implements Storage {
  constructor(private readonly root: string) {}

  read(path: string): Promise<Buffer | undefined> {
    return unlessMissing(readFile(path));
  }

  /** A turn of the event loop takes far longer than the call, and a commit makes dozens. */
  stat(path: string): Promise<StoredFile | undefined> {
    const found = statSync(path, { throwIfNoEntry: false });
    return Promise.resolve(found?.isFile() ? described(path, found) : undefined);
  }

  async list(folder: string, after = ''): Promise<string[]> {
    // Most folders of marks do not exist, and an error is slow to make.
    const names = existsSync(folder) ? await unlessMissing(readdir(folder)) : undefined;
    return (names ?? []).filter((name) => name > after).sort();
  }

  existing(folder: string, names: readonly string[]): Promise<string[]> {
    const has = (name: string): boolean =>
      statSync(`${folder}/${name}`, { throwIfNoEntry: false }) !== undefined;
    return Promise.resolve(names.filter(has));
  }

  async *walk(folder: string): AsyncGenerator<StoredFile> {
    const entries = (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? [];
    const names = entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
    for (const name of names.sort()) {
      const path = join(folder, name);
      const file = await this.stat(path);
      if (file) yield file;
      else if (name.endsWith('/')) yield* this.walk(path);
    }
  }

  create(path: string, data: string | Uint8Array): Promise<boolean> {
    return createOnce(path, data);
  }

  replace(path: string, data: string | Uint8Array): Promise<void> {
    return replaceFile(path, data);
  }

  async add(path: string, write: (local: string) => Promise<void>): Promise<StoredFile> {
    await ensureFolder(dirname(path));
    try {
      await write(path);
    } catch (error) {
      await rm(path, { force: true });
      throw error;
    }
    await sync(path);
    return this.named(path);
  }

  async copy(from: string, to: string): Promise<StoredFile> {
    await ensureFolder(dirname(to));
    await link(from, to);
    return this.named(to);
  }

  remove(path: string): Promise<void> {
    return rm(path, { recursive: true, force: true });
  }

  async sync(folder: string): Promise<void> {
    await unlessMissing(sync(folder));
  }

  borrow(paths: readonly string[]): Promise<LocalFiles> {
    return Promise.resolve({ paths, release: () => Promise.resolve() });
  }

  async checkWritable(folder: string): Promise<void> {
    let nearest = folder;
    while (!existsSync(nearest)) nearest = dirname(nearest);
    if (!statSync(nearest).isDirectory()) {
      const message = `The store needs a folder at ${nearest}, which is a file. Choose another --store.`;
      throw new GreenforkError('system', message);
    }
    await access(nearest, constants.W_OK).catch((error: unknown) => {
      const message = `The store is read-only: ${nearest} cannot be written to (${systemCode(error) ?? ''}). Change its permissions, or choose another --store.`;
      throw new GreenforkError('system', message);
    });
  }

  async identity(): Promise<string> {
    await ensureFolder(this.root);
    const { ino, birthtimeMs } = await stat(this.root);
    return contentId([ino, birthtimeMs]);
  }

  /** Makes a new file's name durable. */
  private async named(path: string): Promise<StoredFile> {
    await sync(dirname(path));
    return described(path, await stat(path));
  }
}
