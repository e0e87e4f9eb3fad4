import { replacedTopic } from '../src/log/event-log.ts';
import { writeDataFile } from '../src/store/data-files.ts';
import { type DatasetVersion, tablesOf } from '../src/store/dataset.ts';
import { type DataFile, without } from '../src/store/delta-actions.ts';
import { withFiles } from '../src/store/delta-table.ts';
import type { LogPosition } from '../src/store/position.ts';
import { streamResult } from '../src/store/query.ts';
import { idsPresent } from '../src/store/selection.ts';
import type { Feed } from './projection.ts';
import { type Batch, type Completed, rejectionOf } from './reading.ts';

/**
 * Turns the batches of one reading into versions. Other writers may add to the dataset meanwhile, as
 * long as they read other partitions and complete other units.
 */
export class VersionWriter {
  /** The keys of the units in `version`. */
  readonly keys = new Set<string>();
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
    const { log, dataset } = feed;
    const version = await dataset.at();
    const logId = (await log.describe(dataset.name))?.id ?? '';
    if (version.position && version.position.logId !== logId) throw replacedTopic(dataset.name);
    const start = version.position ?? { logId, offsets: new Map(), seen: new Map() };
    const writer = new VersionWriter(feed, version, start);
    if (version.version >= 0) await writer.learnKeys(version);
    return writer;
  }

  /** False if another writer has made the batch out of date. Then the reading must start again. */
  async write(batch: Batch): Promise<boolean> {
    const { dataset } = this.feed;
    if (!(await this.follows(await dataset.at(), batch))) return false;
    const base = this.version;
    const units = await this.withoutClashes(batch.units);
    const added = new Map<string, DataFile[]>();
    // In the order of their keys, so that a file does not depend on which worker was quicker.
    const sorted = units.toSorted((a, b) => (a.key < b.key ? -1 : 1));
    for (const table of tablesOf(base)) {
      const { name } = table.delta.table;
      const parts = sorted.flatMap(({ rows }) => rows[name] ?? []).filter(({ count }) => count > 0);
      if (parts.length > 0) added.set(name, [await writeDataFile(table, parts)]);
    }
    const { position } = batch;
    const made = await dataset.commit(
      base,
      { operation: 'WRITE', added, position },
      async (latest) =>
        (await this.follows(latest, batch)) &&
        (await this.withoutClashes(units)).every((unit, index) => unit === units[index]),
    );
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

  /** Moves on to `latest`, and tells whether the batch is still a continuation of it. */
  private async follows(latest: DatasetVersion, { units, position }: Batch): Promise<boolean> {
    const known = this.version;
    if (latest.epoch !== known.epoch || latest.version < known.version) return false;
    if (latest.position && latest.position.logId !== position.logId) return false;
    for (const partition of position.seen.keys()) {
      const stored = latest.position?.seen.get(partition) ?? 0;
      if (stored !== (this.expected.get(partition) ?? 0)) return false;
    }
    if (latest.version > known.version) {
      const knownFiles = tablesOf(known).flatMap(({ snapshot }) => snapshot.files);
      const news = (table: DatasetVersion['primary']): DatasetVersion['primary'] =>
        withFiles(table, without(table.snapshot.files, knownFiles));
      await this.learnKeys({
        ...latest,
        primary: news(latest.primary),
        others: latest.others.map(news),
      });
      this.version = latest;
    }
    return !units.some(({ key }) => this.keys.has(key));
  }

  /** Rejects each unit that would repeat an id. Where all ids derive from keys, none can. */
  private async withoutClashes(units: readonly Completed[]): Promise<readonly Completed[]> {
    const { projection } = this.feed;
    if (!this.hasChosenIds && !units.some(({ key }) => projection.choosesIds(key))) return units;
    const wanted = units.flatMap(({ ids = [] }) => ids);
    const taken =
      this.version.rows > 0 ? await idsPresent(this.version, wanted) : new Set<string>();
    return units.map((unit) => {
      const own = new Set<string>();
      const clash = unit.ids?.find((id) => taken.has(id) || own.size === own.add(id).size);
      if (clash !== undefined)
        return rejectionOf(unit.origin, `Its rows would repeat the id ${JSON.stringify(clash)}.`);
      for (const id of own) taken.add(id);
      return unit;
    });
  }
}
