import { type Dataset, tableKey } from './dataset.ts';
import { type DataFile, type DeltaAction, rowsIn } from './delta-actions.ts';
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
  readonly entries: readonly HistoryEntry[];
  readonly lifespans: readonly Lifespan[];
}

/** Follows one table's files from each version of the dataset to the next. */
class FileTracker {
  readonly lifespans: Lifespan[] = [];
  rows = 0;
  private readonly live = new Map<string, { file: DataFile; lifespan: Lifespan }>();

  constructor(private readonly delta: DeltaTable) {}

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

/** Reads every commit of a dataset. */
export async function historyOf(dataset: Dataset): Promise<History> {
  const latest = await dataset.latestVersion();
  const primary = new FileTracker(dataset.primary);
  const others = dataset.others.map((delta) => ({ delta, files: new FileTracker(delta), at: -1 }));
  const transactions = new Map<string, number>();
  const entries: HistoryEntry[] = [];
  for await (const actions of dataset.primary.commits(0, latest)) {
    const [version, rowsBefore] = [entries.length, primary.rows];
    primary.apply(actions, version);
    for (const { txn } of actions) if (txn) transactions.set(txn.appId, txn.version);
    for (const other of others) {
      const named = transactions.get(tableKey(other.delta.table)) ?? -1;
      const commits: DeltaAction[][] = [];
      for await (const commit of other.delta.commits(other.at + 1, named)) commits.push(commit);
      other.files.apply(commits.flat(), version);
      other.at = named;
    }
    const info = actions.find(({ commitInfo }) => commitInfo)?.commitInfo;
    entries.push({
      ...{ version, time: info?.timestamp ?? 0, operation: info?.operation ?? 'WRITE' },
      ...{ rowsAdded: primary.rows - rowsBefore, rows: primary.rows },
      position: positionIn(transactions),
    });
  }
  const trackers = [primary, ...others.map(({ files }) => files)];
  return { entries, lifespans: trackers.flatMap(({ lifespans }) => lifespans) };
}
