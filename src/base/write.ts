/** Plain writes, whose errors name the path. Those of Node do not once the file is open. */
import { createWriteStream } from 'node:fs';
import * as fs from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { atPath, systemCode } from './errors.ts';

type Content = string | Uint8Array;

export function writeFile(path: string, data: Content): Promise<void> {
  return atPath(path, fs.writeFile(path, data));
}

export function appendFile(path: string, data: Content): Promise<void> {
  return atPath(path, fs.appendFile(path, data));
}

/** Writes pieces as they come. With the flag `a` they go after what the file holds. */
export async function writeStream(
  path: string,
  pieces: AsyncIterable<Content> | Iterable<Content>,
  flags: 'w' | 'a' = 'w',
): Promise<void> {
  const file = createWriteStream(path, { flags });
  // The source may fail too, as a download does, and that is no fault of the path.
  let sourceError: unknown;
  async function* watched(): AsyncGenerator<Content> {
    try {
      yield* pieces;
    } catch (error) {
      sourceError = error;
    }
  }
  await atPath(path, pipeline(watched, file));
  if (sourceError) throw sourceError as Error;
}

async function makeInParent(path: string): Promise<void> {
  try {
    await fs.mkdir(path);
  } catch (error) {
    if (systemCode(error) !== 'EEXIST' || !(await fs.stat(path)).isDirectory()) throw error;
  }
}

/**
 * Makes a folder and its parents. Node's recursive `mkdir` tries for ever where a parent exists and
 * the system still answers that it is missing, as in `/proc`.
 */
export async function makeFolder(path: string): Promise<void> {
  try {
    await makeInParent(path);
  } catch (error) {
    if (systemCode(error) !== 'ENOENT' || dirname(path) === path) throw error;
    await makeFolder(dirname(path));
    await makeInParent(path);
  }
}
