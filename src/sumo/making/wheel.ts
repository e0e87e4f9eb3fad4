import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { mapKeys } from 'es-toolkit';
import { unzipSync } from 'fflate';
import { GreenforkError } from '../../base/errors.ts';
import { replaceFile, unlessMissing } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { cachePath } from '../../base/paths.ts';
import { pip } from '../../base/pip.ts';
import { withScratch } from '../../base/scratch.ts';

export const WHEEL = {
  requirement: 'sumo-rl==1.4.5',
  file: 'sumo_rl-1.4.5-py3-none-any.whl',
  bytes: 1_145_381,
  sha256: '322d090e6a66d97cc9b265c0b6fa092687bc6b35965fe5f53f678878d1987660',
};

const ELSEWHERE = `run \`pip download --no-deps ${WHEEL.requirement}\` elsewhere, and pass the file as --wheel`;

/** A file's content, if it is the pinned wheel. */
async function readPinned(path: string): Promise<Buffer | undefined> {
  if ((await unlessMissing(stat(path)))?.size !== WHEEL.bytes) return undefined;
  const bytes = await readFile(path);
  return sha256(bytes) === WHEEL.sha256 ? bytes : undefined;
}

async function download(cwd: string): Promise<string> {
  const args = ['download', '--no-deps', '--dest', cwd, WHEEL.requirement];
  await pip(WHEEL.requirement, args, { cwd }).catch((error: unknown) => {
    if (!(error instanceof GreenforkError)) throw error;
    throw new GreenforkError('setup', `${error.message}\nOr ${ELSEWHERE}.`);
  });
  return join(cwd, WHEEL.file);
}

/** The verified wheel: the user's own copy, the cached one, or else a download. */
export async function obtainWheel(
  ownCopy: string | undefined,
  notify: (message: string) => void,
): Promise<Buffer> {
  const kept = cachePath('downloads', WHEEL.file);
  const cached = ownCopy === undefined ? await readPinned(kept) : undefined;
  if (cached) return cached;
  if (ownCopy === undefined) notify(`Downloading ${WHEEL.requirement} with pip (1 MB, once)`);
  else await stat(ownCopy);
  const bytes = await withScratch(async (folder) =>
    readPinned(ownCopy ?? (await download(folder))),
  );
  if (bytes === undefined) {
    const message = `${ownCopy ?? "pip's download"} is not the pinned ${WHEEL.file}, whose SHA-256 is ${WHEEL.sha256}. To get that, ${ELSEWHERE}.`;
    throw new GreenforkError('corrupt', message);
  }
  await replaceFile(kept, bytes);
  return bytes;
}

/** By name, the files in one folder. */
export function filesIn(wheel: Buffer, folder: string): Record<string, Uint8Array> {
  const files = unzipSync(wheel, { filter: ({ name }) => name.startsWith(folder) });
  return mapKeys(files, (_, name) => name.slice(folder.length));
}
