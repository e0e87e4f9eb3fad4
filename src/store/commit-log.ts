import { range } from 'es-toolkit';
import * as z from 'zod';
import { GreenforkError } from '../base/errors.ts';
import { parseJson, readJson } from '../base/text.ts';
import { numberedName, numberOf, numbersAmong } from '../storage/numbered.ts';
import { numbersIn, type Storage, within } from '../storage/storage.ts';
import { Watermark } from '../storage/watermark.ts';
import { damaged, REBUILD } from './damage.ts';
import { type DeltaAction, deltaAction, NO_TABLE, replay, type Snapshot } from './delta-actions.ts';
import { checkpointsAmong, decodeCheckpoint, encodeCheckpoint } from './delta-checkpoint.ts';
import { withRowCounts } from './row-counts.ts';

const COMMIT = 'json';
const CHECKPOINT = 'checkpoint.parquet';
const LAST_CHECKPOINT = '_last_checkpoint';

const COMMITS_READ_AT_ONCE = 32;

/** More than the commits between two checkpoints. Looking at so many names takes the place of a listing. */
const WINDOW = 128;

const lastCheckpoint = z.object({ version: z.int().min(0) });

function textOf(actions: readonly DeltaAction[]): string {
  return actions.map((line) => `${JSON.stringify(line)}\n`).join('');
}

/** The files in a table's `_delta_log`. No call on a recent version lists them all. */
export class CommitLog {
  readonly folder: string;
  private readonly start: Watermark;

  constructor(
    private readonly storage: Storage,
    private readonly tableFolder: string,
  ) {
    this.folder = within(tableFolder, '_delta_log');
    this.start = new Watermark(storage, within(tableFolder, '_expired'));
  }

  /** The version from which on every commit is kept. Before it, only tagged versions are. */
  first(): Promise<number> {
    return this.start.read();
  }

  /** As `first`, or the checkpoint up to which another engine has cleaned up the log. */
  async oldest(): Promise<number> {
    const first = await this.first();
    if ((await this.stampOf(first)) !== undefined) return first;
    const names = await this.storage.list(this.folder);
    const next = numbersAmong(names, COMMIT).find((version) => version > first);
    return next !== undefined && checkpointsAmong(names).has(next) ? next : first;
  }

  /** −1 before the first commit. `known` is a version that exists, or −1. */
  async latest(known: number): Promise<number> {
    let version = await this.lastFrom(known >= 0 ? known : await this.recent(), known >= 0);
    // What follows a tagged version may have expired, also while it was being looked for.
    for (let first = await this.first(); version < first && first > 0; first = await this.first())
      version = await this.lastFrom(first, false);
    return version;
  }

  /** What tells a commit's file from any other, if it exists. */
  async stampOf(version: number): Promise<string | undefined> {
    return (await this.storage.stat(this.pathOf(version, COMMIT)))?.stamp;
  }

  /** The actions of each commit from version `first` to `last`. */
  async *read(first: number, last: number): AsyncGenerator<DeltaAction[], void> {
    for (let start = first; start <= last; start += COMMITS_READ_AT_ONCE) {
      const count = Math.min(COMMITS_READ_AT_ONCE, last - start + 1);
      yield* await Promise.all(range(count).map((step) => this.readCommit(start + step)));
    }
  }

  /** False if another writer made that version. */
  async create(version: number, actions: readonly DeltaAction[]): Promise<boolean> {
    const won = await this.storage.create(this.pathOf(version, COMMIT), textOf(actions));
    // The name may have been free only because its commit had expired. Then nothing tells who won.
    await this.checkUnexpired(version);
    return won;
  }

  /** The state from which the commits up to `version` are to be replayed. */
  async checkpointUpTo(version: number): Promise<Snapshot> {
    const [found, names = []] = (await this.checkpointFilesUpTo(version)) ?? [];
    const first = await this.first();
    if (found !== version && version < first) throw this.expired(version);
    if ((found ?? 0) < first && found !== version) {
      // A vacuum may have written it, and raised the mark, after the look for it.
      const isThere = (await this.existing([first], CHECKPOINT)).length > 0;
      if (isThere || (await this.first()) > first) return this.checkpointUpTo(version);
      const message = `The checkpoint ${this.pathOf(first, CHECKPOINT)} is missing, and the commits before it have expired. Restore it from a backup.`;
      throw new GreenforkError('corrupt', message);
    }
    if (found === undefined) return NO_TABLE;
    const cure =
      found <= first && first > 0
        ? 'Restore it from a backup: the commits before it have expired.'
        : `Delete it and ${LAST_CHECKPOINT}: the commits beside them hold the same.`;
    const parts: DeltaAction[][] = [];
    for (const path of names.map((name) => within(this.folder, name))) {
      const bytes = await this.storage.read(path);
      if (!bytes) throw this.expired(found);
      parts.push(await decodeCheckpoint(bytes, { path, cure }));
    }
    const actions = await withRowCounts(this.storage, this.tableFolder, parts.flat());
    return replay(NO_TABLE, actions, found);
  }

  checkpoints(): Promise<number[]> {
    return numbersIn(this.storage, this.folder, CHECKPOINT);
  }

