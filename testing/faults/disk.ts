import { AsyncLocalStorage } from 'node:async_hooks';
import * as fs from 'node:fs';
import type * as FsPromises from 'node:fs/promises';
import { dirname, relative } from 'node:path';
import { DuckDBConnection } from '@duckdb/node-api';
import type { Durability } from './durability.ts';

export const AREAS = ['log', 'rest'] as const;

/** What happens at one change to the disk. */
export interface Fault {
  /**
   * `fail` refuses it, after half of a write. `lie` does it and reports failure. `full` fails it and
   * every later write. `crash` is a `fail` that ends the process, and `stall` waits before it.
   */
  kind: 'fail' | 'lie' | 'full' | 'crash' | 'stall';
  /** Changes are counted by area, since a materialiser works on both at once. */
  area: (typeof AREAS)[number];
  at: number;
}

type Operation = 'write' | 'sync' | 'link' | 'rename' | 'delete' | 'mkdir';

/** One process's view of the disk, for the length of one step. */
export class Actor {
  /** The operation that met the fault, once one has. */
  struck: Operation | undefined;
  isDead = false;
  private readonly counts = { log: 0, rest: 0 };

  constructor(
    readonly disk: Durability,
    private readonly fault: Fault | undefined,
    private readonly options: {
      meanwhile?: () => Promise<void>;
      ignoresSync?: boolean | undefined;
    } = {},
  ) {}

  run<T>(work: () => Promise<T>) {
    return current.run(this, work);
  }

  /** `change` is given the share of a write that reaches the disk. */
  async perform<T>(operation: Operation, path: string, change: (share: number) => T | Promise<T>) {
    const area = relative(this.disk.root, path).startsWith('log') ? 'log' : 'rest';
    const isHit = this.fault?.area === area && this.fault.at === this.counts[area]++;
    const kind = isHit ? this.fault?.kind : undefined;
    if (isHit) this.struck = operation;
    if (kind === 'stall') await current.exit(() => this.options.meanwhile!());
    const isFull = this.struck && this.fault?.kind === 'full' && operation !== 'delete';
    const error = Object.assign(new Error(`injected fault at ${operation} of ${path}`), {
      code: isFull ? 'ENOSPC' : 'EIO',
      syscall: operation,
    });
    if (this.isDead) throw error;
    this.isDead = kind === 'crash';
    const fails = kind === 'fail' || kind === 'crash' || isFull;
    if (fails && operation !== 'write') throw error;
    const result = await change(fails ? 0.5 : 1);
    if (operation !== 'sync') this.disk.noteNames(dirname(path));
    else if (!this.options.ignoresSync) this.disk.noteSync(path);
    if (fails || kind === 'lie') throw error;
    return result;
  }
}

const current = new AsyncLocalStorage<Actor>();

function actorFor(path: fs.PathLike) {
  const actor = current.getStore();
  return `${String(path)}/`.startsWith(`${actor?.disk.root}/`) ? actor : undefined;
}

/** DuckDB writes its files by itself, so its `COPY` counts as one write. */
function interceptCopies() {
  const { run } = DuckDBConnection.prototype;
  DuckDBConnection.prototype.run = function (this: DuckDBConnection, sql, ...rest) {
    const path = /^\s*COPY [^]* TO '(.*)'/.exec(sql)?.[1] ?? '';
    const actor = actorFor(path);
    if (!actor) return run.call(this, sql, ...rest);
    return actor.perform('write', path, async (share) => {
      // Under another name, so that no other thread changes the watched folder.
      const aside = `${actor.disk.root}.${path.split('/').at(-1)}`;
      const result = await run.call(this, sql.replace(`'${path}'`, `'${aside}'`));
      fs.truncateSync(aside, Math.floor(share * fs.statSync(aside).size));
      fs.renameSync(aside, path);
      return result;
    });
  };
}

/** `node:fs/promises`, with each change inside an actor's disk passing through that actor. */
export function faultyFs(real: typeof FsPromises): typeof FsPromises {
  interceptCopies();
  const handleFor = (actor: Actor, path: string) => ({
    writeFile: (data: string | Buffer) =>
      actor.perform('write', path, (share) => {
        const bytes = Buffer.from(data);
        fs.writeFileSync(path, bytes.subarray(0, share * bytes.length));
      }),
    sync: () => actor.perform('sync', path, () => undefined),
    close: () => Promise.resolve(),
  });
  return {
    ...real,
    async open(path: string, flags: string) {
      const actor = actorFor(path);
      if (actor && flags === 'r') fs.statSync(path);
      if (actor) return handleFor(actor, path);
      // The folders above the disk are not simulated, and need no slow, real sync.
      const isAbove = current.getStore()?.disk.root.startsWith(path);
      return isAbove
        ? { sync: () => Promise.resolve(), close: () => Promise.resolve() }
        : real.open(path, flags);
    },
    link: (from: string, to: string) =>
      actorFor(to)?.perform('link', to, () => fs.linkSync(from, to)) ?? real.link(from, to),
    rename: (from: string, to: string) =>
      actorFor(to)?.perform('rename', to, () => fs.renameSync(from, to)) ?? real.rename(from, to),
    rm: (path: string, options: fs.RmOptions) =>
      actorFor(path)?.perform('delete', path, () => fs.rmSync(path, options)) ??
      real.rm(path, options),
    mkdir(path: string, options: fs.MakeDirectoryOptions) {
      const actor = actorFor(path);
      if (!actor) return real.mkdir(path, options);
      return actor.perform('mkdir', path, () => {
        fs.mkdirSync(path, options);
        for (let made = path; made !== actor.disk.root; made = dirname(made))
          actor.disk.noteNames(dirname(made));
      });
    },
  } as unknown as typeof FsPromises;
}
