import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createOnce, namesIn } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { isName } from '../base/names.ts';
import { Dataset, type DatasetKind } from './dataset.ts';

/** A folder of datasets and blobs. Nothing in it names an absolute path, so it can be moved. */
export class Store {
  readonly root: string;

  constructor(root: string) {
    this.root = resolve(root);
  }

  dataset(name: string, kind: DatasetKind): Dataset {
    return new Dataset(join(this.root, 'datasets'), name, kind);
  }

  async datasetNames(): Promise<string[]> {
    return (await namesIn(join(this.root, 'datasets'))).filter(isName);
  }

  /** Keeps a file under its SHA-256. */
  async putBlob(bytes: Uint8Array): Promise<void> {
    const path = join(this.root, 'blobs', sha256(bytes));
    if (!existsSync(path)) await createOnce(path, bytes);
  }
}
