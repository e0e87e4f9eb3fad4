import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ensureFolder, namesIn, replaceFile, sync } from '../base/files.ts';
import { contentId, sha256, sha256OfFile } from '../base/hash.ts';
import { checkName, isName } from '../base/names.ts';
import { Dataset, type DatasetKind } from './dataset.ts';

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

  /** Whether the file with this hash is there, and whole. */
  async hasBlob(hash: string): Promise<boolean> {
    const path = join(this.blobs, hash);
    return /^[\da-f]{64}$/.test(hash) && existsSync(path) && (await sha256OfFile(path)) === hash;
  }
}
