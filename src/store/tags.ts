import * as z from 'zod';
import { GreenforkError, refuse } from '../base/errors.ts';
import { checkName } from '../base/names.ts';
import { parseStored } from '../base/text.ts';
import { numberedName } from '../storage/numbered.ts';
import { numbersIn, within } from '../storage/storage.ts';
import type { Dataset, DatasetVersion } from './dataset.ts';
import { fingerprint } from './selection.ts';

const TAGS_FORMAT = 1;
const TRAINED = 'trained-';

/** Only the latest file counts. The others undo a change, or stand in for a damaged one. */
const KEPT_FILES = 20;

const tag = z.object({
  name: z.string(),
  /** The Delta id of the primary table. A table that was made again numbers its versions anew. */
  table: z.string(),
  version: z.int(),
  rows: z.int(),
  fingerprint: z.string(),
  /** By partition, how much of the log makes this version. A rebuild goes by it. */
  seen: z.array(z.tuple([z.int(), z.int()])),
});
export type Tag = z.infer<typeof tag>;

const tagsFile = z.object({
  format: z.int(),
  tags: z.array(tag),
  /** The versions, from `from` to below `until`, that vacuum has given up. */
  expired: z.array(z.object({ table: z.string(), from: z.int(), until: z.int() })),
});

/** Which versions are kept and which are gone. One file holds both, so no tag can race a vacuum. */
export type Tags = Omit<z.infer<typeof tagsFile>, 'format'>;

const folderOf = (dataset: Dataset): string => within(dataset.folder, '_tags');

const pathOf = (dataset: Dataset, number: number): string =>
  within(folderOf(dataset), numberedName(number, 'json'));

const numbersOf = (dataset: Dataset): Promise<number[]> =>
  numbersIn(dataset.storage, folderOf(dataset), 'json');

export function tableIdOf({ primary }: DatasetVersion): string {
  return primary.snapshot.metaData?.id ?? '';
}

async function readNumbered(dataset: Dataset): Promise<[number, Tags]> {
  const number = (await numbersOf(dataset)).at(-1);
  if (number === undefined) return [-1, { tags: [], expired: [] }];
  const path = pathOf(dataset, number);
  const bytes = await dataset.storage.read(path);
  if (!bytes) return readNumbered(dataset);
  const hint = 'Restore it from a backup, or delete it to undo the last change of the tags.';
  const source = { what: path, code: 'corrupt', hint } as const;
  const { tags, expired } = parseStored(bytes.toString(), tagsFile, TAGS_FORMAT, source);
  return [number, { tags, expired }];
}

export async function readTags(dataset: Dataset): Promise<Tags> {
  return (await readNumbered(dataset))[1];
}

/**
 * Replaces the tags by `change` of them. It runs again if another process came first, or may have,
 * so it can meet its own result.
 */
export async function updateTags(
  dataset: Dataset,
  change: (present: Tags) => Tags | Promise<Tags>,
): Promise<void> {
  for (;;) {
    const [number, present] = await readNumbered(dataset);
    const wanted = await change(present);
    if (JSON.stringify(wanted) === JSON.stringify(present)) {
      if (number >= 0) await dataset.storage.sync(folderOf(dataset));
      return;
    }
    const text = JSON.stringify({ format: TAGS_FORMAT, ...wanted });
    if (!(await dataset.storage.create(pathOf(dataset, number + 1), text))) continue;
    const numbers = await numbersOf(dataset);
    const isOutdated = (number: number): boolean => number <= (numbers.at(-1) ?? 0) - KEPT_FILES;
    for (const number of numbers.filter(isOutdated))
      await dataset.storage.remove(pathOf(dataset, number));
    // The number may have been free only because its file had been deleted.
    if (!isOutdated(number + 1)) return;
  }
}

export function isExpired({ expired }: Tags, table: string, version: number): boolean {
  return expired.some(
    (span) => span.table === table && span.from <= version && version < span.until,
  );
}

