import type { Table } from '../../schemas/columns.ts';
import { checkFormat, GreenforkError } from '../base/errors.ts';
import { type Storage, within } from '../storage/storage.ts';
import { checkNotHalfCopied } from './copy/state.ts';
import { type DataFile, type DeltaAction, fileActions, rowsIn, without } from './delta-actions.ts';
import { checkReadable } from './delta-protocol.ts';
import { DeltaTable, type TableVersion, withFiles } from './delta-table.ts';
import { type CheckDepth, checkDataFiles } from './file-checks.ts';
import { checkOwnRows, continued, namedSnapshot } from './other-writers.ts';
import { type LogPosition, positionActions, positionIn } from './position.ts';
import { sealOf } from './seal.ts';

const DATASET_FORMAT = 1;
const FORMAT_KEY = 'greenfork.format';

// The primary table's `txn` actions hold these, so that they commit with its rows.
export const tableKey = (table: Table): string => `greenfork/table/${table.name}`;
export const EPOCH_KEY = 'greenfork/epoch';

/** A column of the primary table, or a value that is worked out from its row. */
export type Column = string | { readonly name: string; readonly sql: string };

export interface BlobReference {
  readonly hash: string;
  readonly is_index: boolean;
}

/** The tables of one kind of dataset, and what is known of them. */
export interface DatasetKind {
  /** Commits last. Its version is the dataset's, and names the versions of the others. */
  readonly primary: Table;
  readonly others: readonly Table[];
  /** By name, a query over the tables. */
  readonly views: Readonly<Record<string, string>>;
  /** What a tag's fingerprint covers. A row's values here must never change. */
  readonly fingerprinted: readonly Column[];
  /** By what should hold, a query for the `id`s of the rows where it does not. */
  readonly invariants: Readonly<Record<string, string>>;
  /** A query for the `BlobReference` of each blob that the rows refer to. */
  readonly blobsSql?: string;
  /** The further blobs that an index refers to. */
  readonly blobsNamedIn?: (index: Buffer) => BlobReference[];
}

export interface DatasetVersion {
  readonly dataset: Dataset;
  readonly name: string;
  readonly kind: DatasetKind;
  /** −1 before the first commit. */
  readonly version: number;
  /** Of the primary table. */
  readonly rows: number;
  readonly primary: TableVersion;
  readonly others: readonly TableVersion[];
  readonly position: LogPosition | undefined;
  /** Rises with each vacuum, rebuild or copy, after which no change prepared earlier may be committed. */
  readonly epoch: number;
  /** Interrupts the queries on it. */
  readonly signal?: AbortSignal | undefined;
}

export function tablesOf({ primary, others }: DatasetVersion): TableVersion[] {
  return [primary, ...others];
}

/** One of the tables of a version's kind. */
export function tableIn(version: DatasetVersion, table: Table): TableVersion {
  const found = tablesOf(version).find(({ delta }) => delta.table === table);
  if (!found) throw new Error(`${version.name} has no table ${table.name}`);
  return found;
}

/** A version with only the files that an earlier one lacks. Merged files repeat rows of that one. */
export function addedSince(later: DatasetVersion, earlier: DatasetVersion): DatasetVersion {
  const known = tablesOf(earlier).flatMap(({ snapshot }) => snapshot.files);
  const added = (table: TableVersion): TableVersion =>
    withFiles(table, without(table.snapshot.files, known));
  return { ...later, primary: added(later.primary), others: later.others.map(added) };
}

export function rowsOfTable(version: DatasetVersion, table: Table): number {
  return rowsIn(tablesOf(version).find(({ delta }) => delta.table === table)?.snapshot.files ?? []);
}

/** Fails if a data file of any of a version's tables is missing or damaged. */
export async function checkFilesOf(
  version: DatasetVersion,
  depth: CheckDepth,
  signal?: AbortSignal,
): Promise<void> {
  for (const table of tablesOf(version)) await checkDataFiles(table, depth, signal);
}

/** By table name. */
export type Files = ReadonlyMap<string, readonly DataFile[]>;

export interface Change {
  readonly operation: 'WRITE' | 'OPTIMIZE' | 'VACUUM' | 'REBUILD' | 'COPY';
  /** They must have been written after the change's base was read. */
  readonly added?: Files;
  readonly removed?: Files;
  /** Of the partitions that it moves. */
  readonly position?: LogPosition | undefined;
}

type FileChange = Readonly<Record<'added' | 'removed', readonly DataFile[]>>;

const NO_CHANGE: FileChange = { added: [], removed: [] };

function filesOf(change: Change, { delta }: TableVersion): FileChange {
  const { name } = delta.table;
  return { added: change.added?.get(name) ?? [], removed: change.removed?.get(name) ?? [] };
}

/** A folder of Delta tables that move from version to version together. */
export class Dataset {
  readonly primary: DeltaTable;
  readonly others: readonly DeltaTable[];

  constructor(
    readonly storage: Storage,
    readonly folder: string,
    readonly name: string,
    readonly kind: DatasetKind,
  ) {
    const open = (table: Table): DeltaTable =>
      new DeltaTable(storage, within(folder, table.name), table, {
        [FORMAT_KEY]: String(DATASET_FORMAT),
      });
    this.primary = open(kind.primary);
    this.others = kind.others.map(open);
  }

  latestVersion(): Promise<number> {
    return this.primary.latestVersion();
  }

