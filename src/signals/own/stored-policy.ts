/** Runs the copy of a policy file that a store or a log holds. The caller must have the user's leave. */
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, normalize, sep } from 'node:path';
import { GreenforkError } from '../../base/errors.ts';
import { scratchFolder } from '../../base/scratch.ts';
import { parseStored } from '../../base/text.ts';
import type { Policy } from '../control/policy.ts';
import { CONTENTS_FORMAT, ENTRY, type PolicyContents, policyContents } from './contents.ts';
import { type Audience, FILE_ID_PREFIX, loadPolicyFile } from './file-policy.ts';
import { policyFault } from './own-policy.ts';

const MOST_FOLDERS_UP = 32;

/** How many folders above the policy's own a file lies. */
function foldersUp(file: string): number {
  return file.split(sep).filter((name) => name === '..').length;
}

/** Writes the files out as they lay, so deep in a new folder that none lies outside it. Gives the policy's path. */
async function unpack(
  { files, language }: PolicyContents,
  fetch: (hash: string) => Promise<Buffer>,
): Promise<string> {
  const names = Object.keys(files);
  const depth = Math.max(0, ...names.map(foldersUp));
  const folder = join(scratchFolder(), ...new Array<string>(depth).fill('policy'));
  // Its own name is known only if another of its files imports it, and is then needed.
  const ownName = names.find((name) => !name.includes(sep) && isEntry(name));
  function isEntry(name: string): boolean {
    return name !== ENTRY && files[name] === files[ENTRY];
  }
  const entry = join(folder, ownName ?? `stored-policy.${language}`);
  for (const [name, hash] of Object.entries(files)) {
    const path = name === ENTRY ? entry : join(folder, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, await fetch(hash));
  }
  return entry;
}

export async function loadStoredPolicy(
  id: string,
  fetch: (hash: string) => Promise<Buffer>,
  audience: Audience,
): Promise<Policy> {
  const hint = 'Give --trust the original file instead.';
  const what = `The list of files of ${id}`;
  const index = String(await fetch(id.slice(FILE_ID_PREFIX.length)));
  const source = { what, code: 'corrupt', hint } as const;
  const contents = parseStored(index, policyContents, CONTENTS_FORMAT, source);
  const isPlain = (name: string): boolean =>
    !isAbsolute(name) && normalize(name) === name && foldersUp(name) <= MOST_FOLDERS_UP;
  if (!Object.keys(contents.files).every(isPlain))
    throw new GreenforkError('corrupt', `${what} has a path that is not allowed. ${hint}`);
  const [lacking] = Object.keys(contents.read);
  if (lacking !== undefined)
    throw policyFault(`${id} read ${lacking} without listing it, so no copy was kept. ${hint}`);

  const file = { path: await unpack(contents, fetch), language: contents.language, name: id };
  const policy = await loadPolicyFile(file, audience);
  if (policy.id === id) return policy;
  await policy.close?.();
  throw policyFault(
    `The stored copy of ${id} loads other files here than it did when it was stored, or has another version. ${hint}`,
  );
}
