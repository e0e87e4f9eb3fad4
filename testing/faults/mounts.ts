/** Has `node:fs` serve the paths under `/simulated` from memory, so the product's own file code runs. */
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname } from 'node:path';
import { Writable } from 'node:stream';
import { once } from 'es-toolkit';
import { type Entry, File, Folder, streamOf, systemError } from './memory-disk.ts';

export const SIMULATED = '/simulated/';

export type Change = 'write' | 'sync' | 'link' | 'rename' | 'delete' | 'mkdir';

export interface Mount {
  readonly root: Folder;
  /** Decides what becomes of a change. `make` is given the share of a write that reaches the disk. */
  perform?(change: Change, path: string, make: (share: number) => void): Promise<void>;
}

const mounts = new Map<string, Mount>();
let serial = 0;

/** Returns the mount's path. One disk can have many, which tells who is at work on it. */
export function mount(mounted: Mount) {
  interceptFiles();
  mounts.set(String(++serial), mounted);
  return `${SIMULATED}${serial}`;
}

export function unmount(path: string) {
  mounts.delete(path.slice(SIMULATED.length));
}

const mountOf = (path: string) => mounts.get(path.split('/', 3)[2]!);

function find(path: string) {
  const names = path.split('/');
  let entry: Entry | undefined = mounts.get(names[2]!)?.root;
  for (let depth = 3; depth < names.length && names[depth]; depth++)
    entry = entry instanceof Folder ? entry.names.get(names[depth]!) : undefined;
  return entry;
}

function entryAt(path: string, syscall: string) {
  const entry = find(path);
  if (!entry) throw systemError('ENOENT', syscall, path);
  return entry;
}

function folderAt(path: string, syscall: string) {
  const entry = entryAt(path, syscall);
  if (entry instanceof File) throw systemError('ENOTDIR', syscall, path);
  return entry;
}

export function bytesAt(path: string) {
  const entry = entryAt(path, 'open');
  if (entry instanceof Folder) throw systemError('EISDIR', 'read', path);
  return entry.bytes;
}

function setName(path: string, entry: Entry | undefined, syscall: string) {
  folderAt(dirname(path), syscall).set(path.slice(path.lastIndexOf('/') + 1), entry);
}

function addName(path: string, entry: Entry, syscall: string) {
  if (find(path)) throw systemError('EEXIST', syscall, path);
  setName(path, entry, syscall);
}

async function perform(change: Change, path: string, make: (share: number) => void) {
  await (mountOf(path)?.perform?.(change, path, make) ?? make(1));
}

export function writeFile(path: string, data: string | Uint8Array) {
  const bytes = Buffer.isBuffer(data) ? data : Buffer.from(data);
  return perform('write', path, (share) => {
    setName(path, new File(share < 1 ? bytes.subarray(0, share * bytes.length) : bytes), 'open');
  });
}

function described(entry: Entry, name = '') {
  const isFile = entry instanceof File;
  const { ino, mtimeMs } = entry;
  const size = isFile ? entry.bytes.length : 0;
  const times = { mtimeMs, atimeMs: mtimeMs, birthtimeMs: mtimeMs, mtime: mtimeMs };
  return { name, ino, size, ...times, isFile: () => isFile, isDirectory: () => !isFile };
}

function stat(path: string, options?: { throwIfNoEntry?: boolean }) {
  const entry = options?.throwIfNoEntry === false ? find(path) : entryAt(path, 'stat');
  return entry && described(entry);
}

function readdir(path: string, options?: { withFileTypes?: boolean }) {
  const { names } = folderAt(path, 'scandir');
  if (!options?.withFileTypes) return [...names.keys()];
  return [...names].map(([name, entry]) => described(entry, name));
}

function mkdir(path: string, options?: { recursive?: boolean }) {
  if (options?.recursive && find(path)) return;
  if (options?.recursive) mkdir(dirname(path), options);
  addName(path, new Folder(), 'mkdir');
}

const link = (from: string, to: string) => addName(to, entryAt(from, 'link'), 'link');

function remove(path: string) {
  if (find(path)) setName(path, undefined, 'unlink');
}

function utimes(path: string, _read: unknown, changed: Date | number) {
  Object.assign(entryAt(path, 'utime'), { mtimeMs: Number(changed) });
}

function open(path: string, flags: string) {
  // A file that is opened for writing appears with its first write.
  const opened = flags === 'r' ? entryAt(path, 'open') : undefined;
  return {
    writeFile: (data: string | Uint8Array) => writeFile(path, data),
    sync: () => perform('sync', path, () => (opened ?? find(path))?.sync()),
    close: () => Promise.resolve(),
  };
}

const IMMEDIATE = {
  existsSync: (path: string) => find(path) !== undefined,
  statSync: stat,
  lstatSync: stat,
  readdirSync: readdir,
  readFileSync: bytesAt,
  writeFileSync: (path: string, data: string | Uint8Array) =>
    setName(path, new File(Buffer.from(data)), 'open'),
  linkSync: link,
  rmSync: remove,
  utimesSync: utimes,
  mkdtempSync(prefix: string) {
    mkdir(`${prefix}${++serial}`);
    return `${prefix}${serial}`;
  },
  createReadStream: (path: string) => streamOf(bytesAt(path)),
  createWriteStream(path: string) {
    const pieces: Buffer[] = [];
    return new Writable({
      write(piece: Buffer, _encoding, done) {
        pieces.push(piece);
        done();
      },
      final: (done) => void writeFile(path, Buffer.concat(pieces)).then(() => done(), done),
    });
  },
};

const PROMISED = {
  open,
  stat,
  readdir,
  utimes,
  writeFile,
  readFile: bytesAt,
  access: (path: string) => void entryAt(path, 'access'),
  opendir: (path: string) => readdir(path, { withFileTypes: true }),
  mkdir: (path: string, options?: { recursive?: boolean }) =>
    perform('mkdir', path, () => mkdir(path, options)),
  link: (from: string, to: string) => perform('link', to, () => link(from, to)),
  rm: (path: string) => perform('delete', path, () => remove(path)),
  rename: (from: string, to: string) =>
    perform('rename', to, () => {
      setName(to, entryAt(from, 'rename'), 'rename');
      remove(from);
    }),
};

type Call = (path: unknown, ...rest: unknown[]) => unknown;

function intercept(module: object, name: string, simulated: Call) {
  const calls = module as Record<string, Call>;
  const real = calls[name]!;
  calls[name] = (path, ...rest) =>
    (typeof path === 'string' && path.startsWith(SIMULATED) ? simulated : real)(path, ...rest);
}

const interceptFiles = once(() => {
  for (const [name, call] of Object.entries(IMMEDIATE)) intercept(fs, name, call as Call);
  for (const [name, call] of Object.entries(PROMISED))
    intercept(fs.promises, name, async (...given) => (call as Call)(...given));
  // A new folder is synced with all those above it, and these two are on no simulated disk.
  const { open } = fs.promises;
  const above = { sync: () => Promise.resolve(), close: () => Promise.resolve() };
  fs.promises.open = async (path, ...rest) =>
    SIMULATED.startsWith(String(path)) ? (above as never) : open(path, ...rest);
  syncBuiltinESMExports();
});