  /** Readers start from the checkpoint that was last written as `isLatest`. */
  async writeCheckpoint(snapshot: Snapshot, isLatest: boolean): Promise<void> {
    const { version } = snapshot;
    const path = this.pathOf(version, CHECKPOINT);
    const { bytes, size } = await encodeCheckpoint(snapshot);
    if (!(await this.storage.create(path, bytes))) await this.sync();
    const pointer = JSON.stringify({ version, size });
    if (isLatest) await this.storage.replace(within(this.folder, LAST_CHECKPOINT), pointer);
  }

  /**
   * Writes a version that does not follow the one before it, and that readers therefore take from its
   * checkpoint. False if it exists.
   */
  async createApart(snapshot: Snapshot, actions: readonly DeltaAction[]): Promise<boolean> {
    const { version } = snapshot;
    if ((await this.stampOf(version)) !== undefined) return false;
    // That of an interrupted writer.
    await this.storage.remove(this.pathOf(version, CHECKPOINT));
    await this.writeCheckpoint(snapshot, false);
    return this.storage.create(this.pathOf(version, COMMIT), textOf(actions));
  }

  /** From now on, only those earlier versions open that have a checkpoint. `first` must have one. */
  startAt(first: number): Promise<void> {
    return this.start.raiseTo(first);
  }

  /** Only for a commit before the first. */
  removeCommit(version: number): Promise<void> {
    return this.storage.remove(this.pathOf(version, COMMIT));
  }

  /** Deletes the commits before `first`, but for those of `kept`. All of these must have checkpoints. */
  async expireBefore(first: number, kept: readonly number[]): Promise<void> {
    await this.startAt(first);
    for (const name of await this.storage.list(this.folder)) {
      const version = numberOf(name) ?? first;
      if (version < first && !kept.includes(version))
        await this.storage.remove(within(this.folder, name));
    }
  }

  /** A commit can be read a moment before it is durable. Call this before relying on it elsewhere. */
  sync(): Promise<void> {
    return this.storage.sync(this.folder);
  }

  private pathOf(version: number, extension: string): string {
    return within(this.folder, numberedName(version, extension));
  }

  private async existing(versions: readonly number[], extension: string): Promise<number[]> {
    const names = versions.map((version) => numberedName(version, extension));
    return numbersAmong(await this.storage.existing(this.folder, names), extension);
  }

  /** The latest checkpoint that is not after `version`. */
  private async checkpointFilesUpTo(version: number): Promise<[number, string[]] | undefined> {
    const nearby = range(Math.max(0, version + 1 - WINDOW), version + 1);
    const found = (await this.existing(nearby, CHECKPOINT)).at(-1);
    // Where another engine has cleaned up since, the commits after that checkpoint may be gone.
    const isUsable = found === version || (await this.stampOf((found ?? -1) + 1)) !== undefined;
    if (isUsable && found !== undefined) return [found, [numberedName(found, CHECKPOINT)]];
    if (isUsable && version < WINDOW) return undefined;
    const all = checkpointsAmong(await this.storage.list(this.folder));
    return [...all].findLast(([number]) => number <= version);
  }

  /** A version that exists, and is the latest or not far from it, or −1. */
  private async recent(): Promise<number> {
    // Only a hint. It may be out of date, damaged, or left from a table that was deleted.
    const pointer = await this.storage.read(within(this.folder, LAST_CHECKPOINT));
    const hinted = pointer && readJson(pointer.toString(), lastCheckpoint)?.version;
    if (hinted !== undefined && (await this.stampOf(hinted)) !== undefined) return hinted;
    return (await numbersIn(this.storage, this.folder, COMMIT)).at(-1) ?? -1;
  }

  /** It looks past a missing commit, so that a reader fails there and no writer fills the hole. */
  private async lastFrom(version: number, isProbablyLast: boolean): Promise<number> {
    if (version < 0) return version;
    if (isProbablyLast && (await this.stampOf(version + 1)) === undefined) return version;
    const found = await this.existing(range(version + 1, version + 1 + WINDOW), COMMIT);
    const last = found.at(-1) ?? version;
    return last < version + WINDOW ? last : this.lastFrom(last, false);
  }

  async readCommit(version: number): Promise<DeltaAction[]> {
    const path = this.pathOf(version, COMMIT);
    const text = (await this.storage.read(path))?.toString();
    if (!text) {
      await this.checkUnexpired(version);
      const isCleanedUp = version < (await this.oldest());
      throw damaged(
        `${path} is missing${isCleanedUp ? ": another engine's clean-up has deleted the old commits" : ' or empty'}`,
      );
    }
    const actions = text
      .split('\n')
      .filter((line) => line.trim() !== '')
      .map((line) => parseJson(line, deltaAction, { what: path, code: 'corrupt', hint: REBUILD }));
    return withRowCounts(this.storage, this.tableFolder, actions);
  }

  /** Fails if the commit of a version may have been deleted, or have been made again after that. */
  private async checkUnexpired(version: number): Promise<void> {
    if (version < (await this.first())) throw this.expired(version);
  }

  private expired(version: number): GreenforkError {
    const message = `Version ${version} of ${this.folder} had no tag, and has expired. Use a later one, or run the same command again.`;
    return new GreenforkError('unknown-version', message);
  }
}
