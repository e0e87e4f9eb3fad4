import { type Dataset, type DatasetVersion, tableKey } from './dataset.ts';
import {
  type DataFile,
  type DeltaAction,
  NO_TABLE,
  rowsIn,
  type Snapshot,
} from './delta-actions.ts';
import { declaredFields } from './delta-schema.ts';
import type { DeltaTable } from './delta-table.ts';
import { type LogPosition, positionIn } from './position.ts';

export interface HistoryEntry {
  readonly version: number;
  /** In milliseconds since 1970. */
  readonly time: number;
  readonly operation: string;
  readonly rowsAdded: number;
  readonly rows: number;
  readonly position: LogPosition | undefined;
}

/** The versions of a dataset that need a file: from `from` to below `until`. */
export interface Lifespan {
  readonly path: string;
  readonly from: number;
  until: number;
}

export interface History {
  /** One for each version, from the first whose commit has not expired. */
  readonly entries: readonly HistoryEntry[];
  readonly lifespans: readonly Lifespan[];
}

/** Follows one table's files from each version of the dataset to the next. */
class FileTracker {
  readonly lifespans: Lifespan[] = [];
  rows = 0;
  private readonly live = new Map<string, { file: DataFile; lifespan: Lifespan }>();

  constructor(
    private readonly delta: DeltaTable,
    files: readonly DataFile[],
    version: number,
  ) {
    this.apply(
      files.map((add) => ({ add })),
      version,
    );
  }

  /** Only the net effect counts: between two versions, a file may come and be taken back. */
  apply(actions: readonly DeltaAction[], version: number): void {
    const outcome = new Map<string, DataFile | undefined>();
    for (const { add, remove } of actions) {
      if (add) outcome.set(add.path, add);
      if (remove) outcome.set(remove.path, undefined);
    }
    for (const [path, file] of outcome) {
      const before = this.live.get(path);
      if (file && !before) {
        const lifespan = { path: this.delta.pathOf(file), from: version, until: Infinity };
        this.live.set(path, { file, lifespan });
        this.lifespans.push(lifespan);
        this.rows += rowsIn([file]);
      } else if (before && !file) {
        before.lifespan.until = version;
        this.live.delete(path);
        this.rows -= rowsIn([before.file]);
      }
    }
  }
}

/** Reads one table's commits in order, each of them once. */
class CommitReader {
  private version: number;
  private protocol: Snapshot['protocol'];
  private metaData: Snapshot['metaData'];

  constructor(
    readonly delta: DeltaTable,
    after: Snapshot,
  ) {
    this.version = after.version;
    this.protocol = after.protocol;
    this.metaData = after.metaData;
  }

  async *upTo(last: number): AsyncGenerator<DeltaAction[]> {
    for await (const actions of this.delta.log.read(this.version + 1, last)) {
      this.version += 1;
      for (const { protocol, metaData } of actions) {
        this.protocol = protocol ?? this.protocol;
        this.metaData = metaData ?? this.metaData;
      }
      yield actions;
    }
  }

  async allUpTo(last: number): Promise<DeltaAction[]> {
    const commits: DeltaAction[][] = [];
    for await (const actions of this.upTo(last)) commits.push(actions);
    return commits.flat();
  }

  /** Reads the commits that no version names, since the next writer must, and checks the whole. */
  async finish(): Promise<void> {
    const { delta } = this;
    await this.allUpTo(await delta.latestVersion());
    if (this.version < 0) return;
    delta.checkDefinition({ protocol: this.protocol, metaData: this.metaData });
    declaredFields(delta.table, this.metaData);
  }
}

interface FollowedTable {
  readonly commits: CommitReader;
  readonly files: FileTracker;
}

function follow(delta: DeltaTable, start: Snapshot, version: number): FollowedTable {
  return {
    commits: new CommitReader(delta, start),
    files: new FileTracker(delta, start.files, version),
  };
}

