import { GreenforkError, systemCode } from '../base/errors.ts';
import type { Dataset } from './dataset.ts';
import { readTags } from './tags.ts';

/** Whether an error may mean that a file is gone. */
function isLoss(error: unknown): boolean {
  const code = error instanceof GreenforkError ? error.code : systemCode(error);
  return ['corrupt', 'log-expired', 'unknown-version', 'system', 'ENOENT'].includes(code ?? '');
}

/**
 * Runs work that starts from a dataset's latest version. If another process deletes what it was
 * reading, that looks like damage. But a vacuum records what expires before it deletes anything, so
 * the work starts again if that has changed.
 *
 * `watch` looks at anything else that changes before the work's files are deleted. For the log, and for
 * files that are yet to be committed, the latest version is such a thing.
 */
export async function despiteRaces<Result>(
  dataset: Dataset,
  work: () => Promise<Result>,
  watch?: () => Promise<unknown>,
): Promise<Result> {
  const state = async (): Promise<string> => {
    // Work that needs the tags finds out by itself that they are damaged.
    const tags = await readTags(dataset).catch(() => undefined);
    return JSON.stringify([tags?.expired, await dataset.primary.log.first(), await watch?.()]);
  };
  for (;;) {
    const before = await state();
    try {
      return await work();
    } catch (error) {
      if (!isLoss(error) || (await state()) === before) throw error;
    }
  }
}
