/** Tells the commits of other Delta engines that only move or describe rows from those that change them. */
import { hasCode } from '../base/errors.ts';
import { UnusableVersion } from './damage.ts';
import { type DeltaAction, replay, rowsIn, type Snapshot } from './delta-actions.ts';
import type { DeltaTable, TableVersion } from './delta-table.ts';
import { ENGINE, hashOfPaths, sealOf } from './seal.ts';

function isOwn(actions: readonly DeltaAction[]): boolean {
  return actions.some(({ commitInfo }) => commitInfo?.engineInfo === ENGINE);
}

function changesRows(actions: readonly DeltaAction[]): boolean {
  return actions.some(({ add, remove }) => (add ?? remove)?.dataChange);
}

async function findChange({ delta, snapshot }: TableVersion): Promise<string | undefined> {
  const seal = sealOf(snapshot);
  if (seal && (seal.version === snapshot.version || seal.files === hashOfPaths(snapshot.files)))
    return undefined;
  const sealed = seal?.version ?? -1;
  let change: string | undefined;
  for (let version = snapshot.version; version > sealed; version--) {
    if ((await delta.log.stampOf(version)) === undefined) {
      const cause = 'replaced files, and cleaned up the commits that would tell why';
      return change ?? (seal && cause);
    }
    const actions = await delta.log.readCommit(version);
    if (isOwn(actions)) return change;
    if (!changesRows(actions)) continue;
    const operation = actions.find(({ commitInfo }) => commitInfo)?.commitInfo?.operation;
    change = `changed rows by its ${operation ?? 'commit'} in version ${version}`;
  }
  const rows = rowsIn(snapshot.files);
  if (change || !seal || rows === seal.rows) return change;
  return `left ${rows} rows in place of ${seal.rows}`;
}

const knownChanges = new WeakMap<Snapshot, string | undefined>();

/** In words, how other engines have changed a table's rows since Greenfork last wrote it, if they have. */
export async function foreignChange(table: TableVersion): Promise<string | undefined> {
  if (!knownChanges.has(table.snapshot)) knownChanges.set(table.snapshot, await findChange(table));
  return knownChanges.get(table.snapshot);
}

/** `name` is the dataset's. */
export async function checkOwnRows(table: TableVersion, name: string): Promise<void> {
  const change = await foreignChange(table);
  if (!change) return;
  const message = `Another engine has written to ${table.delta.folder}: it ${change}. The tables of ${name} no longer fit each other or the log, so rows could be lost or doubled. Undo that with \`greenfork dataset rebuild ${name}\`.`;
  throw new UnusableVersion('corrupt', message);
}

/**
 * A secondary table at `version`, or its head if that has the same files and another engine has
 * cleaned up the commit.
 */
export async function namedSnapshot(delta: DeltaTable, version: number): Promise<Snapshot> {
  try {
    return await delta.snapshot(version);
  } catch (error) {
    if (!hasCode(error, 'corrupt')) throw error;
    const head = await delta.snapshot();
    const seal = sealOf(head);
    const isSame = seal?.version === version && seal.files === hashOfPaths(head.files);
    if (isSame && head.version > version) return head;
    throw error;
  }
}

export interface Continued extends TableVersion {
  /** Whether another engine has committed since the version that was given. */
  readonly hasOthers: boolean;
}

/**
 * Follows a secondary table through other engines' commits that leave its rows as they are, since
 * their VACUUM deletes the files that their OPTIMIZE has merged. With `toHead` it also looks past our
 * own commits, which no version names yet, or which were taken back.
 */
export async function continued(table: TableVersion, toHead: boolean): Promise<Continued> {
  const { delta } = table;
  let found = table.snapshot;
  let hasOthers = false;
  for (let before = found; before.version >= 0;) {
    const version = before.version + 1;
    if ((await delta.log.stampOf(version)) === undefined) break;
    const actions = await delta.log.readCommit(version);
    if (isOwn(actions) && !toHead) break;
    const after = replay(before, actions, version);
    if (!isOwn(actions)) {
      hasOthers = true;
      const hadTheRows = hashOfPaths(before.files) === hashOfPaths(found.files);
      const keepsRows = !changesRows(actions) && rowsIn(after.files) === rowsIn(before.files);
      if (hadTheRows && keepsRows) found = after;
      else if (!toHead) break;
    } else if (hashOfPaths(after.files) === hashOfPaths(found.files)) {
      // The next commit then names this one, and nobody has to look past these again.
      found = after;
    }
    before = after;
  }
  return { delta, snapshot: found, hasOthers };
}
