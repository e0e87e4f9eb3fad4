/** Runs the copy of a policy file that a store or a log holds. The caller must have the user's leave. */
import { dirname, isAbsolute, join, normalize, sep } from 'node:path';
import { GreenforkError } from '../../base/errors.ts';
import { scratchFolder } from '../../base/scratch.ts';
import { parseStored } from '../../base/text.ts';
import { makeFolder, writeFile } from '../../base/write.ts';
import type { Policy } from '../control/policy.ts';
import {
  CONTENTS_FORMAT,
  ENTRY,
  keptFilesOf,
  type PolicyContents,
  policyContents,
} from './contents.ts';
import { type Caller, FILE_ID_PREFIX, loadPolicyFile } from './file-policy.ts';
import { policyFault } from './own-policy.ts';

/** Writes the files into a new folder, as they lay. Gives the policy's path. */
async function unpack(
  contents: PolicyContents,
  fetch: (hash: string) => Promise<Buffer>,
): Promise<string> {
  const { files, folder, language } = contents;
  // Its own name is known only if another of its files imports it, and is then needed.
  const ownName = Object.keys(files).find(
    (name) => name !== ENTRY && files[name] === files[ENTRY] && dirname(name) === normalize(folder),
  );
  const entry = join(scratchFolder(), ownName ?? join(folder, `stored-policy.${language}`));
  for (const [path, hash] of keptFilesOf(contents, entry)) {
    await makeFolder(dirname(path));
    await writeFile(path, await fetch(hash));
  }
  return entry;
}

function staysInside(name: string): boolean {
  return !isAbsolute(name) && !name.split(sep).includes('..');
}

export async function loadStoredPolicy(
  id: string,
  fetch: (hash: string) => Promise<Buffer>,
  caller: Caller,
): Promise<Policy> {
  const hint = 'Give --trust the original file instead.';
  const what = `The list of files of ${id}`;
  const index = String(await fetch(id.slice(FILE_ID_PREFIX.length)));
  const source = { what, code: 'corrupt', hint } as const;
  const contents = parseStored(index, policyContents, CONTENTS_FORMAT, source);
  if (![contents.folder, ...Object.keys(contents.files)].every(staysInside))
    throw new GreenforkError('corrupt', `${what} has a path that is not allowed. ${hint}`);
  const [lacking] = Object.keys(contents.read);
  if (lacking !== undefined)
    throw policyFault(`${id} read ${lacking} without listing it, so no copy was kept. ${hint}`);

  const file = { path: await unpack(contents, fetch), language: contents.language, name: id };
  const policy = await loadPolicyFile(file, caller);
  if (policy.id === id) return policy;
  await policy.close?.();
  throw policyFault(
    `The stored copy of ${id} loads other files here than it did when it was stored, or has another version. ${hint}`,
  );
}
