import { renameSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { draftIn, ensureFolder, sync } from './files.ts';
import { onExit, removeFolder } from './scratch.ts';

/**
 * Has `write` make a file or folder under a draft name, and names it once it is whole. `check`
 * throws if the path may not be written, and tells whether a folder there has to make way.
 */
export async function writeAtomically<T>(
  target: string,
  check: () => Promise<boolean>,
  write: (draft: string) => Promise<T>,
): Promise<T> {
  await check();
  const path = resolve(target);
  const folder = dirname(path);
  const draft = draftIn(folder);
  const removeDraft = (): void => removeFolder(draft);
  await ensureFolder(folder);
  const forget = onExit(removeDraft);
  try {
    const result = await write(draft);
    await sync(draft);
    // Writing can take minutes. No `await` stands between the renames, so no signal is handled there.
    const replaced = (await check()) ? draftIn(folder) : undefined;
    if (replaced) renameSync(path, replaced);
    renameSync(draft, path);
    if (replaced) removeFolder(replaced);
    await sync(folder);
    return result;
  } catch (error) {
    // The draft is gone by the time that the user reads of it.
    if (error instanceof Error && error.message.includes(draft))
      error.message = error.message.replaceAll(draft, () => path);
    throw error;
  } finally {
    forget();
    removeDraft();
  }
}
