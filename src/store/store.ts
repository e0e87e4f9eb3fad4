import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { GreenforkError } from '../base/errors.ts';
import { ensureFolder, namesIn, replaceFile, sync, unlessMissing } from '../base/files.ts';
import { contentId, sha256, sha256OfFile } from '../base/hash.ts';
import { checkName, isName } from '../base/names.ts';
import { Dataset, type DatasetKind } from './dataset.ts';

const IS_HASH = /^[\da-f]{64}$/;

/** A folder of datasets and blobs. Nothing in it names an absolute path, so it can be moved. */
export class Store {
  readonly root: string;
  readonly blobs: string;

  constructor(root: string) {
    this.root = resolve(root);
    this.blobs = join(this.root, 'blobs');
  }

  /** The same by whatever path the folder is reached, and another for a copy of it. */
  async identity(): Promise<string> {
    await ensureFolder(this.root);
    const { ino, birthtimeMs } = await stat(this.root);
    return contentId([ino, birthtimeMs]);
  }

  dataset(name: string, kind: DatasetKind): Dataset {
    return new Dataset(join(this.root, 'datasets', checkName(name)), name, kind);
  }

  async datasetNames(): Promise<string[]> {
    return (await namesIn(join(this.root, 'datasets'))).filter(isName);
  }

  /** Keeps a file under its SHA-256, and mends a damaged copy. */
  async putBlob(bytes: Uint8Array): Promise<void> {
    const hash = sha256(bytes);
    if (await this.hasBlob(hash)) await sync(this.blobs);
    else await replaceFile(join(this.blobs, hash), bytes);
  }

  /** The file with this hash, which must be whole. `name` is what messages call it. */
  readonly readBlob = async (hash: string, name = 'a file'): Promise<Buffer> => {
    const path = join(this.blobs, hash);
    const bytes = IS_HASH.test(hash) ? await unlessMissing(readFile(path)) : undefined;
    const found = bytes && sha256(bytes);
    if (bytes && found === hash) return bytes;
    const fault = found ? `has changed: its SHA-256 was ${hash}, and is ${found}` : 'is missing';
    const message = `The store's copy of ${name} ${fault}. Copy the original to ${path}, or run \`greenfork dataset rebuild\`.`;
    throw new GreenforkError('corrupt', message);
  };

  /** Whether the file with this hash is there, and whole. */
  async hasBlob(hash: string): Promise<boolean> {
    const path = join(this.blobs, hash);
    return IS_HASH.test(hash) && existsSync(path) && (await sha256OfFile(path)) === hash;
  }
}
