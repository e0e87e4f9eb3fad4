import { deepStrictEqual, ok } from 'node:assert/strict';
import { range } from 'es-toolkit';
import { materialize } from '../../consumers/materializer.ts';
import type { Feed } from '../../consumers/projection.ts';
import { feedOf } from '../../consumers/projections.ts';
import { rebuild } from '../../consumers/rebuild.ts';
import { trimLog } from '../../consumers/trim.ts';
import { Upkeep } from '../../consumers/upkeep.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { pick, type Random } from '../../src/base/random.ts';
import { sendBlob } from '../../src/log/blobs.ts';
import { appendEvents } from '../../src/log/event-log.ts';
import { FileLog } from '../../src/log/file-log.ts';
import { numberedName } from '../../src/storage/numbered.ts';
import { within } from '../../src/storage/storage.ts';
import { compact } from '../../src/store/compaction.ts';
import { KEPT_COMMITS } from '../../src/store/expiry.ts';
import { openReference } from '../../src/store/references.ts';
import {
  deleteTag,
  isExpired,
  putTag,
  readTags,
  tableIdOf,
  updateTags,
} from '../../src/store/tags.ts';
import { vacuum } from '../../src/store/vacuum.ts';
import { Actor, type Fault, type Medium } from './actor.ts';
import { Attempts, KEYS } from './attempts.ts';
import { tick, TICK_MS } from './machine.ts';
import { type Contents, contentsOf, Model } from './model.ts';

/** More than the files of tags that are kept, so that a slow writer finds its number free again. */
const MANY_CHANGES = 22;

export const STEPS = [
  'send',
  'garbage',
  'blob',
  'materialize',
  'compact',
  'tag',
  'untag',
  'retag',
  'vacuum',
  'trim',
  'upkeep',
  'rebuild',
] as const;

/** No schedule draws a repair: others rightly fail while it is due, and it needs the whole log. */
export type Step = (typeof STEPS)[number] | 'repair';

/** Refusals that are right: the version was vacuumed, or there is nothing to rebuild from yet. */
const REFUSALS: Partial<Record<Step, string[]>> = {
  tag: ['unknown-version'],
  rebuild: ['empty-dataset', 'log-replaced'],
};

interface Process {
  readonly feed: Feed;
  actor?: Actor;
}

function expectNone(faults: readonly string[], where: string) {
  if (faults.length > 0) throw new Error(`${faults.join(', ')} (${where})`);
}

/** The real log, materialiser and store on a faulty medium, beside a model of what they have promised. */
export class Simulation {
  readonly trace: string[] = [];
  private readonly model = new Model();
  /** Processes outlive their steps, so that what they remember goes out of date. */
  private idle: Process[] = [];
  private readonly stalled = new Set<Actor>();
  private needsRepair = false;
  private readonly attempts = new Attempts();
  private readonly promised = {
    rows: new Set<string>(),
    tags: new Map<string, Contents>(),
    deletedTags: new Set<string>(),
    blobs: new Set<string>(),
  };

  constructor(
    readonly medium: Medium,
    private readonly random: Random,
  ) {}

  /** Runs a step in a process that may meet a fault, and returns the operation that met it. */
  async step(step: Step, fault?: Fault, meanwhile?: () => Promise<void>) {
    this.trace.push(`${step} ${fault ? JSON.stringify(fault) : ''}`);
    tick();
    const process = this.idle.splice(Math.floor(this.random() * 3), 1)[0] ?? this.start();
    let interruption = Promise.resolve();
    const actor: Actor = new Actor(fault, () => {
      this.stalled.add(actor);
      interruption = meanwhile!().finally(() => this.stalled.delete(actor));
      return interruption;
    });
    process.actor = actor;
    let failure: unknown;
    try {
      const keepPromise = await this[step](process.feed);
      if (!actor.isDead) keepPromise?.();
    } catch (error) {
      const code = error instanceof GreenforkError ? error.code : '';
      // Two rebuilds at once share their work, and one may fail when the other ends.
      const mayFail = actor.mayFail || actor.isDead || (actor.wasStalled && step === 'rebuild');
      if (!mayFail && !REFUSALS[step]?.includes(code)) failure = error;
    }
    await interruption;
    if (failure) throw failure;
    if (!actor.isDead) this.idle.push(process);
    this.trace.push(`  ${step} ends${actor.struck ? `, struck at a ${actor.struck}` : ''}`);
    return actor.struck;
  }

  async cutPower(luck: () => number) {
    this.trace.push('power cut');
    for (const actor of this.stalled) actor.isDead = true;
    this.medium.cutPower(luck);
    this.idle = [];
    if (!this.needsRepair) await this.check();
  }

  /** Once the faults stop, everything that was acknowledged must arrive. */
  async finish() {
    await this.medium.settle();
    await this.step('materialize');
    const { dataset, store } = this.start().feed;
    expectNone(this.model.missingFrom(await contentsOf(await dataset.at())), 'at the end');
    for (const hash of this.promised.blobs) ok(await store.hasBlob(hash), `lost: blob ${hash}`);
    await this.check();
  }

  /** Spoils a commit of the primary table, so that a rebuild must move all tables aside. */
  async damage() {
    this.trace.push('damage');
    this.needsRepair = true;
    this.idle = [];
    const { dataset } = Object.assign(this.start(), { actor: new Actor() }).feed;
    await dataset.storage.replace(within(dataset.primary.log.folder, numberedName(1, 'json')), '?');
  }

