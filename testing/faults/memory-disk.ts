import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';

/** An error as Node's file functions give it. Most are expected, and a stack is slow to make. */
export function systemError(code: string, syscall: string, path: string): Error {
  const message = `${code}: ${syscall} '${path}'`;
  return Object.assign(Object.create(Error.prototype) as Error, { message, code, syscall, path });
}

const hashes = new WeakMap<Buffer, string>();

/** A file's bytes never change in place, so they are hashed once. */
export function hashOf(bytes: Buffer) {
  if (!hashes.has(bytes)) hashes.set(bytes, createHash('sha1').update(bytes).digest('hex'));
  return hashes.get(bytes)!;
}

export function streamOf(bytes: Uint8Array) {
  const stream = new Readable();
  stream.push(bytes);
  stream.push(null);
  return stream;
}

let inodes = 0;

export class File {
  readonly ino = ++inodes;
  mtimeMs = Date.now();
  isSynced = false;

  constructor(public bytes: Buffer) {}

  sync() {
    this.isSynced = true;
  }

  cutPower(luck: () => number) {
    if (!this.isSynced) this.bytes = this.bytes.subarray(0, luck() * this.bytes.length);
    this.sync();
  }
}

export type Entry = File | Folder;

/**
 * A folder in memory, which knows what of it would survive a power cut: a file's content if it was
 * synced, and a folder's names as of its last sync or any later moment.
 */
export class Folder {
  readonly ino = ++inodes;
  readonly mtimeMs = Date.now();
  readonly names = new Map<string, Entry>();
  /** Each change since the last sync, with what the name stood for before it. */
  private unsynced: [name: string, before: Entry | undefined][] = [];

  /** Without an entry, deletes the name. */
  set(name: string, entry?: Entry) {
    this.unsynced.push([name, this.names.get(name)]);
    if (entry) this.names.set(name, entry);
    else this.names.delete(name);
  }

  sync() {
    this.unsynced = [];
  }

  /** `luck` gives the share of each file's and folder's unsynced changes that reached the disk. */
  cutPower(luck: () => number) {
    const lost = this.unsynced.slice(Math.floor(luck() * (this.unsynced.length + 1)));
    for (const [name, before] of lost.reverse()) this.set(name, before);
    this.sync();
    for (const entry of this.names.values()) entry.cutPower(luck);
  }
}
