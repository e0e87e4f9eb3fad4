import { type RejectedRow, rejectedTable } from '../schemas/rejected.ts';
import { writeDataFile } from '../src/store/data-files.ts';
import { addedSince, type DatasetVersion, rowsOfTable, tablesOf } from '../src/store/dataset.ts';
import type { DataFile } from '../src/store/delta-actions.ts';
import { type StagedLines, stageLines } from '../src/store/lines.ts';
import type { LogPosition } from '../src/store/position.ts';
import { streamResult } from '../src/store/query.ts';
import { idsPresent } from '../src/store/selection.ts';
import { checkLog } from './log-check.ts';
import type { Feed } from './projection.ts';
import { type Batch, rejectionOf } from './reading.ts';

/** What a unit takes for itself in a dataset. */
interface Claim {
  readonly key: string;
  readonly ids?: readonly string[] | undefined;
  readonly withdraws?: readonly string[] | undefined;
}

function placeOf({ partition, offset, time }: Omit<RejectedRow, 'reason'>): string {
  return `${partition}/${offset}/${time}`;
}

export interface StagedBatch {
  readonly units: readonly Claim[];
  readonly position: LogPosition;
  /** By table name. */
  readonly tables: ReadonlyMap<string, StagedLines>;
}

/**
 * Turns the batches of one reading into versions. Other writers may add to the dataset meanwhile, as
 * long as they read other partitions and complete other units.
 */
export class VersionWriter {
  /** The keys of the units in `version`. */
  readonly keys = new Set<string>();
  /** The records beyond `start` that are in the table `rejected`, as in a copy that reads its source's log. */
  private readonly rejected = new Set<string>();
  private hasChosenIds = false;
  /** By partition, what the dataset must have seen for the next batch to follow on. */
  private readonly expected: Map<number, number>;

  private constructor(
    private readonly feed: Feed,
    /** The newest version known. */
    public version: DatasetVersion,
    readonly start: LogPosition,
  ) {
    this.expected = new Map(start.seen);
  }

  static async open(feed: Feed): Promise<VersionWriter> {
    const version = await feed.dataset.at();
    const logId = (await checkLog(feed, version.position)) ?? '';
    const start = { offsets: new Map(), seen: new Map(), ...version.position, logId };
    const writer = new VersionWriter(feed, version, start);
    if (version.version >= 0) await writer.learnKeys(version);
    if (rowsOfTable(version, rejectedTable) > 0) await writer.learnRejections(version);
    return writer;
  }

  /**
   * Moves a batch's rows from memory into `folder`, and then waits for `earlier`, the writing of the
   * batch before it.
   */
  async stage(
    { units, position }: Batch,
    folder: string,
    earlier: Promise<unknown>,
  ): Promise<StagedBatch> {
    this.hasChosenIds ||= units.some(({ key }) => this.feed.projection.choosesIds(key));
    if (this.hasChosenIds) await earlier;
    const clashes = await this.clashesIn(units);
    const accepted = units
      .map((unit) => {
        const id = clashes.get(unit.key);
        return id === undefined
          ? unit
          : rejectionOf(unit.origin, `Its rows would repeat the id ${JSON.stringify(id)}.`);
      })
      .filter(
        ({ rows, origin }) => !(rows[rejectedTable.name] && this.rejected.has(placeOf(origin))),
      )
      // In the order of their keys, so that a file does not depend on which worker was quicker.
      .sort((a, b) => (a.key < b.key ? -1 : 1));
    const tables = new Map<string, StagedLines>();
    for (const { name } of tablesOf(this.version).map(({ delta }) => delta.table)) {
      const parts = accepted.flatMap(({ rows }) => rows[name] ?? []);
      if (parts.some(({ count }) => count > 0)) tables.set(name, await stageLines(folder, parts));
    }
    await earlier;
    const claims = accepted.map(({ key, ids, withdraws }) => ({ key, ids, withdraws }));
    return { units: claims, position, tables };
  }

  /** False if another writer has made the batch out of date. Then the reading must start again. */
  async write(batch: StagedBatch): Promise<boolean> {
    const { dataset } = this.feed;
    const { units, position, tables } = batch;
    if (!(await this.follows(await dataset.at(), batch))) return false;
    const base = this.version;
    const added = new Map<string, DataFile[]>();
    for (const table of tablesOf(base)) {
      const lines = tables.get(table.delta.table.name);
      const embedded = table === base.primary ? this.feed.projection.embedded : undefined;
      if (lines) added.set(table.delta.table.name, [await writeDataFile(table, lines, embedded)]);
    }
    const withdrawn = units.flatMap(({ withdraws = [] }) => withdraws);
    const revision = await this.feed.projection.revise?.(base, added, withdrawn);
    const change = { operation: 'WRITE', added, ...revision, position } as const;
    const stillHolds = async (latest: DatasetVersion): Promise<boolean> =>
      (await this.follows(latest, batch)) && (revision?.holdsAt(latest) ?? true);
    const made = await dataset.commit(base, change, stillHolds);
    if (!made) return false;
    this.version = made;
    for (const { key } of units) this.addKey(key);
    for (const [partition, seen] of position.seen) this.expected.set(partition, seen);
    return true;
  }

  private addKey(key: string): void {
    this.keys.add(key);
    this.hasChosenIds ||= this.feed.projection.choosesIds(key);
  }

  private async learnKeys(version: DatasetVersion): Promise<void> {
    for await (const { rows } of streamResult(version, this.feed.projection.keysSql))
      for (const { key } of rows) this.addKey(key as string);
  }

  private async learnRejections(version: DatasetVersion): Promise<void> {
    const sql = `SELECT partition, "offset", time FROM ${rejectedTable.name}`;
    for await (const { rows } of streamResult(version, sql))
      for (const row of rows as unknown as RejectedRow[])
        if (row.offset >= (this.start.seen.get(row.partition) ?? 0))
          this.rejected.add(placeOf(row));
  }

  /** Moves on to `latest`, and tells whether the batch is still a continuation of it. */
  private async follows(
    latest: DatasetVersion,
    { units, position }: StagedBatch,
  ): Promise<boolean> {
    const known = this.version;
    if (latest.epoch !== known.epoch || latest.version < known.version) return false;
    // The two differ while the dataset still has its topic's former id.
    const logIds = [position.logId, known.position?.logId];
    if (latest.position && !logIds.includes(latest.position.logId)) return false;
    for (const partition of position.seen.keys()) {
      const stored = latest.position?.seen.get(partition) ?? 0;
      if (stored !== (this.expected.get(partition) ?? 0)) return false;
    }
    if (latest.version > known.version) {
      await this.learnKeys(addedSince(latest, known));
      this.version = latest;
      if ((await this.clashesIn(units)).size > 0) return false;
    }
    return !units.some(({ key }) => this.keys.has(key));
  }

  /** By the key of each unit that would repeat an id, that id. Where all ids derive from keys, none can. */
  private async clashesIn(units: readonly Claim[]): Promise<Map<string, string>> {
    const clashes = new Map<string, string>();
    if (!this.hasChosenIds) return clashes;
    const wanted = units.flatMap(({ ids = [] }) => ids);
    const taken =
      this.version.rows > 0 ? await idsPresent(this.version, wanted) : new Set<string>();
    for (const { key, ids = [] } of units) {
      const seen = new Set<string>();
      const clash = ids.find((id) => taken.has(id) || seen.size === seen.add(id).size);
      if (clash === undefined) for (const id of seen) taken.add(id);
      else clashes.set(key, clash);
    }
    return clashes;
  }
}
