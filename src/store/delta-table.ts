import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deltaFields, type Table } from '../../schemas/columns.ts';
import { checkFormat, GreenforkError } from '../base/errors.ts';
import { createOnce, numberedName, numbersIn, unlessMissing } from '../base/files.ts';
import { parseJson } from '../base/text.ts';
import {
  type DataFile,
  type DeltaAction,
  deltaAction,
  NO_TABLE,
  PROTOCOL,
  replay,
  type Snapshot,
} from './delta-actions.ts';

export const RESTORE = 'Restore it from a backup.';

/** The commit log of one Delta Lake table on a local disk. */
export class DeltaTable {
  private readonly logFolder: string;

  constructor(readonly folder: string) {
    this.logFolder = join(folder, '_delta_log');
  }

  pathOf(file: DataFile): string {
    return join(this.folder, decodeURIComponent(file.path));
  }

  /** −1 before the first commit. */
  async latestVersion(): Promise<number> {
    return (await numbersIn(this.logFolder, 'json')).at(-1) ?? -1;
  }

  async readCommit(version: number): Promise<DeltaAction[]> {
    const path = join(this.logFolder, numberedName(version, 'json'));
    const text = await unlessMissing(readFile(path, 'utf8'));
    if (!text) throw new GreenforkError('corrupt', `${path} is missing or empty. ${RESTORE}`);
    return text
      .split('\n')
      .filter((line) => line.trim() !== '')
      .map((line) => parseJson(line, deltaAction, { what: path, code: 'corrupt', cure: RESTORE }));
  }

  /** The table at `version`, or at its latest. */
  async snapshot(version?: number): Promise<Snapshot> {
    const last = version ?? (await this.latestVersion());
    const commits: DeltaAction[][] = [];
    while (commits.length <= last) commits.push(await this.readCommit(commits.length));
    const snapshot = replay(NO_TABLE, commits);
    checkFormat(this.folder, snapshot.protocol?.minReaderVersion ?? 0, PROTOCOL.minReaderVersion);
    return snapshot;
  }

  /**
   * Commits the version after `base`, which also creates the table if it is the first. Returns
   * `undefined` if another writer made that version.
   */
  async commit(
    base: Snapshot,
    definition: { table: Table; configuration: Record<string, string> },
    changes: readonly DeltaAction[],
  ): Promise<Snapshot | undefined> {
    checkFormat(this.folder, base.protocol?.minWriterVersion ?? 0, PROTOCOL.minWriterVersion);
    const actions = [
      { commitInfo: { timestamp: Date.now(), operation: 'WRITE', engineInfo: 'greenfork' } },
      ...(base.version < 0 ? creation(definition.table, definition.configuration) : []),
      ...changes,
    ];
    const path = join(this.logFolder, numberedName(base.version + 1, 'json'));
    const won = await createOnce(path, actions.map((line) => `${JSON.stringify(line)}\n`).join(''));
    return won ? replay(base, [actions]) : undefined;
  }
}

function creation(table: Table, configuration: Record<string, string>): DeltaAction[] {
  const metaData = {
    id: randomUUID(),
    format: { provider: 'parquet', options: {} },
    schemaString: JSON.stringify({ type: 'struct', fields: deltaFields(table) }),
    partitionColumns: [],
    // Other engines would drop old commits after 30 days, and with them the pinned versions.
    configuration: { 'delta.enableExpiredLogCleanup': 'false', ...configuration },
    createdTime: Date.now(),
  };
  return [{ protocol: PROTOCOL }, { metaData }];
}
