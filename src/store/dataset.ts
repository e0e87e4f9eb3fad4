import { join } from 'node:path';
import type { Table } from '../../schemas/columns.ts';
import { checkFormat, GreenforkError } from '../base/errors.ts';
import { checkName } from '../base/names.ts';
import {
  changesTo,
  type DataFile,
  type DeltaAction,
  rowsIn,
  type Snapshot,
} from './delta-actions.ts';
import { DeltaTable } from './delta-table.ts';
import { writeDataFile } from './parquet.ts';

const DATASET_FORMAT = 1;
const FORMAT_KEY = 'greenfork.format';

// The primary table's `txn` actions hold these, so that they commit with its rows.
const tableKey = (table: string): string => `greenfork/table/${table}`;
const OFFSET_KEY = /^greenfork\/log\/(.+)\/(\d+)$/;
const offsetKey = (logId: string, partition: number): string =>
  `greenfork/log/${logId}/${partition}`;

/** The tables of one kind of dataset, and the SQL views over them. */
export interface DatasetKind {
  /** Commits last. Its version is the dataset's, and names the versions of the others. */
  readonly primary: Table;
  readonly others: readonly Table[];
  /** By name, a query over the tables. */
  readonly views: Readonly<Record<string, string>>;
}

/** Where reading the log resumes: by partition, the first offset that may still matter. */
export interface LogPosition {
  readonly logId: string;
  readonly offsets: ReadonlyMap<number, number>;
}

export interface TableVersion {
  readonly table: Table;
  readonly delta: DeltaTable;
  readonly snapshot: Snapshot;
}

export interface DatasetVersion {
  readonly name: string;
  readonly kind: DatasetKind;
  /** −1 before the first commit. */
  readonly version: number;
  /** Of the primary table. */
  readonly rows: number;
  readonly primary: TableVersion;
  readonly others: readonly TableVersion[];
  readonly position: LogPosition | undefined;
}

export interface HistoryEntry {
  readonly version: number;
  readonly time: string;
  readonly rowsAdded: number;
  readonly rows: number;
}

function positionIn({ transactions }: Snapshot): LogPosition | undefined {
  let logId: string | undefined;
  const offsets = new Map<number, number>();
  for (const [key, offset] of transactions) {
    const match = OFFSET_KEY.exec(key);
    if (!match) continue;
    logId = match[1];
    offsets.set(Number(match[2]), offset);
  }
  return logId === undefined ? undefined : { logId, offsets };
}

/** A folder of Delta tables that move from version to version together. */
export class Dataset {
  private readonly folder: string;

  constructor(
    datasetsFolder: string,
    readonly name: string,
    readonly kind: DatasetKind,
  ) {
    this.folder = join(datasetsFolder, checkName(name));
  }

  latestVersion(): Promise<number> {
    return this.deltaOf(this.kind.primary).latestVersion();
  }

  /** The dataset at `version`, or at its latest. */
  async at(version?: number): Promise<DatasetVersion> {
    const latest = await this.latestVersion();
    if (version !== undefined && version > latest) {
      const known = latest === 0 ? 'only version 0' : `versions 0 to ${latest}`;
      const message = `${this.name} has no version ${version}: it has ${known}. See \`greenfork dataset log ${this.name}\`.`;
      throw new GreenforkError('unknown-version', message);
    }
    const primary = await this.tableAt(this.kind.primary, version ?? latest);
    const { snapshot } = primary;
    const format = Number(snapshot.metaData?.configuration[FORMAT_KEY] ?? DATASET_FORMAT);
    checkFormat(`The dataset ${this.name}`, format, DATASET_FORMAT);
    const others = await Promise.all(
      this.kind.others.map((table) =>
        this.tableAt(table, snapshot.transactions.get(tableKey(table.name)) ?? -1),
      ),
    );
    const { name, kind } = this;
    const [rows, position] = [rowsIn(snapshot.files), positionIn(snapshot)];
    return { name, kind, version: snapshot.version, rows, primary, others, position };
  }

  async history(): Promise<HistoryEntry[]> {
    const delta = this.deltaOf(this.kind.primary);
    const latest = await delta.latestVersion();
    const live = new Map<string, DataFile>();
    const entries: HistoryEntry[] = [];
    for (let version = 0, rows = 0; version <= latest; version++) {
      const actions = await delta.readCommit(version);
      const added = actions.flatMap(({ add }) => add ?? []);
      const removed = actions.flatMap(({ remove }) => (remove && live.get(remove.path)) ?? []);
      for (const file of added) live.set(file.path, file);
      const rowsAdded = rowsIn(added) - rowsIn(removed);
      const timestamp = actions.find(({ commitInfo }) => commitInfo)?.commitInfo?.timestamp ?? 0;
      rows += rowsAdded;
      entries.push({ version, time: new Date(timestamp).toISOString(), rowsAdded, rows });
    }
    return entries;
  }

  /**
   * Makes the version after `base` from new rows, by table name, and the log position that they
   * lead up to. Returns `undefined`, and adds nothing, if another writer made that version.
   */
  async append(
    base: DatasetVersion,
    rows: ReadonlyMap<string, readonly object[]>,
    { logId, offsets }: LogPosition,
  ): Promise<DatasetVersion | undefined> {
    const newFiles = async ({ table, delta }: TableVersion): Promise<DataFile[]> => {
      const own = rows.get(table.name) ?? [];
      return own.length === 0 ? [] : [await writeDataFile(delta.folder, table, own)];
    };
    const changes: DeltaAction[] = [...offsets].map(([partition, version]) => ({
      txn: { appId: offsetKey(logId, partition), version },
    }));
    for (const other of base.others) {
      const version = await this.setFiles(other, [
        ...other.snapshot.files,
        ...(await newFiles(other)),
      ]);
      changes.push({ txn: { appId: tableKey(other.table.name), version } });
    }
    changes.push(...(await newFiles(base.primary)).map((add) => ({ add })));
    const committed = await this.commit(base.primary, base.primary.snapshot, changes);
    if (committed) return this.at(committed.version);
    // For readers who open the other tables by themselves, take back what no version names.
    for (const other of (await this.at()).others) await this.setFiles(other, other.snapshot.files);
    return undefined;
  }

  private deltaOf(table: Table): DeltaTable {
    return new DeltaTable(join(this.folder, table.name));
  }

  private async tableAt(table: Table, version: number): Promise<TableVersion> {
    const delta = this.deltaOf(table);
    return { table, delta, snapshot: await delta.snapshot(version) };
  }

  private commit(
    { table, delta }: TableVersion,
    base: Snapshot,
    changes: readonly DeltaAction[],
  ): Promise<Snapshot | undefined> {
    const configuration = { [FORMAT_KEY]: String(DATASET_FORMAT) };
    return delta.commit(base, { table, configuration }, changes);
  }

  /**
   * Returns a version of a secondary table that holds exactly `files`. Stating the whole list drops
   * whatever a writer committed there before it crashed, or lost the race for the primary table.
   */
  private async setFiles(other: TableVersion, files: readonly DataFile[]): Promise<number> {
    for (;;) {
      const head = await other.delta.snapshot();
      const changes = changesTo(head, files, Date.now());
      const result = changes.length === 0 ? head : await this.commit(other, head, changes);
      if (result) return result.version;
    }
  }
}
