import { GreenforkError } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { checkName, isName } from '../base/names.ts';
import { storeAddress } from '../storage/address.ts';
import { openStorage } from '../storage/open.ts';
import { type Storage, within } from '../storage/storage.ts';
import { Dataset, type DatasetKind } from './dataset.ts';

const IS_HASH = /^[\da-f]{64}$/;

/** Datasets and blobs, in a folder or a bucket. Nothing in it names its address, so it can be moved. */
export class Store {
  /** An absolute path, or `s3://BUCKET/PREFIX`. */
  readonly root: string;
  readonly blobs: string;
  readonly storage: Storage;
  /** A dataset remembers its newest version, and then reads only the commits after that. */
  private readonly opened = new Map<string, Dataset>();

  constructor(address: string, storageAt: (root: string) => Storage = openStorage) {
    this.root = storeAddress(address);
    this.blobs = within(this.root, 'blobs');
    this.storage = storageAt(this.root);
  }

  folderOf(name: string): string {
    return within(this.root, 'datasets', checkName(name));
  }

  dataset(name: string, kind: DatasetKind): Dataset {
    const known = this.opened.get(name);
    if (known?.kind === kind) return known;
    const dataset = new Dataset(this.storage, this.folderOf(name), name, kind);
    this.opened.set(name, dataset);
    return dataset;
  }

  async datasetNames(): Promise<string[]> {
    return (await this.storage.list(within(this.root, 'datasets'))).filter(isName);
  }

  /** Of all its files, with the file log's. It lists every one of them. */
  async bytesUsed(): Promise<number> {
    let bytes = 0;
    for await (const { size } of this.storage.walk(this.root)) bytes += size;
    return bytes;
  }

  /** Keeps a file under its SHA-256, and mends a damaged copy. */
  async putBlob(bytes: Uint8Array): Promise<void> {
    const hash = sha256(bytes);
    if (await this.hasBlob(hash)) await this.storage.sync(this.blobs);
    else await this.storage.replace(within(this.blobs, hash), bytes);
  }

  /** The file with this hash, which must be whole. `name` is what messages call it. */
  readonly readBlob = async (hash: string, name = 'a file'): Promise<Buffer> => {
    const bytes = await this.uncheckedBlob(hash);
    const found = bytes && sha256(bytes);
    if (bytes && found === hash) return bytes;
    const fault = found ? `has changed: its SHA-256 was ${hash}, and is ${found}` : 'is missing';
    const message = `The store's copy of ${name} ${fault}. Copy the original to ${within(this.blobs, hash)}, or run \`greenfork dataset rebuild\`.`;
    throw new GreenforkError('corrupt', message);
  };

  /** Whether the file with this hash is there, and whole. */
  async hasBlob(hash: string): Promise<boolean> {
    return (await this.wholeBlob(hash)) !== undefined;
  }

  /** Nothing if the file with this hash is missing or damaged. */
  async wholeBlob(hash: string): Promise<Buffer | undefined> {
    const bytes = await this.uncheckedBlob(hash);
    return bytes && sha256(bytes) === hash ? bytes : undefined;
  }

  private async uncheckedBlob(hash: string): Promise<Buffer | undefined> {
    return IS_HASH.test(hash) ? this.storage.read(within(this.blobs, hash)) : undefined;
  }
}
