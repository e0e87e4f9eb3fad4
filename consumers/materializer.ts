import { concatMap, defer, lastValueFrom, map, repeat, takeWhile } from 'rxjs';
import { GreenforkError } from '../src/base/errors.ts';
import type { EventLog, LogRecord } from '../src/log/event-log.ts';
import type { Dataset, DatasetVersion } from '../src/store/dataset.ts';
import { query } from '../src/store/query.ts';
import type { Join, Projection, Unit } from './projection.ts';

/** A version is committed once it has this many rows, which bounds the memory held. */
const ROWS_PER_VERSION = 20_000;

/** A dataset and the topic, of the same name, that feeds it. */
export interface Feed {
  readonly log: EventLog;
  readonly dataset: Dataset;
  readonly projection: Projection;
}

/** One reading of the log, onward from a version's stored position. */
class Catchup {
  private readonly join: Join;
  private readonly nextOffsets: Map<number, number>;

  private constructor(
    readonly batches: AsyncIterator<LogRecord[], unknown>,
    readonly logId: string,
    readonly doneKeys: Set<string>,
    projection: Projection,
    from: ReadonlyMap<number, number>,
  ) {
    this.join = projection.startJoin((key) => doneKeys.has(key));
    this.nextOffsets = new Map(from);
  }

  static async from({ log, dataset, projection }: Feed, base: DatasetVersion): Promise<Catchup> {
    const topic = await log.describe(dataset.name);
    if (base.position && base.position.logId !== topic?.id) {
      const message = `${dataset.name} was made from a log that has since been deleted or replaced, so it cannot grow. Restore that log, or use another dataset name.`;
      throw new GreenforkError('corrupt', message);
    }
    const keys = base.version < 0 ? [] : (await query(base, projection.keysSql)).rows;
    const from = base.position?.offsets ?? new Map<number, number>();
    const batches = log.read(dataset.name, from)[Symbol.asyncIterator]();
    const doneKeys = new Set(keys.map(({ key }) => key as string));
    return new Catchup(batches, topic?.id ?? '', doneKeys, projection, from);
  }

  /** The units that these records complete. */
  absorb(records: readonly LogRecord[]): Unit[] {
    return records.flatMap((record) => {
      const unit = this.join.accept(record);
      this.nextOffsets.set(record.partition, record.offset + 1);
      if (unit) this.doneKeys.add(unit.key);
      return unit ?? [];
    });
  }

  /** Where to resume: never past the start of a unit that is still open. */
  offsets(): Map<number, number> {
    return new Map(
      [...this.nextOffsets].map(([partition, next]) => [
        partition,
        this.join.heldOffset(partition) ?? next,
      ]),
    );
  }
}

function rowsByTable(units: readonly Unit[]): Map<string, object[]> {
  const tables = new Set(units.flatMap(({ rows }) => Object.keys(rows)));
  return new Map(
    [...tables].map((table) => [table, units.flatMap(({ rows }) => rows[table] ?? [])]),
  );
}

/** Returns the newest version, or `undefined` if another writer committed meanwhile. */
async function catchUp(feed: Feed, rowsPerVersion: number): Promise<DatasetVersion | undefined> {
  let version: DatasetVersion | undefined = await feed.dataset.at();
  const catchup = await Catchup.from(feed, version);
  const primary = feed.projection.kind.primary.name;
  let waiting: Unit[] = [];
  let waitingRows = 0;

  const commitIfDue = async (units: readonly Unit[], isLast: boolean): Promise<boolean> => {
    waiting.push(...units);
    for (const { rows } of units) waitingRows += rows[primary]?.length ?? 0;
    if (version && waiting.length > 0 && (isLast || waitingRows >= rowsPerVersion)) {
      const position = { logId: catchup.logId, offsets: catchup.offsets() };
      version = await feed.dataset.append(version, rowsByTable(waiting), position);
      [waiting, waitingRows] = [[], 0];
    }
    return !isLast && version !== undefined;
  };

  // `repeat` pulls the next batch only when the last has passed the sink. That is the back-pressure:
  // `from(batches)` would read the whole log ahead of a slow commit.
  const pipeline = defer(() => catchup.batches.next()).pipe(
    map(({ done, value }) => ({ units: done ? [] : catchup.absorb(value), isLast: done === true })),
    concatMap(({ units, isLast }) => commitIfDue(units, isLast)),
    repeat(),
    takeWhile((goesOn) => goesOn, true),
  );
  try {
    await lastValueFrom(pipeline);
  } finally {
    await catchup.batches.return?.();
  }
  return version;
}

/** Turns all that is finished in the log into versions, exactly once, and returns the newest. */
export async function materialize(
  feed: Feed,
  rowsPerVersion = ROWS_PER_VERSION,
): Promise<DatasetVersion> {
  for (;;) {
    const version = await catchUp(feed, rowsPerVersion);
    if (version) return version;
  }
}

/** The keys of all finished units, whether they are in the dataset or only in the log so far. */
export async function finishedKeys(feed: Feed): Promise<ReadonlySet<string>> {
  const catchup = await Catchup.from(feed, await feed.dataset.at());
  for await (const records of { [Symbol.asyncIterator]: () => catchup.batches })
    catchup.absorb(records);
  return catchup.doneKeys;
}
