/** Commits a copy's versions under their own numbers, in the layout that vacuum leaves of a log. */
import { isEqual, omitBy } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { type DatasetVersion, EPOCH_KEY, tableKey } from '../dataset.ts';
import {
  type DataFile,
  type DeltaAction,
  fileActions,
  NO_TABLE,
  type Snapshot,
  without,
} from '../delta-actions.ts';
import { fieldsOf } from '../delta-schema.ts';
import { type DeltaTable, KEEP_COMMITS, type TableVersion } from '../delta-table.ts';
import { spanWithout } from '../expiry.ts';
import { readTags, tableIdOf, type Tag, updateTags } from '../tags.ts';
import type { Step } from './plan.ts';
import type { Sender } from './sender.ts';
import { COPY_KEY, markAsCopy, unfinishedCopy } from './state.ts';

const OPERATION = 'COPY';

/** The source's definition with its id and its comments, where the destination has no such columns yet. */
function definitionFor({ delta, snapshot }: TableVersion, onto: Snapshot): DeltaAction[] {
  const { metaData } = snapshot;
  if (!metaData) return [];
  if (onto.metaData) {
    const hasColumns = isEqual(
      fieldsOf(delta.table, metaData),
      fieldsOf(delta.table, onto.metaData),
    );
    return hasColumns
      ? []
      : [{ metaData: { ...onto.metaData, schemaString: metaData.schemaString } }];
  }
  // Delta's own properties may need a protocol that the copy does not have.
  const properties = omitBy(metaData.configuration, (_, key) => key.startsWith('delta.'));
  return [
    {
      metaData: {
        ...metaData,
        configuration: { ...properties, ...KEEP_COMMITS },
      },
    },
  ];
}

function changeTo(
  source: TableVersion,
  { delta, snapshot }: TableVersion,
  sender: Sender,
): Record<'added' | 'removed', DataFile[]> {
  const { files } = source.snapshot;
  return {
    added: without(files, snapshot.files).map((file) => sender.entryOf(file, delta)),
    removed: without(snapshot.files, files),
  };
}

/** Commits a version's other tables, and returns what makes it of the primary table's `onto`. */
async function prepare(
  source: DatasetVersion,
  base: DatasetVersion,
  onto: Snapshot,
  sender: Sender,
): Promise<DeltaAction[]> {
  const primary = { delta: base.primary.delta, snapshot: onto };
  const actions = [
    ...definitionFor(source.primary, onto),
    ...fileActions(changeTo(source.primary, primary, sender), true, Date.now()),
  ];
  for (const [index, { delta }] of base.others.entries()) {
    const from = at(source.others, index);
    const head = await delta.snapshot();
    const definition = definitionFor(from, head);
    if (definition.length > 0) await delta.commit(head, OPERATION, definition);
    const table = { delta, snapshot: await delta.snapshot() };
    const version = await base.dataset.changeOther(table, changeTo(from, table, sender), OPERATION);
    await delta.log.sync();
    if (version >= 0) actions.push({ txn: { appId: tableKey(delta.table), version } });
  }
  return actions;
}

async function addTags(steps: readonly Step[], base: DatasetVersion): Promise<void> {
  const table = tableIdOf(at(steps, 0).source);
  const made = steps.flatMap(({ tags, number, present }) => {
    const { position } = present ?? (number > base.version ? base : { position: undefined });
    return tags.map((tag): Tag => ({ ...tag, version: number, seen: [...(position?.seen ?? [])] }));
  });
  const numbers = steps.map(({ number }) => number);
  await updateTags(base.dataset, ({ tags, expired }) => ({
    tags: [...tags.filter((existing) => !made.some(({ name }) => name === existing.name)), ...made],
    // A number that vacuum had given up may be in use again.
    expired: expired.flatMap((span) =>
      spanWithout(span, span.table === table ? numbers : []).map((part) => ({ ...span, ...part })),
    ),
  }));
}

/** The versions of the destination that must still open once its log starts later. */
async function checkpointKept({ dataset, primary }: DatasetVersion): Promise<void> {
  const written = await primary.delta.log.checkpoints();
  const kept = [primary.snapshot];
  for (const tag of (await readTags(dataset)).tags)
    if (tag.version < primary.snapshot.version && !written.includes(tag.version))
      kept.push(await primary.delta.snapshot(tag.version));
  for (const snapshot of kept)
    if (!written.includes(snapshot.version))
      await primary.delta.log.writeCheckpoint(snapshot, false);
}

async function finish(primary: DeltaTable, version: number): Promise<void> {
  await primary.log.writeCheckpoint(await primary.snapshot(version), true);
  await primary.log.startAt(version);
}

/**
 * Makes the versions whose files have been sent. False if another writer came first.
 *
 * The commit right after `base` races other writers, as any does. Once it is there the dataset counts
 * as half copied, so that nobody else commits, and the later ones may skip numbers.
 */
export async function placeVersions(
  steps: readonly Step[],
  base: DatasetVersion,
  sender: Sender,
): Promise<boolean> {
  const { dataset } = base;
  const { primary } = dataset;
  const lacking = steps.filter(({ present }) => !present);
  const later = lacking.filter(({ number }) => number > base.version);
  const promised = await unfinishedCopy(base);
  const isResumed = promised !== undefined;
  const end = later.at(-1)?.number ?? promised;
  if (lacking.length > 0) await markAsCopy(dataset);
  // A copy of version 0 is whole with its only commit.
  if (end === 0) await addTags(steps, base);
  for (const { source, number } of lacking.filter((step) => !later.includes(step))) {
    const changes = await prepare(source, base, NO_TABLE, sender);
    if (!(await primary.commitAs(number, NO_TABLE, OPERATION, changes))) return false;
  }

  let onto: Snapshot | undefined = base.primary.snapshot;
  const marks = [
    { txn: { appId: COPY_KEY, version: end ?? 0 } },
    { txn: { appId: EPOCH_KEY, version: base.epoch + 1 } },
  ];
  const [next] = later;
  const needsPlaceholder = !isResumed && next !== undefined && next.number > base.version + 1;
  if (next && base.version >= 0 && !isResumed) await checkpointKept(base);
  // The interrupted run may have stopped between a version's commit and its checkpoint.
  if (isResumed && steps.some(({ present }) => present === base))
    await primary.log.writeCheckpoint(onto, true);
  if (needsPlaceholder)
    onto = await primary.commit(onto, OPERATION, [
      ...definitionFor(next.source.primary, onto),
      ...marks,
    ]);
  for (const { source, number } of later) {
    if (!onto) return false;
    const changes: DeltaAction[] = [...(await prepare(source, base, onto, sender)), ...marks];
    onto = await primary.commitAs(number, onto, OPERATION, changes);
  }
  if (!onto) return false;
  await primary.log.sync();
  await addTags(steps, base);
  if (end !== undefined) await finish(primary, end);
  // Other engines would take it for the source's version of that number.
  if (needsPlaceholder) await primary.log.removeCommit(base.version + 1);
  await dataset.alignOthers();
  return true;
}
