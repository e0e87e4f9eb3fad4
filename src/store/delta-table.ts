import { randomUUID } from 'node:crypto';
import type { Table } from '../../schemas/columns.ts';
import { type Storage, within } from '../storage/storage.ts';
import { CommitLog } from './commit-log.ts';
import { damaged } from './damage.ts';
import {
  type DataFile,
  type DeltaAction,
  NO_TABLE,
  PROTOCOL,
  replay,
  type Snapshot,
} from './delta-actions.ts';
import { isCheckpointDue } from './delta-checkpoint.ts';
import { checkWritable } from './delta-protocol.ts';
import { schemaOf, schemaString } from './delta-schema.ts';
import { ENGINE, sealActions } from './seal.ts';

/** Beyond this many commits, looking for a checkpoint is quicker than going on from a snapshot. */
const MAX_STEPS = 100;

/** Other engines would drop old commits after 30 days, and with them the tagged versions. */
export const KEEP_COMMITS = { 'delta.enableExpiredLogCleanup': 'false' };

/** One Delta Lake table, as its commits define it. */
export class DeltaTable {
  readonly log: CommitLog;
  /** The newest snapshot read, and what told its commit's file from any other. */
  private newest: { snapshot: Snapshot; stamp: string } | undefined;
  private lastCheckpoint = 0;

  constructor(
    readonly storage: Storage,
    readonly folder: string,
    readonly table: Table,
    /** The properties that the table is created with. */
    private readonly configuration: Readonly<Record<string, string>>,
  ) {
    this.log = new CommitLog(storage, folder);
  }

  pathOf(file: Pick<DataFile, 'path'>): string {
    return within(this.folder, decodeURIComponent(file.path));
  }

  /** −1 before the first commit. */
  async latestVersion(): Promise<number> {
    return this.log.latest((await this.remembered()).version);
  }

  /** The table at `version`, or at its latest. */
  async snapshot(version?: number): Promise<Snapshot> {
    if (version !== undefined && version < 0) return NO_TABLE;
    const known = await this.remembered();
    const wanted = version ?? (await this.log.latest(known.version));
    if (wanted < 0) return NO_TABLE;
    if (wanted === known.version) return known;
    const isNear =
      known.version >= 0 && known.version < wanted && wanted - known.version <= MAX_STEPS;
    if (isNear && known.version >= (await this.log.first()))
      return this.remember(await this.replayed(known, wanted));
    const checkpoint = await this.log.checkpointUpTo(wanted);
    this.lastCheckpoint = Math.max(this.lastCheckpoint, checkpoint.version);
    return this.remember(await this.replayed(checkpoint, wanted));
  }

  /** The table at `version`, from the commits after `base` and no checkpoint. */
  async replayed(base: Snapshot, version: number): Promise<Snapshot> {
    let snapshot = base;
    let actions: DeltaAction[] = [];
    let reached = base.version;
    for await (const commit of this.log.read(base.version + 1, version)) {
      actions = actions.concat(commit);
      reached += 1;
      if (reached < version && reached - snapshot.version < MAX_STEPS) continue;
      snapshot = replay(snapshot, actions, reached);
      actions = [];
    }
    if (version >= 0) this.checkDefinition(snapshot);
    return snapshot;
  }

  /** Fails unless the commits have defined the table. */
  checkDefinition({ protocol, metaData }: Pick<DeltaAction, 'protocol' | 'metaData'>): void {
    if (!protocol || !metaData) throw damaged(`${this.log.folder} lacks the table's definition`);
  }

  /**
   * Commits the version after `base`, which also creates the table or adds the columns that it
   * lacks. Returns `undefined` if another writer made that version.
   */
  async commit(
    base: Snapshot,
    operation: string,
    changes: readonly DeltaAction[],
  ): Promise<Snapshot | undefined> {
    checkWritable(
      this,
      base,
      changes.some(({ remove }) => remove?.dataChange),
    );
    // The table was deleted meanwhile, and a commit would leave a hole before it.
    if (base.version >= 0 && (await this.log.stampOf(base.version)) === undefined) return undefined;
    const actions = this.actionsFor(base, base.version + 1, operation, changes);
    if (!(await this.log.create(base.version + 1, actions))) return undefined;
    const snapshot = await this.remember(replay(base, actions, base.version + 1));
    if (isCheckpointDue(snapshot, this.lastCheckpoint)) await this.checkpoint(snapshot);
    return snapshot;
  }

