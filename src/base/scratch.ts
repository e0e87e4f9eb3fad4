import { existsSync, lstatSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { systemCode } from './errors.ts';

/** Another container may share the folder without sharing process ids, so age counts too. */
const ABANDONED_AFTER_MS = 24 * 3600 * 1000;

/** By the folder that it is in. */
const processRoots = new Map<string, string>();

const cleanUps = new Set<() => void>();

function cleanUpAll(): void {
  // A program stops before the folder that it works in is removed.
  for (const cleanUp of [...cleanUps].reverse()) cleanUp();
}

/**
 * Runs `cleanUp` if the process exits before the returned function is called. All share one listener,
 * since Node prints a warning about the eleventh.
 */
export function onExit(cleanUp: () => void): () => void {
  if (cleanUps.size === 0) process.on('exit', cleanUpAll);
  cleanUps.add(cleanUp);
  return () => {
    cleanUps.delete(cleanUp);
    if (cleanUps.size === 0) process.off('exit', cleanUpAll);
  };
}

export function removeFolder(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) !== 'ESRCH';
  }
}

function removeAbandoned(parent: string): void {
  for (const name of readdirSync(parent)) {
    const pid = /^greenfork-scratch-(\d+)-/.exec(name)?.[1];
    if (pid === undefined || isRunning(Number(pid))) continue;
    const path = join(parent, name);
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (!found || found.uid !== process.getuid?.()) continue;
    if (Date.now() - found.mtimeMs > ABANDONED_AFTER_MS) removeFolder(path);
  }
}

/** A new temporary folder. It goes when the process exits, or in a later run after `kill -9`. */
export function scratchFolder(parent = tmpdir()): string {
  let processRoot = processRoots.get(parent);
  // The system may clear away the folder of a program that has been idle for days.
  if (processRoot === undefined || !existsSync(processRoot)) {
    removeAbandoned(parent);
    const root = mkdtempSync(join(parent, `greenfork-scratch-${process.pid}-`));
    onExit(() => removeFolder(root));
    processRoots.set(parent, root);
    processRoot = root;
  }
  return mkdtempSync(join(processRoot, 'work-'));
}

/** Lends a temporary folder for as long as `use` takes. */
export async function withScratch<Result>(
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = scratchFolder();
  try {
    return await use(folder);
  } finally {
    removeFolder(folder);
  }
}
