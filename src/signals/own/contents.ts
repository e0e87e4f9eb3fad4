/** Which files a policy consists of. Its id is the hash of their list. */
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { difference, uniq } from 'es-toolkit';
import * as z from 'zod';
import { sha256OfFile } from '../../base/hash.ts';
import type { Loaded } from './messages.ts';
import { policyFault } from './own-policy.ts';

export const CONTENTS_FORMAT = 1;

const MOST_FILES = 1000;

/** The policy's own file among `files`. Its name is left out, so that renaming it keeps the id. */
export const ENTRY = '.';

/** Paths start from the nearest folder that holds all of `files`, and each has its file's SHA-256. */
export const policyContents = z.object({
  format: z.int(),
  language: z.enum(['js', 'ts', 'py']),
  version: z.string().nullable(),
  /** The folder of the policy's own file. */
  folder: z.string(),
  /** Its code and what it lists. A store keeps these. */
  files: z.record(z.string(), z.string()),
  /** What else it read while it loaded. A store does not keep these, since they may hold secrets. */
  read: z.record(z.string(), z.string()),
});
export type PolicyContents = z.infer<typeof policyContents>;

const SYSTEM_FOLDERS = /^\/(proc|sys|dev|etc|run|lib\w*|usr\/(local\/)?(lib\w*|share))\//;
const PACKAGE_FOLDERS = /^(node_modules|site-packages|dist-packages|__pycache__|\.(cache|config))$/;

export interface Origin {
  /** The policy's file, as a real path. */
  readonly entry: string;
  readonly installed: readonly string[];
  /** When its process started, in milliseconds since 1970. */
  readonly startedAt: number;
}

/**
 * Those of some files that are the user's: not the system's, not part of an installed package, and not
 * what the policy has itself just written, such as a log.
 */
export function usersFiles(paths: readonly string[], origin: Origin): string[] {
  const folder = dirname(origin.entry);
  return paths.filter((path) => {
    const fromFolder = relative(folder, path).split(sep);
    if (fromFolder.some((name) => PACKAGE_FOLDERS.test(name))) return false;
    if (fromFolder[0] === '..' && SYSTEM_FOLDERS.test(path)) return false;
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found?.isFile()) return false;
    const real = realpathSync(path);
    if (origin.installed.some((installed) => real.startsWith(installed + sep))) return false;
    // `Date.now` rounds down.
    return found.mtimeMs < origin.startedAt + 1 || found.mtimeMs > Date.now() + 1;
  });
}

function filesAt(path: string, name: string): string[] {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.isFile()) return [path];
  if (!found?.isDirectory())
    throw policyFault(
      `${name} lists ${path} among its files, and there is no such file. Paths start from the policy's own folder.`,
    );
  return readdirSync(path, { recursive: true, withFileTypes: true })
    .map((each) => join(each.parentPath, each.name))
    .filter((each) => statSync(each, { throwIfNoEntry: false })?.isFile());
}

async function hashesOf(paths: readonly string[], folder: string): Promise<Record<string, string>> {
  const hashes: [string, string][] = [];
  for (const path of paths) hashes.push([relative(folder, path), await sha256OfFile(path)]);
  return Object.fromEntries(hashes.sort(([one], [other]) => (one < other ? -1 : 1)));
}

function folderHolding(paths: readonly string[], nearest: string): string {
  const holdsAll = paths.every((path) => !relative(nearest, path).startsWith(`..${sep}`));
  return holdsAll ? nearest : folderHolding(paths, dirname(nearest));
}

/** By path on this machine, the hash of each file that a store keeps. */
export function keptFilesOf({ files, folder }: PolicyContents, entry: string): Map<string, string> {
  const pathOf = (name: string): string =>
    name === ENTRY ? entry : join(dirname(entry), relative(join(sep, folder), join(sep, name)));
  return new Map(Object.entries(files).map(([name, hash]) => [pathOf(name), hash]));
}

export async function contentsOf(
  name: string,
  language: PolicyContents['language'],
  loaded: Loaded,
  origin: Origin,
): Promise<PolicyContents> {
  const { entry } = origin;
  const listed = loaded.listed.flatMap((path) => filesAt(path, name));
  const kept = uniq([...usersFiles(loaded.imported, origin), ...listed]);
  const read = difference(usersFiles(loaded.read, origin), [entry, ...kept]);
  if (kept.length + read.length > MOST_FILES)
    throw policyFault(
      `${name} imports, lists or reads ${kept.length + read.length} files, and the limit is ${MOST_FILES}. Pack its data into fewer, or install its code as a package.`,
    );
  const root = folderHolding([entry, ...kept], dirname(entry));
  return {
    format: CONTENTS_FORMAT,
    language,
    version: loaded.version,
    folder: relative(root, dirname(entry)),
    files: { [ENTRY]: await sha256OfFile(entry), ...(await hashesOf(kept, root)) },
    read: await hashesOf(read, root),
  };
}
