import { groupBy, sum } from 'es-toolkit';
import type { OnProgress } from '../base/process-pool.ts';
import { mergeDataFiles } from './data-files.ts';
import { type Dataset, type DatasetVersion, tablesOf } from './dataset.ts';
import { bytesIn, type DataFile, rowsIn } from './delta-actions.ts';
import { type TableVersion, withFiles } from './delta-table.ts';
import { despiteRaces } from './races.ts';
import { type Progress, withProgress } from './progress.ts';

export const DEFAULT_FILE_MEBIBYTES = 128;

/** So many files of about one size become one of the next size. */
const FILES_PER_TIER = 16;

/** The groups of a table's files that are each to become one file. */
type Planner = (files: readonly DataFile[]) => DataFile[][];

/** Files to merge, in their order, into files of at most `targetBytes`. */
export function planCompaction(files: readonly DataFile[], targetBytes: number): DataFile[][] {
  const groups: DataFile[][] = [];
  let room = 0;
  // A file past half the target is left alone, so that repeating this does not rewrite it.
  for (const file of files.filter(({ size }) => size < targetBytes / 2)) {
    if (file.size > room) {
      groups.push([]);
      room = targetBytes;
    }
    groups.at(-1)?.push(file);
    room -= file.size;
  }
  return groups.filter((group) => group.length > 1);
}

/**
 * For a table that grows all the time. A file is merged only with others of about as many rows, so a
 * row is rewritten a few times in all, and the small files never number more than a few dozen.
 */
export function planTiers(files: readonly DataFile[], targetBytes: number): DataFile[][] {
  const small = files.filter(({ size }) => size < targetBytes / 2);
  const tierOf = (file: DataFile): number =>
    Math.floor(Math.log2(rowsIn([file]) || 1) / Math.log2(FILES_PER_TIER));
  return Object.values(groupBy(small, tierOf))
    .filter((tier) => tier.length >= FILES_PER_TIER)
    .flatMap((tier) => planCompaction(tier, targetBytes));
}

async function merge(
  dataset: Dataset,
  base: DatasetVersion,
  groups: readonly TableVersion[],
  signal: AbortSignal,
): Promise<void> {
  const added = new Map<string, DataFile[]>();
  const removed = new Map<string, readonly DataFile[]>();
  for (const group of groups) {
    added.set(group.delta.table.name, [await mergeDataFiles(group, signal)]);
    removed.set(group.delta.table.name, group.snapshot.files);
  }
  await dataset.commit(base, { operation: 'OPTIMIZE', added, removed }, () => true);
}

/** Returns the version that has the merged files, or nothing if there was nothing to merge. */
async function mergeAll(
  dataset: Dataset,
  plan: Planner,
  { report, signal }: Progress,
): Promise<DatasetVersion | undefined> {
  const start = await dataset.at();
  // Files that come meanwhile are left, or this might never catch up with a running materialiser.
  const candidates = new Set(
    tablesOf(start).flatMap((t) => t.snapshot.files.map(({ path }) => path)),
  );
  let totalBytes: number | undefined;
  for (let base = start; ; base = await dataset.at()) {
    const plans = tablesOf(base).map((table) => {
      const files = table.snapshot.files.filter(({ path }) => candidates.has(path));
      return { table, groups: plan(files) };
    });
    const bytesLeft = sum(plans.map(({ groups }) => bytesIn(groups.flat())));
    if (bytesLeft === 0) return totalBytes === undefined ? undefined : base;
    totalBytes ??= bytesLeft;
    report(1 - bytesLeft / totalBytes);
    const groups = plans.flatMap(({ table, groups: [first] }) =>
      first ? withFiles(table, first) : [],
    );
    await merge(dataset, base, groups, signal);
  }
}

/**
 * Merges small files, and returns the version that has them. Each version on the way has one more
 * merged file in each table, so that an interrupted run keeps its work.
 */
export function compact(
  dataset: Dataset,
  targetBytes: number,
  onProgress?: OnProgress,
): Promise<DatasetVersion> {
  return withProgress(onProgress, (progress) => {
    const plan: Planner = (files) => planCompaction(files, targetBytes);
    const work = async (): Promise<DatasetVersion> => {
      const merged = await mergeAll(dataset, plan, progress);
      for (const { delta, snapshot } of merged ? tablesOf(merged) : [])
        if (snapshot.version >= 0) await delta.checkpoint(snapshot);
      progress.report(1);
      return merged ?? dataset.at();
    };
    return despiteRaces(dataset, work, () => dataset.latestVersion());
  });
}

/** Merges the small files that have piled up, and tells whether there were any. */
export async function compactTiers(dataset: Dataset, signal: AbortSignal): Promise<boolean> {
  const plan: Planner = (files) => planTiers(files, DEFAULT_FILE_MEBIBYTES * 2 ** 20);
  const progress = { signal, report: () => signal.throwIfAborted() };
  const work = async (): Promise<boolean> =>
    (await mergeAll(dataset, plan, progress)) !== undefined;
  return despiteRaces(dataset, work, () => dataset.latestVersion());
}
