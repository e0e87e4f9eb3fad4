import { type Dataset, isLoss } from './dataset.ts';
import { readTags } from './tags.ts';

/** A vacuum changes this before it deletes anything. */
async function expiredOf(dataset: Dataset): Promise<string> {
  // Work that needs the tags finds out by itself that they are damaged.
  const tags = await readTags(dataset).catch(() => undefined);
  return JSON.stringify([tags?.expired, await dataset.primary.log.first()]);
}

/**
 * Runs work that starts from a dataset's latest version. If another process vacuums what it was
 * reading, that looks like damage, and it starts again.
 */
export async function despiteVacuums<Result>(
  dataset: Dataset,
  work: () => Promise<Result>,
): Promise<Result> {
  for (;;) {
    const before = await expiredOf(dataset);
    try {
      return await work();
    } catch (error) {
      if (!isLoss(error) || (await expiredOf(dataset)) === before) throw error;
    }
  }
}