  /**
   * As `commit`, under a number that need not follow `base`, and with a checkpoint. The caller must
   * know that no other writer will count up to a number that does not.
   */
  async commitAs(
    version: number,
    base: Snapshot,
    operation: string,
    changes: readonly DeltaAction[],
  ): Promise<Snapshot | undefined> {
    const isExpired = version < (await this.log.first());
    if (version === base.version + 1 && !isExpired) {
      const made = await this.commit(base, operation, changes);
      if (made) await this.log.writeCheckpoint(made, true);
      return made;
    }
    const actions = this.actionsFor(base, version, operation, changes);
    const made = replay(base, actions, version);
    const won = await this.log.createApart(made, actions);
    // Nobody looks far past the last checkpoint, or past what they remember.
    if (!isExpired) {
      this.newest = undefined;
      await this.log.writeCheckpoint(made, true);
    }
    return won ? made : undefined;
  }

  async checkpoint(snapshot: Snapshot): Promise<void> {
    await this.log.writeCheckpoint(snapshot, snapshot.version > this.lastCheckpoint);
    this.lastCheckpoint = Math.max(this.lastCheckpoint, snapshot.version);
  }

  /** Deletes the commits before version `first`. Of the earlier versions, only `kept` still open. */
  async expireBefore(first: number, kept: readonly Snapshot[]): Promise<void> {
    const earlier = kept.filter(({ version }) => version >= 0 && version < first);
    const written = await this.log.checkpoints();
    for (const snapshot of [...earlier, await this.snapshot(first)])
      if (!written.includes(snapshot.version)) await this.log.writeCheckpoint(snapshot, false);
    await this.log.sync();
    // Other readers trust the pointer to the last checkpoint, so it must not name one that goes.
    await this.log.writeCheckpoint(await this.snapshot(), true);
    await this.log.expireBefore(
      first,
      earlier.map(({ version }) => version),
    );
  }

  /** The newest snapshot read, unless the table has since been deleted or made again. */
  private async remembered(): Promise<Snapshot> {
    const { newest } = this;
    if (!newest) return NO_TABLE;
    const { snapshot, stamp } = newest;
    if (stamp === (await this.log.stampOf(snapshot.version))) return snapshot;
    if (this.newest === newest) this.newest = undefined;
    this.lastCheckpoint = 0;
    return NO_TABLE;
  }

  private async remember(snapshot: Snapshot): Promise<Snapshot> {
    const isNewer = (): boolean => snapshot.version > (this.newest?.snapshot.version ?? -1);
    const stamp = isNewer() ? await this.log.stampOf(snapshot.version) : undefined;
    if (stamp !== undefined && isNewer()) this.newest = { snapshot, stamp };
    return snapshot;
  }

  /** The whole of a commit. `changes` may define the table themselves. */
  private actionsFor(
    base: Snapshot,
    version: number,
    operation: string,
    changes: readonly DeltaAction[],
  ): DeltaAction[] {
    const isDefined = changes.some(({ metaData }) => metaData);
    return [
      { commitInfo: { timestamp: Date.now(), operation, engineInfo: ENGINE } },
      ...(base.protocol ? [] : [{ protocol: PROTOCOL }]),
      ...(isDefined ? [] : this.definition(base)),
      ...changes,
      ...sealActions(replay(base, changes, version)),
    ];
  }

  private definition({ metaData: stored }: Snapshot): DeltaAction[] {
    const { declared, addsColumns } = schemaOf(this.table, stored);
    if (!addsColumns) return [];
    const schema = schemaString(declared);
    if (stored) return [{ metaData: { ...stored, schemaString: schema } }];
    const metaData = {
      id: randomUUID(),
      format: { provider: 'parquet', options: {} },
      schemaString: schema,
      partitionColumns: [],
      configuration: { ...KEEP_COMMITS, ...this.configuration },
      createdTime: Date.now(),
    };
    return [{ metaData }];
  }
}

/** One table of a dataset's version. */
export interface TableVersion {
  readonly delta: DeltaTable;
  readonly snapshot: Snapshot;
}

/** The same table, holding only `files`. */
export function withFiles(
  { delta, snapshot }: TableVersion,
  files: readonly DataFile[],
): TableVersion {
  return { delta, snapshot: { ...snapshot, files } };
}
