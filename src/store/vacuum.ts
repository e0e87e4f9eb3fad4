import { difference, range, uniq } from 'es-toolkit';
import { at } from '../base/collections.ts';
import type { OnProgress } from '../base/process-pool.ts';
import type { StoredFile } from '../storage/storage.ts';
import { isDataFileName } from './data-files.ts';
import { checkFilesOf, type Dataset, type DatasetVersion, tablesOf } from './dataset.ts';
import type { Snapshot } from './delta-actions.ts';
import { type Expiry, mergeSpans, planExpiry, type Retention, versionsIn } from './expiry.ts';
import { type History, historyOf } from './history.ts';
import { despiteRaces } from './races.ts';
import { type Progress, withProgress } from './progress.ts';
import { readTags, tableIdOf, type Tags, updateTags } from './tags.ts';

export interface VacuumOptions extends Retention {
  readonly dryRun: boolean;
  readonly onProgress?: OnProgress | undefined;
}

export interface VacuumResult {
  readonly files: readonly StoredFile[];
  /** How many versions expire. */
  readonly versions: number;
  /** The oldest version that is kept for its age. */
  readonly oldest: number;
}

interface Plan extends Expiry {
  /** The tagged versions. */
  readonly pinned: readonly DatasetVersion[];
  readonly retiredFiles: readonly StoredFile[];
  /** Old files that no remaining commit names, and no tag needs. */
  readonly orphans: readonly StoredFile[];
  /** The tags, with the versions that expire. */
  readonly tags: Tags;
  readonly versions: number;
}

async function dataFilesOf(dataset: Dataset): Promise<StoredFile[]> {
  const files: StoredFile[] = [];
  for (const { folder } of [dataset.primary, ...dataset.others])
    for await (const file of dataset.storage.walk(folder))
      if (isDataFileName(file.path.slice(folder.length + 1))) files.push(file);
  return files;
}

function pathsOf(version: DatasetVersion): string[] {
  return tablesOf(version).flatMap(({ delta, snapshot }) =>
    snapshot.files.map((file) => delta.pathOf(file)),
  );
}

interface Survey {
  readonly stored: readonly StoredFile[];
  readonly history: History;
  readonly latest: DatasetVersion;
}

async function planUnder(
  present: Tags,
  { stored, history, latest }: Survey,
  retention: Retention,
): Promise<Plan> {
  const table = tableIdOf(latest);
  const tagged = uniq(present.tags.filter((tag) => tag.table === table).map((tag) => tag.version));
  const expiry = planExpiry(history, tagged, retention);
  const pinned: DatasetVersion[] = [];
  for (const version of tagged) pinned.push(await latest.dataset.at(version));
  // The history knows neither the versions before the first commit, nor what other engines have merged.
  const needed = new Set([latest, ...pinned].flatMap(pathsOf));
  // A file may have come back after it was retired, as by another engine's RESTORE.
  for (const { path } of difference(history.lifespans, expiry.retired)) needed.add(path);
  const unneeded = stored.filter(({ path }) => !needed.has(path));
  const named = new Set(history.lifespans.map(({ path }) => path));
  const retired = new Set(expiry.retired.map(({ path }) => path));
  const before = present.expired.filter((span) => span.table === table);
  const expired = mergeSpans([...before, ...expiry.spans]);
  const { oldest } = expiry;
  return {
    ...expiry,
    // An earlier vacuum may have had a shorter retention.
    oldest: expired.find(({ from, until }) => from <= oldest && oldest < until)?.until ?? oldest,
    pinned,
    retiredFiles: unneeded.filter(({ path }) => retired.has(path)),
    orphans: unneeded.filter(
      ({ path, changedAt }) => !named.has(path) && changedAt <= retention.cutoff,
    ),
    tags: { ...present, expired: expired.map((span) => ({ table, ...span })) },
    versions: versionsIn(expired) - versionsIn(before),
  };
}

function resultOf({ retiredFiles, orphans, versions, oldest }: Plan): VacuumResult {
  return { files: [...retiredFiles, ...orphans], versions, oldest };
}

/** Commits a version after which no writer can commit a file that exists now. */
async function fenceWriters(dataset: Dataset): Promise<void> {
  while (!(await dataset.commit(await dataset.at(), { operation: 'VACUUM' }, () => true)));
}

/** The primary table goes first, since its first commit says where the others' history starts. */
async function expireCommits(dataset: Dataset, { firstCommit, pinned }: Plan): Promise<void> {
  const start = await dataset.recorded(firstCommit);
  const kept = tablesOf(start).map((): Snapshot[] => []);
  for (const version of pinned.filter((candidate) => candidate.version < firstCommit)) {
    const recorded = tablesOf(await dataset.recorded(version.version));
    for (const [index, { delta, snapshot }] of tablesOf(version).entries())
      // With the commits of other engines that lead from the named version to its merged files.
      for (const tableVersion of range(at(recorded, index).snapshot.version, snapshot.version + 1))
        at(kept, index).push(
          tableVersion === snapshot.version ? snapshot : await delta.snapshot(tableVersion),
        );
  }
  for (const [index, { delta, snapshot }] of tablesOf(start).entries())
    if (snapshot.version > 0) await delta.expireBefore(snapshot.version, at(kept, index));
}

async function deleteUnneeded(
  dataset: Dataset,
  options: VacuumOptions,
  { report, signal }: Progress,
): Promise<VacuumResult> {
  report(0);
  const stored = await dataFilesOf(dataset);
  const look = async (): Promise<Survey> => ({
    stored,
    history: await historyOf(dataset, signal),
    latest: await dataset.at(),
  });
  let survey = await look();
  let plan = await planUnder(await readTags(dataset), survey, options);
  if (options.dryRun) return resultOf(plan);
  // An old file that no version names may still belong to a writer that is only slow.
  if (plan.orphans.length > 0) {
    await fenceWriters(dataset);
    survey = await look();
  } else if (plan.retiredFiles.length === 0 && plan.firstCommit === 0) {
    return { ...resultOf(plan), versions: 0 };
  }
  // The files about to go may be the only sound copy of their rows.
  await checkFilesOf(survey.latest, 'quickly', signal);
  await dataset.primary.log.sync();
  await dataset.alignOthers();
  await updateTags(dataset, async (present) => {
    plan = await planUnder(present, survey, options);
    return plan.tags;
  });
  const { files } = resultOf(plan);
  for (const [index, { path }] of files.entries()) {
    report(index / files.length);
    await dataset.storage.remove(path);
  }
  if (plan.firstCommit > 0) await expireCommits(dataset, plan);
  report(1);
  return resultOf(plan);
}

/** Deletes the data files and the old commits that no tagged version needs, and no other since the cutoff. */
export function vacuum(dataset: Dataset, options: VacuumOptions): Promise<VacuumResult> {
  return withProgress(options.onProgress, (progress) =>
    despiteRaces(dataset, () => deleteUnneeded(dataset, options, progress)),
  );
}
