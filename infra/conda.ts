import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GreenforkError } from '../src/base/errors.ts';
import { cachePath } from '../src/base/paths.ts';
import { findProgram, runProgram } from '../src/base/programs.ts';
import { removeFolder } from '../src/base/scratch.ts';

export interface CondaProgram {
  readonly package: string;
  readonly version: string;
  /** A pattern for the package's build. */
  readonly build?: string;
  readonly program: string;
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
  const conda = ['micromamba', 'mamba', 'conda'].map(findProgram).find(Boolean);
  if (conda === undefined) {
    const own = findProgram(program);
    if (own) return own;
    throw new GreenforkError('setup', `${program} is needed, or micromamba to install it.`);
  }
  notify(`Installing ${name} into ${folder} (once)`);
  removeFolder(folder);
  const wanted = `${name}=${version}=${build}`;
  const args = ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', wanted];
  const { ok, stderr } = await runProgram(conda, args);
  if (!ok) throw new GreenforkError('setup', `${name} could not be installed: ${stderr.trim()}`);
  writeFileSync(complete, '');
  return path;
}
