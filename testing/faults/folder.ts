import { Store } from '../../src/store/store.ts';
import type { Actor, Medium } from './actor.ts';
import { Folder, systemError } from './memory-disk.ts';
import { type Change, mount, unmount } from './mounts.ts';

/**
 * A store on a disk that fails. `fail` refuses a change, after half of a write. `lie` makes it and
 * reports failure. `full` fails it and every later write. `crash` is a `fail` that ends the process,
 * and `stall` lets others work first.
 */
export class FaultyFolder implements Medium {
  readonly kinds = ['fail', 'lie', 'full', 'crash', 'crash', 'stall', 'stall', 'stall'] as const;
  private readonly root = new Folder();
  private readonly paths: string[] = [];

  constructor(private readonly planted: { ignoresSync?: boolean } = {}) {}

  shareOfOperations() {
    return 1;
  }

  open(actorNow: () => Actor | undefined) {
    const path = mount({
      root: this.root,
      perform: (change, changed, make) => this.perform(actorNow(), change, changed, make),
    });
    this.paths.push(path);
    return new Store(path);
  }

  cutPower(luck: () => number) {
    this.root.cutPower(luck);
  }

  async settle() {}

  close() {
    this.paths.forEach(unmount);
  }

  private async perform(
    actor: Actor | undefined,
    change: Change,
    path: string,
    make: (share: number) => void,
  ) {
    if (!actor) throw new Error(`A reader has changed ${path}`);
    const kind = actor.meet(change, /^\/\w+\/\d+\/log\b/.test(path) ? 'log' : 'rest');
    if (kind === 'stall') await actor.stall();
    else if (kind) actor.mayFail = true;
    const isFull = actor.struck && actor.fault?.kind === 'full' && change !== 'delete';
    const error = () => systemError(isFull ? 'ENOSPC' : 'EIO', change, path);
    if (actor.isDead) throw error();
    actor.isDead = kind === 'crash';
    const fails = kind === 'fail' || kind === 'crash' || isFull;
    if (fails && change !== 'write') throw error();
    if (change !== 'sync' || !this.planted.ignoresSync) make(fails ? 0.5 : 1);
    if (fails || kind === 'lie') throw error();
  }
}