  /**
   * The dataset at `version`, or at its latest. It has the files that other engines have merged, and
   * fails where they have changed rows.
   */
  async at(version?: number): Promise<DatasetVersion> {
    const recorded = await this.recorded(version);
    const isLatest = version === undefined;
    await checkNotHalfCopied(recorded);
    checkReadable(this.primary, recorded.primary.snapshot);
    await checkOwnRows(recorded.primary, this.name);
    const follow = async (named: TableVersion): Promise<TableVersion> => {
      const { delta, snapshot, hasOthers } = await continued(named, isLatest);
      if (hasOthers && isLatest)
        await checkOwnRows({ delta, snapshot: await delta.snapshot() }, this.name);
      checkReadable(delta, snapshot);
      return { delta, snapshot };
    };
    return { ...recorded, others: await Promise.all(recorded.others.map(follow)) };
  }

  /** As `at`, but just as the commits state it, whoever made them. It is for upkeep and repair. */
  async recorded(version?: number): Promise<DatasetVersion> {
    const { name, kind } = this;
    const latest = await this.latestVersion();
    if (version !== undefined && version > latest) {
      const known = latest === 0 ? 'only version 0' : `versions 0 to ${latest}`;
      const message = `${name} has no version ${version}: it has ${known}. See \`greenfork dataset log ${name}\`.`;
      throw new GreenforkError('unknown-version', message);
    }
    const snapshot = await this.primary.snapshot(version ?? latest);
    const { metaData, transactions, files } = snapshot;
    const format = Number(metaData?.configuration[FORMAT_KEY] ?? DATASET_FORMAT);
    checkFormat(`The dataset ${name}`, format, DATASET_FORMAT);
    const others = await Promise.all(
      this.others.map(async (delta) => ({
        delta,
        snapshot: await namedSnapshot(delta, transactions.get(tableKey(delta.table)) ?? -1),
      })),
    );
    return {
      dataset: this,
      name,
      kind,
      version: snapshot.version,
      rows: rowsIn(files),
      primary: { delta: this.primary, snapshot },
      others,
      position: positionIn(transactions),
      epoch: transactions.get(EPOCH_KEY) ?? 0,
    };
  }

  /**
   * Makes a version from `base` and a change. Where another writer came first, the change goes on
   * top of theirs if `stillHolds` there. If not, it is dropped and the result is `undefined`.
   */
  async commit(
    base: DatasetVersion,
    change: Change,
    stillHolds: (latest: DatasetVersion) => boolean | Promise<boolean>,
  ): Promise<DatasetVersion | undefined> {
    let onto = base;
    let won = await this.commitOnto(onto, change);
    while (!won) {
      const latest = await (change.operation === 'REBUILD' ? this.recorded() : this.at());
      const isPossible =
        latest.version > onto.version &&
        latest.epoch === base.epoch &&
        tablesOf(latest).every(
          (t) => without(filesOf(change, t).removed, t.snapshot.files).length === 0,
        );
      if (!isPossible || !(await stillHolds(latest))) break;
      onto = latest;
      won = await this.commitOnto(onto, change);
    }
    const made = won ? await this.recorded(onto.version + 1) : undefined;
    if (won || change.operation !== 'REBUILD') await this.alignOthers();
    // The other tables' files stay, because a version of theirs has named them.
    for (const file of won ? [] : filesOf(change, base.primary).added)
      await this.storage.remove(this.primary.pathOf(file));
    return made;
  }

  /** For readers who open the other tables by themselves, takes back what no version names. */
  async alignOthers(): Promise<void> {
    for (let aligned = -2; aligned !== (await this.latestVersion());) {
      const { version, others } = await this.at();
      for (const other of others) await this.changeOther(other, NO_CHANGE, 'WRITE');
      aligned = version;
    }
  }

  private async commitOnto(base: DatasetVersion, change: Change): Promise<boolean> {
    const { operation, position } = change;
    const actions: DeltaAction[] = [
      ...fileActions(filesOf(change, base.primary), operation !== 'OPTIMIZE', Date.now()),
      ...(position ? positionActions(position) : []),
    ];
    if (operation === 'VACUUM' || operation === 'REBUILD')
      actions.push({ txn: { appId: EPOCH_KEY, version: base.epoch + 1 } });
    for (const other of base.others) {
      const files = filesOf(change, other);
      const appId = tableKey(other.delta.table);
      const named = base.primary.snapshot.transactions.get(appId) ?? -1;
      const isChanged = files.added.length + files.removed.length > 0 || operation === 'REBUILD';
      const version = isChanged
        ? await this.changeOther(other, files, operation)
        : other.snapshot.version;
      if (version === named) continue;
      await other.delta.log.sync();
      actions.push({ txn: { appId, version } });
    }
    return (await this.primary.commit(base.primary.snapshot, operation, actions)) !== undefined;
  }

  /**
   * Returns a version of a secondary table that holds exactly its files in `base` with a change. That
   * drops whatever a writer committed there before it crashed, or lost the race for the primary table.
   */
  async changeOther(
    base: TableVersion,
    { added, removed }: FileChange,
    operation: Change['operation'],
  ): Promise<number> {
    const { delta } = base;
    const undoesOthers = operation === 'REBUILD';
    for (let { snapshot } = base; ;) {
      const head = await delta.snapshot();
      const isForeign = head.version >= 0 && sealOf(head)?.version !== head.version;
      if (isForeign && head.version > snapshot.version && !undoesOthers) {
        await checkOwnRows({ delta, snapshot: head }, this.name);
        const merged = (await continued({ delta, snapshot }, true)).snapshot;
        if (without(removed, merged.files).length === 0) snapshot = merged;
      }
      const files = [...without(snapshot.files, removed), ...added];
      const difference = { added: without(files, head.files), removed: without(head.files, files) };
      const onlyMovesRows = operation === 'OPTIMIZE' && head.version === snapshot.version;
      const actions = fileActions(difference, !onlyMovesRows, Date.now());
      if (actions.length === 0 && !(isForeign && undoesOthers)) return head.version;
      const made = await delta.commit(head, operation, actions);
      if (made) return made.version;
    }
  }
}
