import { sum, sumBy } from 'es-toolkit';
import { GreenforkError } from '../src/base/errors.ts';
import { contentId } from '../src/base/hash.ts';
import type { OnProgress } from '../src/base/process-pool.ts';
import { type Extent, replacedTopic } from '../src/log/event-log.ts';
import { deleteFolder, moveFolder, within } from '../src/storage/storage.ts';
import { Adoption } from '../src/store/adoption.ts';
import { checkNotHalfCopied, isCopy } from '../src/store/copy/state.ts';
import { damageIn, UnusableVersion } from '../src/store/damage.ts';
import { checkFilesOf, Dataset, type DatasetVersion } from '../src/store/dataset.ts';
import { checkWritable } from '../src/store/delta-protocol.ts';
import { type History, historyOf } from '../src/store/history.ts';
import type { LogPosition } from '../src/store/position.ts';
import { foreignChange } from '../src/store/other-writers.ts';
import { type Progress, withProgress } from '../src/store/progress.ts';
import { despiteRaces } from '../src/store/races.ts';
import { openTag } from '../src/store/references.ts';
import { sealOf } from '../src/store/seal.ts';
import { isExpired, putTag, readTags, type Tag, tableIdOf } from '../src/store/tags.ts';
import { checkTag } from '../src/store/validation.ts';
import { checkLog } from './log-check.ts';
import { materialize, type MaterializeOptions } from './materializer.ts';
import type { Feed } from './projection.ts';

const DRAFT = '_rebuild-';

export interface Rebuilt {
  readonly version: DatasetVersion;
  /** The version whose rows were kept, because the log no longer reaches further back. */
  readonly keptVersion: number | undefined;
  /** Tags of damaged versions: those that now name an equal one, and those that the log cannot give. */
  readonly restoredTags: readonly string[];
  readonly lostTags: readonly string[];
  /** Where tables went whose commits could not be read, or added to. */
  readonly setAside: string | undefined;
}

function canResume(position: LogPosition | undefined, extents: readonly Extent[]): boolean {
  return extents.every(({ first }, partition) => (position?.offsets.get(partition) ?? 0) >= first);
}

/** `undefined` if the commits of any table cannot be read. A damaged checkpoint needs no rebuild. */
async function readableHistory(
  dataset: Dataset,
  signal: AbortSignal,
): Promise<History | undefined> {
  let history: History | undefined;
  await damageIn(async () => {
    history = await historyOf(dataset, signal);
  }, signal);
  return history;
}

/** False if another engine has asked of any table's writers what Greenfork cannot do. */
async function takesCommits({ primary, others }: Dataset): Promise<boolean> {
  try {
    for (const delta of [primary, ...others]) checkWritable(delta, await delta.snapshot(), true);
    return true;
  } catch (error) {
    if (error instanceof UnusableVersion) return false;
    throw error;
  }
}

/** How many rows a version had before another engine changed them. */
async function ownRows({ primary, rows }: DatasetVersion): Promise<number> {
  return (await foreignChange(primary)) ? (sealOf(primary.snapshot)?.rows ?? 0) : rows;
}

async function isIntact(
  version: () => Promise<DatasetVersion>,
  signal: AbortSignal,
): Promise<boolean> {
  const damage = await damageIn(
    async () => checkFilesOf(await version(), 'every byte', signal),
    signal,
  ).catch((error: unknown) => {
    if (error instanceof UnusableVersion) return error.message;
    throw error;
  });
  return damage === undefined;
}

/** The oldest whole version that the remaining log can continue. */
async function oldestResumable(
  dataset: Dataset,
  history: History | undefined,
  extents: readonly Extent[],
  signal: AbortSignal,
): Promise<DatasetVersion> {
  const tags = await readTags(dataset);
  const table = history ? tableIdOf(await dataset.recorded()) : '';
  for (const { version, position } of history?.entries ?? []) {
    if (!canResume(position, extents) || isExpired(tags, table, version)) continue;
    if (await isIntact(() => dataset.at(version), signal)) return dataset.at(version);
  }
  const message = (await isCopy(dataset))
    ? `${dataset.name} cannot be rebuilt: it is a copy, whose log lacks the copied rows, and no whole version holds them. Delete the files that \`greenfork dataset validate\` names, and run \`greenfork dataset copy\` again.`
    : `${dataset.name} cannot be rebuilt: the start of its log was trimmed or has expired, and no whole version holds those rows. Restore the dataset from a backup.`;
  throw new GreenforkError('log-expired', message);
}

async function discardDrafts({ storage, folder }: Dataset): Promise<void> {
  for (const name of await storage.list(folder))
    if (name.startsWith(DRAFT)) await deleteFolder(storage, within(folder, name));
}

/**
 * The dataset that the work is done in, with what an interrupted run left there. Its name changes
 * with all that it depends on, so that a slow writer of an earlier rebuild cannot reach it.
 */