/** What a commit tells by itself. Without the version before it, rows that it replaced count as added. */
export async function describeCommit(
  delta: DeltaTable,
  version: number,
): Promise<Pick<HistoryEntry, 'version' | 'time' | 'operation' | 'rowsAdded'>> {
  const actions = await delta.log.readCommit(version);
  const added = actions.flatMap(({ add }) => (add?.dataChange ? add : []));
  return { version, ...infoIn(actions), rowsAdded: rowsIn(added) };
}

function infoIn(actions: readonly DeltaAction[]): Pick<HistoryEntry, 'time' | 'operation'> {
  const info = actions.find(({ commitInfo }) => commitInfo)?.commitInfo;
  return { time: info?.timestamp ?? 0, operation: info?.operation ?? 'WRITE' };
}

/** Each version of a primary table from `start` to `last`, with the `txn` values that it has. */
async function* versionsOf(
  { commits, files }: FollowedTable,
  start: Snapshot,
  last: number,
): AsyncGenerator<[HistoryEntry, ReadonlyMap<string, number>]> {
  const transactions = new Map(start.transactions);
  const state = (): Pick<HistoryEntry, 'rows' | 'position'> => ({
    rows: files.rows,
    position: positionIn(transactions),
  });
  let { version } = start;
  if (version >= 0)
    yield [{ ...(await describeCommit(commits.delta, version)), ...state() }, transactions];
  for await (const actions of commits.upTo(last)) {
    version += 1;
    const rowsBefore = files.rows;
    files.apply(actions, version);
    for (const { txn } of actions) if (txn) transactions.set(txn.appId, txn.version);
    const rowsAdded = files.rows - rowsBefore;
    yield [{ version, ...infoIn(actions), rowsAdded, ...state() }, transactions];
  }
}

/** The versions from `first` to `last`. None of their commits may have expired. */
export async function* entriesBetween(
  { primary }: Dataset,
  first: number,
  last: number,
): AsyncGenerator<HistoryEntry> {
  if (first > last) return;
  const start = first > 0 ? await primary.snapshot(first) : NO_TABLE;
  for await (const [entry] of versionsOf(follow(primary, start, first), start, last)) yield entry;
}

/** The version from which on every table has all its commits. Another engine cleans up each by itself. */
async function oldestVersion(dataset: Dataset): Promise<DatasetVersion | undefined> {
  const starts = await Promise.all(dataset.others.map(({ log }) => log.oldest()));
  let low = await dataset.primary.log.oldest();
  const isWhole = async (version: number): Promise<boolean> => {
    const { transactions } = await dataset.primary.snapshot(version);
    return dataset.others.every(
      ({ table }, index) =>
        !starts[index] || (transactions.get(tableKey(table)) ?? -1) >= starts[index],
    );
  };
  if (low === 0 && !starts.some(Boolean)) return undefined;
  let high = (await isWhole(low)) ? low : await dataset.latestVersion();
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (await isWhole(middle)) high = middle;
    else low = middle + 1;
  }
  return dataset.recorded(low);
}

/**
 * Reads every commit that a dataset has, and a checkpoint only in place of expired ones. It fails if
 * any of them is damaged.
 */
export async function historyOf(dataset: Dataset, signal?: AbortSignal): Promise<History> {
  const oldest = await oldestVersion(dataset);
  const first = oldest?.version ?? 0;
  const start = oldest?.primary.snapshot ?? NO_TABLE;
  const primary = follow(dataset.primary, start, first);
  const others = dataset.others.map((delta, index) =>
    follow(delta, oldest?.others[index]?.snapshot ?? NO_TABLE, first),
  );
  const entries: HistoryEntry[] = [];
  const last = await dataset.latestVersion();
  for await (const [entry, transactions] of versionsOf(primary, start, last)) {
    signal?.throwIfAborted();
    entries.push(entry);
    for (const { commits, files } of others) {
      const named = transactions.get(tableKey(commits.delta.table)) ?? -1;
      files.apply(await commits.allUpTo(named), entry.version);
    }
  }
  const tables = [primary, ...others];
  for (const { commits } of tables) await commits.finish();
  return { entries, lifespans: tables.flatMap(({ files }) => files.lifespans) };
}
