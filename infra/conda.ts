import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GreenforkError } from '../src/base/errors.ts';
import { cachePath } from '../src/base/paths.ts';
import { findProgram, type ProgramResult, runProgram } from '../src/base/programs.ts';
import { removeFolder } from '../src/base/scratch.ts';

export interface CondaProgram {
  readonly package: string;
  readonly version: string;
  /** A pattern for the package's build. */
  readonly build?: string;
  readonly program: string;
}

export const CONDA_PROGRAMS = ['micromamba', 'mamba', 'conda'];

export function findConda(): string | undefined {
  return CONDA_PROGRAMS.map(findProgram).find(Boolean);
}

/** Makes `folder` anew, as an environment with one package. It uses no channel but conda-forge. */
export function createEnvironment(
  conda: string,
  folder: string,
  wanted: string,
): Promise<ProgramResult> {
  removeFolder(folder);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  return runProgram(conda, ['create', '--yes', '--quiet', '--prefix', folder, ...channel, wanted]);
}

/** Installs a program from conda-forge, once. Without conda it takes the one on the path, whatever its version. */
export async function installFromConda(
  { package: name, version, build = '*', program }: CondaProgram,
  notify: (message: string) => void,
): Promise<string> {
  const folder = cachePath(name, version);
  const path = join(folder, 'bin', program);
  // An environment cannot be renamed, so a file marks it as whole.
  const complete = join(folder, '.complete');
  if (existsSync(complete)) return path;
  const conda = findConda();
  if (conda === undefined) {
    const installed = findProgram(program);
    if (installed) return installed;
    throw new GreenforkError('setup', `${program} is needed, or micromamba to install it.`);
  }
  notify(`Installing ${name} into ${folder} (once)`);
  const { ok, stderr } = await createEnvironment(conda, folder, `${name}=${version}=${build}`);
  if (!ok) throw new GreenforkError('setup', `${name} could not be installed: ${stderr.trim()}`);
  writeFileSync(complete, '');
  return path;
}