async function openDraft(
  dataset: Dataset,
  dependsOn: unknown,
  signal: AbortSignal,
): Promise<Dataset> {
  const { storage, folder, name, kind } = dataset;
  const draftName = DRAFT + contentId(dependsOn);
  const draft = new Dataset(storage, within(folder, draftName), name, kind);
  const isUsable =
    (await storage.list(folder)).includes(draftName) &&
    (await readableHistory(draft, signal)) !== undefined &&
    (await isIntact(() => draft.at(), signal));
  if (!isUsable) await discardDrafts(dataset);
  return draft;
}

async function moveTablesAside(dataset: Dataset): Promise<string> {
  const folder = within(dataset.folder, `_damaged-${Date.now()}`);
  for (const { folder: tableFolder, table } of [dataset.primary, ...dataset.others])
    await moveFolder(dataset.storage, tableFolder, within(folder, table.name));
  await dataset.storage.sync(dataset.folder);
  return folder;
}

async function damagedTags(
  dataset: Dataset,
  keepsTables: boolean,
  signal: AbortSignal,
): Promise<Tag[]> {
  const found: Tag[] = [];
  for (const tag of (await readTags(dataset)).tags)
    if (!keepsTables || (await damageIn(() => checkTag(dataset, tag, signal), signal)))
      found.push(tag);
  const reach = ({ seen }: Tag): number => sum(seen.map(([, offset]) => offset));
  return found.sort((a, b) => reach(a) - reach(b));
}

async function rebuildInDraft(feed: Feed, { report, signal }: Progress): Promise<Rebuilt> {
  const { log, dataset } = feed;
  const { name } = dataset;
  const history = await readableHistory(dataset, signal);
  const present = history && (await dataset.recorded());
  const keepsTables = history !== undefined && (await takesCommits(dataset));
  const logId = await checkLog(feed, present?.position);
  // A copy's log has only what was added here, if anything was.
  const wasCopied = await isCopy(dataset);
  if (logId === undefined && !wasCopied) throw replacedTopic(name);
  if (present) await checkNotHalfCopied(present);
  const extents = await log.extents(name);

  const generation = present && [tableIdOf(present), present.epoch];
  const draft = await openDraft(
    dataset,
    [logId, generation, extents.map(({ first }) => first)],
    signal,
  );
  const kept =
    !wasCopied && canResume(undefined, extents)
      ? undefined
      : await oldestResumable(dataset, history, extents, signal);
  if (kept && (await draft.latestVersion()) < 0)
    await new Adoption(draft).adopt(() => Promise.resolve(kept));

  const replayLog = (options?: MaterializeOptions): Promise<DatasetVersion> =>
    logId === undefined ? draft.at() : materialize({ ...feed, dataset: draft }, options);
  const toRestore = await damagedTags(dataset, keepsTables, signal);
  for (const tag of toRestore) {
    if ((await readTags(draft)).tags.some((done) => done.name === tag.name)) continue;
    const reached = await replayLog({ until: new Map(tag.seen), onProgress: () => report(0) });
    if (reached.version >= 0) await putTag(draft, reached, tag.name, true);
  }
  const whole = await replayLog({ onProgress: report });
  if (whole.version < 0) {
    const message = `The log of ${name} has no finished episode or import to rebuild from. Add some with \`greenfork generate\`.`;
    throw new GreenforkError('empty-dataset', message);
  }

  const rows = present ? await ownRows(present) : 0;
  if (whole.rows < rows) {
    const message = `The log of ${name} gives ${whole.rows} rows, and the dataset has ${rows}, so the log has lost some. Restore it from a backup. The dataset is unchanged.`;
    throw new GreenforkError('corrupt', message);
  }

  // The last chance to cancel. What follows changes the dataset, and is not left half done.
  report(1);
  const setAside = keepsTables ? undefined : await moveTablesAside(dataset);
  const adoption = new Adoption(dataset);
  const remade = (await readTags(draft)).tags;
  const restoredTags: string[] = [];
  const lostTags: string[] = [];
  for (const tag of toRestore) {
    const equal = remade.find(
      (candidate) => candidate.name === tag.name && candidate.fingerprint === tag.fingerprint,
    );
    if (equal)
      await putTag(dataset, await adoption.adopt(() => openTag(draft, equal)), tag.name, true);
    (equal ? restoredTags : lostTags).push(tag.name);
  }
  const version = await adoption.adopt(replayLog);
  await discardDrafts(dataset);
  return { version, keptVersion: kept?.version, restoredTags, lostTags, setAside };
}

/**
 * Makes a dataset again from its log. The work is done in a dataset of its own, where it resumes, and
 * then becomes the next version. So nothing is lost if the log turns out to be damaged too.
 */
export function rebuild(feed: Feed, onProgress?: OnProgress): Promise<Rebuilt> {
  // A follower may trim the log meanwhile. Then a later version is the one to start from.
  const logStart = async (): Promise<number> =>
    sumBy(await feed.log.extents(feed.dataset.name), ({ first }) => first);
  return withProgress(onProgress, (progress) =>
    despiteRaces(feed.dataset, () => rebuildInDraft(feed, progress), logStart),
  );
}
