import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { uniqBy } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { mapConcurrently } from '../../base/concurrency.ts';
import { atPath, GreenforkError } from '../../base/errors.ts';
import { sha256OfFile } from '../../base/hash.ts';
import { isBucketAddress } from '../../storage/address.ts';
import { filesUnder, type StoredFile, withLocalFiles } from '../../storage/storage.ts';
import { type DatasetVersion, tablesOf } from '../dataset.ts';
import { bytesIn, type DataFile } from '../delta-actions.ts';
import type { DeltaTable } from '../delta-table.ts';
import { checkCopy, CHECKSUM, isUntouched } from '../file-checks.ts';
import type { Progress } from '../progress.ts';
import type { Store } from '../store.ts';
import { blobsOf } from '../validation.ts';
import { inParts, partOf } from './parts.ts';
import type { Step } from './plan.ts';

const FILES_AT_ONCE = 4;

export interface Sent {
  files: number;
  blobs: number;
  bytes: number;
}

export interface Route {
  readonly from: Store;
  readonly to: Store;
  /** Grows with all that is sent. */
  readonly sent: Sent;
}

/** Some files of one table of the source. */
interface FileBatch {
  readonly version: DatasetVersion;
  readonly from: DeltaTable;
  readonly to: DeltaTable;
  readonly files: readonly DataFile[];
}

/** Brings data files, under their own names, and the blobs that their rows refer to. */
export class Sender {
  /** By path, what the destination's tables have. */
  private readonly stored = new Map<string, StoredFile>();
  /** By path, the files that the destination's versions name, and those that have arrived. */
  private readonly known = new Map<string, DataFile>();
  private readonly blobs = new Set<string>();

  constructor(
    private readonly route: Route,
    private readonly progress: Progress,
  ) {}

  /** `base` is the destination's latest version. */
  async send(steps: readonly Step[], base: DatasetVersion): Promise<void> {
    for (const version of [base, ...steps.flatMap(({ present }) => present ?? [])])
      for (const { delta, snapshot } of tablesOf(version))
        for (const file of snapshot.files) this.known.set(delta.pathOf(file), file);
    for (const { delta } of tablesOf(base))
      for (const file of await filesUnder(delta.storage, delta.folder))
        this.stored.set(file.path, file);
    const batches = this.batchesFor(steps, base);
    const total = bytesIn(batches.flatMap(({ files }) => files));
    let done = 0;
    for (const batch of batches) {
      await this.sendBatch(batch, ({ size }) => this.progress.report((done += size) / (total + 1)));
    }
  }

  /** A file of the source as the destination's table has it. */
  entryOf(file: DataFile, to: DeltaTable): DataFile {
    const entry = this.known.get(to.pathOf(file));
    if (!entry) throw new Error(`${file.path} was not sent`);
    return entry;
  }

  private batchesFor(steps: readonly Step[], base: DatasetVersion): FileBatch[] {
    const version = at(steps, steps.length - 1).source;
    return tablesOf(base).flatMap(({ delta: to }, index) => {
      const isInPlace = (file: DataFile): boolean => {
        const entry = this.known.get(to.pathOf(file));
        const found = this.stored.get(to.pathOf(file));
        return !!entry && found?.size === entry.size && isUntouched(entry, found.changedAt);
      };
      const needed = steps.flatMap(({ source, present }) =>
        at(tablesOf(source), index).snapshot.files.filter(
          (file) => !present || this.known.has(to.pathOf(file)),
        ),
      );
      const lacking = uniqBy(needed, ({ path }) => path).filter((file) => !isInPlace(file));
      const from = at(tablesOf(version), index).delta;
      return inParts(lacking).map((files) => ({ version, from, to, files }));
    });
  }

  /** The blobs go first, so a data file that has arrived stands for them too. */
  private async sendBatch(batch: FileBatch, onFile: (file: DataFile) => void): Promise<void> {
    const { version, from, to } = batch;
    const { signal } = this.progress;
    const files: DataFile[] = [];
    for (const file of batch.files) {
      if (await this.hasArrived(file, to)) onFile(file);
      else files.push(file);
    }
    if (files.length === 0) return;
    const paths = files.map((file) => from.pathOf(file));
    const borrowing = from.storage.borrow(paths, { fresh: true, once: true, signal });
    await withLocalFiles(borrowing, async (locals) => {
      for (const [index, file] of files.entries())
        await checkCopy(file, { path: at(paths, index), local: at(locals, index) }, 'every byte');
      await this.sendBlobs(partOf(version, from, files));
      await mapConcurrently([...files.entries()], FILES_AT_ONCE, async ([index, file]) => {
        signal.throwIfAborted();
        await this.sendFile(file, at(locals, index), to);
        onFile(file);
      });
    });
  }

  /** Whether an earlier run has left a file whole. */
  private async hasArrived(file: DataFile, to: DeltaTable): Promise<boolean> {
    const path = to.pathOf(file);
    const found = this.stored.get(path);
    const checksum = file.tags?.[CHECKSUM];
    if (found?.size !== file.size || checksum === undefined) return false;
    // A bucket takes a file whole and checked, or not at all. One that a version names was changed since.
    const isSure = isBucketAddress(path) && !this.known.has(path);
    if (!isSure && (await this.hashOf(path)) !== checksum) return false;
    await to.storage.sync(path);
    await to.storage.sync(to.folder);
    this.note(file, checksum, found);
    return true;
  }

  private async sendBlobs(part: DatasetVersion): Promise<void> {
    const { from, to, sent } = this.route;
    for await (const { hash, bytes } of blobsOf(from, part, this.blobs)) {
      this.progress.signal.throwIfAborted();
      if (await to.hasBlob(hash)) continue;
      await to.putBlob(bytes);
      sent.blobs += 1;
      sent.bytes += bytes.length;
    }
  }

  private async sendFile(file: DataFile, local: string, to: DeltaTable): Promise<void> {
    const path = to.pathOf(file);
    // Another engine's file gets its checksum here.
    const checksum = file.tags?.[CHECKSUM] ?? (await sha256OfFile(local));
    const write = async (draft: string): Promise<void> => {
      await atPath(draft, pipeline(createReadStream(local), createWriteStream(draft)));
      if ((await sha256OfFile(draft)) === checksum) return;
      const message = `${path} changed while it was copied. Check the disks, and run the same command again.`;
      throw new GreenforkError('system', message);
    };
    if (this.stored.has(path)) await to.storage.remove(path);
    this.note(file, checksum, await to.storage.add(path, write, { once: true }));
    this.route.sent.files += 1;
    this.route.sent.bytes += file.size;
  }

  private note(file: DataFile, checksum: string, { path, changedAt }: StoredFile): void {
    const tags = { ...file.tags, [CHECKSUM]: checksum };
    this.known.set(path, { ...file, tags, modificationTime: Math.round(changedAt) });
  }

  private hashOf(path: string): Promise<string> {
    const options = { fresh: true, once: true, signal: this.progress.signal };
    return withLocalFiles(this.route.to.storage.borrow([path], options), (paths) =>
      sha256OfFile(at(paths, 0)),
    );
  }
}
