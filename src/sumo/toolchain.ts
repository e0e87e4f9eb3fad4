import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { GreenforkError } from '../base/errors.ts';
import { namesIn } from '../base/files.ts';
import { contentId } from '../base/hash.ts';
import { cachePath, packagePath } from '../base/paths.ts';
import { findProgram, runProgram } from '../base/programs.ts';
import { findSumo, type SumoInstallation } from './installation.ts';

/** The programs that a simulation needs. Plain data, so that it can travel to a worker. */
export interface Toolchain {
  readonly sumo: string;
  readonly sumoVersion: string;
  readonly helper: string;
  readonly backend: 'fork' | 'traci';
}

type Libsumo = NonNullable<SumoInstallation['libsumo']>;

const SOURCES = packagePath('src', 'sumo', 'helper');

/** `Vehicle::getSpeed` as named under GCC's old string ABI, which SUMO's older wheels use. */
const OLD_ABI_SYMBOL = '_ZN7libsumo7Vehicle8getSpeedERKSs';

export function findCompiler(): string | undefined {
  const names = process.env.CXX ? [process.env.CXX] : ['c++', 'g++', 'clang++'];
  return names.map(findProgram).find(Boolean);
}

/** libsumo promises no stable ABI, so each library and each change of source gets its own build. */
export async function helperPath(version: string, { library }: Libsumo): Promise<string> {
  const names = await namesIn(SOURCES);
  const sources = await Promise.all(names.map((name) => readFile(join(SOURCES, name), 'utf8')));
  const { size, mtimeMs } = await stat(library);
  return cachePath('helper', `sumo-${version}-${contentId([sources, library, size, mtimeMs])}`);
}

function missing(what: string): GreenforkError {
  const cure = 'Run `greenfork doctor --fix`: it installs what is missing, or prints the command.';
  return new GreenforkError('setup', `${what} ${cure}`);
}

async function compile({ includeFolder, library }: Libsumo, helper: string): Promise<void> {
  const compiler = findCompiler();
  if (compiler === undefined) throw missing('No C++ compiler was found to build the SUMO helper.');
  await mkdir(dirname(helper), { recursive: true });
  const draft = `${helper}.${process.pid}.tmp`;
  const usesOldAbi = (await readFile(library)).includes(OLD_ABI_SYMBOL);
  const result = await runProgram(compiler, [
    ...['-std=c++17', '-O2', '-I', includeFolder],
    ...(usesOldAbi ? ['-D_GLIBCXX_USE_CXX11_ABI=0'] : []),
    ...[join(SOURCES, 'main.cpp'), library, '-o', draft],
    ...['-Xlinker', '-rpath', '-Xlinker', dirname(library)],
    // The loader finds the libraries that a wheel bundles, but the linker does not.
    ...(process.platform === 'linux' ? ['-Wl,--allow-shlib-undefined', '-Wl,-z,now', '-ldl'] : []),
  ]);
  if (!result.ok) {
    throw new GreenforkError(
      'setup',
      `${compiler} could not build the SUMO helper against ${library}. It needs C++17; set CXX or SUMO_HOME to choose others.\n${result.stderr.slice(-2000)}`,
    );
  }
  await rename(draft, helper);
}

/** Finds SUMO, and builds the helper on first use. */
export async function prepareToolchain(notify: (message: string) => void): Promise<Toolchain> {
  const sumo = await findSumo();
  if (sumo === undefined) throw missing('SUMO was not found.');
  if (sumo.libsumo === undefined) throw missing(`${sumo.program} comes without libsumo.`);
  const helper = await helperPath(sumo.version, sumo.libsumo);
  if (!existsSync(helper)) {
    notify(`Building the helper for SUMO ${sumo.version} (once)`);
    await compile(sumo.libsumo, helper);
  }
  return { sumo: sumo.program, sumoVersion: sumo.version, helper, backend: 'fork' };
}
