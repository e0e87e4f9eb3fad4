import { GreenforkError, hasCode } from '../base/errors.ts';

export const REBUILD =
  'Restore it from a backup, or make the dataset again from its log with `greenfork dataset rebuild`.';

/** A version that must not be used as it stands, though nothing is wrong with its files. */
export class UnusableVersion extends GreenforkError {}

export function damaged(fault: string): GreenforkError {
  return new GreenforkError('corrupt', `${fault}. ${REBUILD}`);
}

/** What is wrong, if `check` finds stored data damaged. Other failures are thrown. */
export async function damageIn(
  check: () => Promise<unknown>,
  signal?: AbortSignal,
): Promise<string | undefined> {
  try {
    await check();
    return undefined;
  } catch (error) {
    // The reason of a cancel may be any error, also one that tells of damage elsewhere.
    signal?.throwIfAborted();
    if (!hasCode(error, 'corrupt')) throw error;
    return error.message.replace(` ${REBUILD}`, '');
  }
}