/** Fails if a version has been given up. `opened` is that one, or another of its dataset. */
export function checkKept(tags: Tags, opened: DatasetVersion, version = opened.version): void {
  if (!isExpired(tags, tableIdOf(opened), version)) return;
  const { name } = opened;
  const message = `${name}@${version} had no tag, and \`dataset vacuum\` or a follower has deleted its files. \`greenfork dataset log ${name}\` shows which versions remain.`;
  throw new GreenforkError('unknown-version', message);
}

/** Whether a tag was made for this very version, and not for another that had its number. */
export function isTagOf({ table, version, rows, seen }: Tag, opened: DatasetVersion): boolean {
  const isSamePlace = seen.every(
    ([partition, offset]) => opened.position?.seen.get(partition) === offset,
  );
  return (
    table === tableIdOf(opened) && version === opened.version && rows === opened.rows && isSamePlace
  );
}

export function fingerprintOf(version: DatasetVersion, signal?: AbortSignal): Promise<string> {
  return fingerprint({ version, columns: version.kind.fingerprinted, where: 'true' }, signal);
}

/** Tags a version under any name. Once this resolves, no vacuum takes that version. */
export async function putTag(
  dataset: Dataset,
  opened: DatasetVersion,
  name: string,
  mayMove: boolean,
): Promise<Tag> {
  const { version, rows, position } = opened;
  const table = tableIdOf(opened);
  const isHere = (found: Tag): boolean => isTagOf(found, opened);
  await dataset.storage.checkWritable(folderOf(dataset));
  const before = await readTags(dataset);
  checkKept(before, opened);
  const print = before.tags.find(isHere)?.fingerprint ?? (await fingerprintOf(opened));
  const made = {
    name,
    table,
    version,
    rows,
    fingerprint: print,
    seen: [...(position?.seen ?? [])],
  };
  await dataset.primary.log.sync();
  await updateTags(dataset, (present) => {
    checkKept(present, opened);
    const taken = present.tags.find((found) => found.name === name);
    if (taken && isHere(taken)) return present;
    if (taken && !mayMove)
      refuse(
        `${dataset.name} already has the tag ${name}, on version ${taken.version}. Choose another name, or move it with --force.`,
      );
    return { ...present, tags: [...present.tags.filter((found) => found !== taken), made] };
  });
  return made;
}

/** A user's tag must not be taken for a version's number, or for one of Greenfork's own. */
export function checkTagName(name: string): string {
  checkName(name, 'a tag');
  if (!/^\d+$/.test(name) && name !== 'latest' && !name.startsWith(TRAINED)) return name;
  const message = `${JSON.stringify(name)} cannot name a tag: numbers, "latest" and names that start with "${TRAINED}" are taken. Choose another.`;
  return refuse(message);
}

/** Keeps a version that a model is about to learn from, by the tag `trained-VERSION`. */
export async function pinForTraining(dataset: Dataset, version: DatasetVersion): Promise<void> {
  // A tag with a longer name belongs to a run of `train --follow`, which will delete it.
  const trained = (await readTags(dataset)).tags.filter(({ name }) =>
    /^trained-[\d-]+$/.test(name),
  );
  if (trained.some((found) => isTagOf(found, version))) return;
  // After a rebuild, the plain name may belong to the version of an earlier model.
  const plain = `${TRAINED}${version.version}`;
  let name = plain;
  for (let count = 2; trained.some((found) => found.name === name); count++)
    name = `${plain}-${count}`;
  await putTag(dataset, version, name, false);
}

export function findTag(dataset: Dataset, { tags }: Tags, name: string): Tag {
  const found = tags.find((candidate) => candidate.name === name);
  if (found) return found;
  const message = `${dataset.name} has no version or tag ${JSON.stringify(name)}. See \`greenfork dataset log ${dataset.name}\`.`;
  throw new GreenforkError('unknown-version', message);
}

export async function deleteTag(dataset: Dataset, name: string): Promise<void> {
  findTag(dataset, await readTags(dataset), name);
  await updateTags(dataset, (present) => ({
    ...present,
    tags: present.tags.filter((other) => other.name !== name),
  }));
}