  private start() {
    const store = this.medium.open(() => process.actor);
    const process: Process = { feed: feedOf(store, FileLog.inside(store), 'd') };
    return process;
  }

  /** Every version that was not vacuumed is whole, and nothing that was promised is gone. */
  private async check() {
    const { dataset } = this.start().feed;
    const latest = await dataset.at();
    const tags = await readTags(dataset);
    // A reader that starts from the first version reads each commit once.
    const { dataset: inOrder } = this.start().feed;
    for (const version of range(latest.version + 1)) {
      if (isExpired(tags, tableIdOf(latest), version)) continue;
      const contents = await contentsOf(await inOrder.at(version));
      expectNone(this.model.faultsIn(contents), `in version ${version}`);
    }
    const { rows } = await contentsOf(latest);
    const lost = [...this.promised.rows].filter((row) => !rows.includes(row));
    expectNone(
      lost.map((row) => `lost: ${row}`),
      'in the latest version',
    );
    for (const [tag, contents] of this.promised.tags)
      deepStrictEqual(await contentsOf(await openReference(dataset, tag)), contents);
    for (const { name } of tags.tags)
      ok(!this.promised.deletedTags.has(name), `unexpected: the deleted tag ${name}`);
  }

  // Each step returns what to note as promised, if its process lives to report success.

  private async send({ log }: Feed) {
    const attempt = this.attempts.draw(this.random);
    if (!attempt) return undefined;
    const events = attempt.unsent.slice(0, pick([2, 3, 99, 99], this.random));
    const isLast = events.length === attempt.unsent.length;
    if (isLast) this.model.finishing(attempt.key, attempt.name);
    attempt.isSending = true;
    // After a failure the same events are sent again, which is how resends arise.
    await appendEvents(log, 'd', events).finally(() => (attempt.isSending = false));
    return () => {
      attempt.unsent.splice(0, events.length);
      if (isLast) this.model.acknowledge(attempt.key);
    };
  }

  private async garbage({ log }: Feed) {
    const value = `garbage-${this.model.garbage.sent.size}`;
    this.model.garbage.sent.add(value);
    await log.append('d', [{ key: pick(KEYS, this.random), value }]);
    return () => void this.model.garbage.acknowledged.add(value);
  }

  private async blob({ log }: Feed) {
    const hash = await sendBlob(log, 'd', Buffer.from(`blob ${this.trace.length}`));
    return () => void this.promised.blobs.add(hash);
  }

  private async materialize(feed: Feed) {
    const before = await feed.dataset.latestVersion();
    const version = await materialize(feed, { rowsPerVersion: pick([1, 1000], this.random) });
    const rows =
      version.version > before
        ? await contentsOf(version).then(
            ({ rows }) => rows,
            () => [],
          )
        : [];
    return () => rows.forEach((row) => this.promised.rows.add(row));
  }

  private async compact({ dataset }: Feed) {
    await compact(dataset, 2 ** 20);
    return undefined;
  }

  private async tag({ dataset }: Feed) {
    const name = `t${this.trace.length}`;
    const { dataset: undisturbed } = this.start().feed;
    const latest = await undisturbed.latestVersion();
    if (latest < 0) return undefined;
    const ref = String(Math.floor(this.random() * (latest + 1)));
    const contents = await contentsOf(await openReference(undisturbed, ref));
    await putTag(dataset, await openReference(dataset, ref), name, false);
    return () => void this.promised.tags.set(name, contents);
  }

  private async untag({ dataset }: Feed) {
    if (this.promised.tags.size === 0) return undefined;
    const name = pick([...this.promised.tags.keys()], this.random);
    // A deletion that fails may still have happened.
    this.promised.tags.delete(name);
    await deleteTag(dataset, name);
    return () => void this.promised.deletedTags.add(name);
  }

  /** Writes so many files of tags that the old ones are deleted. */
  private async retag({ dataset }: Feed) {
    for (let count = 0; count < MANY_CHANGES; count++)
      await updateTags(dataset, (present) => {
        const copies = present.tags.slice(0, 1).map((tag) => ({ ...tag, name: 'copy' }));
        const others = present.tags.filter(({ name }) => name !== 'copy');
        const hasCopy = others.length < present.tags.length;
        return { ...present, tags: hasCopy ? others : [...others, ...copies] };
      });
    return undefined;
  }

  private async vacuum({ dataset }: Feed) {
    const keptCommits = pick([1, 2, 3, KEPT_COMMITS], this.random);
    this.trace.push(`  keeps ${keptCommits} commits`);
    if ((await dataset.latestVersion()) >= 0)
      await vacuum(dataset, { cutoff: Infinity, dryRun: false, keptCommits });
    return undefined;
  }

  private async trim(feed: Feed) {
    await trimLog(feed, false);
    return undefined;
  }

  /** What a follower does between its commits, but for a compaction that needs far more files. */
  private async upkeep(feed: Feed) {
    const steps = pick([0, 3, 10], this.random);
    const keptCommits = pick([1, 2, 3], this.random);
    this.trace.push(`  keeps ${keptCommits} commits, and the versions of ${steps} steps`);
    const upkeep = new Upkeep(feed, { retainHours: (steps * TICK_MS) / 3_600_000, keptCommits });
    if ((await feed.dataset.latestVersion()) >= 0)
      await upkeep.expire(new AbortController().signal);
    return undefined;
  }

  private async rebuild(feed: Feed) {
    await rebuild(feed);
    return undefined;
  }

  private async repair(feed: Feed) {
    await rebuild(feed);
    return () => void (this.needsRepair = false);
  }
}
