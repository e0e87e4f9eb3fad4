import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { findProgram, runProgram } from '../src/base/programs.ts';
import type { Notify } from '../src/sumo/simulator/toolchain.ts';
import { lastLine } from './apt.ts';

const PACKAGE = 'eclipse-sumo';

/** What pip printed, or undefined after saying why it failed. */
async function pip(args: readonly string[], notify: Notify): Promise<string | undefined> {
  const { ok, stdout, stderr } = await runProgram('python3', ['-m', 'pip', ...args]);
  if (!ok) notify(`pip failed: ${lastLine(stderr)}`);
  return ok ? stdout : undefined;
}

export async function newestWheel(notify: Notify): Promise<string | undefined> {
  const listing = await pip(['index', 'versions', '--only-binary', ':all:', PACKAGE], notify);
  return listing && /\((\d[^)]*)\)/.exec(listing)?.[1];
}

/**
 * Unpacks SUMO's own wheel, so that `folder/sumo` is a
 * `SUMO_HOME`. It needs pip, and no privileges.
 */
export async function installWheel(version: string, folder: string, notify: Notify): Promise<void> {
  if (findProgram('python3') === undefined) return;
  await mkdir(dirname(folder), { recursive: true });
  notify(`Installing SUMO's wheel into ${folder} (once; it can take a minute)`);
  const draft = await mkdtemp(`${folder}-draft-`);
  const options = ['--no-compile', '--only-binary', ':all:', '--target', draft];
  // From 1.26 on, the shared libraries are in a second wheel, and the first accepts any later one.
  const hasData = version.localeCompare('1.26', 'en', { numeric: true }) >= 0;
  const requirements = [`${PACKAGE}==${version}`, ...(hasData ? [`sumo-data==${version}`] : [])];
  try {
    if ((await pip(['install', ...options, ...requirements], notify)) === undefined) return;
    await rm(folder, { recursive: true, force: true });
    await rename(draft, folder);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
