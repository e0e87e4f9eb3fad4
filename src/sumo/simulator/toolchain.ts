import { existsSync } from 'node:fs';
import { readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { GreenforkError } from '../../base/errors.ts';
import { draftIn, namesIn } from '../../base/files.ts';
import { contentId } from '../../base/hash.ts';
import { cachePath, packagePath } from '../../base/paths.ts';
import { findCompiler, runProgram } from '../../base/programs.ts';
import { makeFolder } from '../../base/write.ts';
import type { Libsumo, SumoInstallation } from './installation.ts';
import { type Caller, obtainSumo } from './releases.ts';

export const BACKENDS = ['fork', 'traci'] as const;
export type Backend = (typeof BACKENDS)[number];

export const APPROXIMATE_LABELS = 'Using the TraCI back end, whose labels are approximate.';

/** The programs that a simulation needs. Plain data, so that it can travel to a worker. */
export interface Toolchain {
  readonly backend: Backend;
  readonly sumo: string;
  readonly sumoVersion: string;
  /** Absent where it was not built. */
  readonly helper?: string;
}

export type Notify = (message: string) => void;

const SOURCES = packagePath('src', 'sumo', 'simulator', 'helper');

/** `Vehicle::getSpeed` as named under GCC's old string ABI, which SUMO's older wheels use. */
const OLD_ABI_SYMBOL = '_ZN7libsumo7Vehicle8getSpeedERKSs';

/**
 * The GDAL of the default release's wheel, with which sumo-gui reads background pictures. It brings
 * in 60 more libraries, and every fork would have to map and unmap them all. A helper that bears its
 * name stands in for it, so that the loader leaves it out.
 */
const UNUSED_LIBRARY = 'libgdal-bed6323b.so.26.0.4';

const LOADER_FAULT = /while loading shared|symbol lookup error|version .* not found|^dyld/m;

/** libsumo promises no stable ABI, so each library and each change of source gets its own build. */
export async function helperPath(version: string, libsumo: Libsumo): Promise<string> {
  const names = await namesIn(SOURCES);
  const sources = await Promise.all(names.map((name) => readFile(join(SOURCES, name), 'utf8')));
  const { size, mtimeMs } = await stat(libsumo.library);
  // Archives and container images keep only whole seconds.
  const changedAt = Math.floor(mtimeMs / 1000);
  return cachePath('helper', `sumo-${version}-${contentId([sources, libsumo, size, changedAt])}`);
}

function missing(what: string): GreenforkError {
  const hint = 'Run `greenfork doctor --fix`: it installs what is missing, or prints the command.';
  return new GreenforkError('setup', `${what} ${hint}`);
}

async function compile(
  compiler: string,
  { includeFolder, library, searchPath }: Libsumo,
  helper: string,
): Promise<void> {
  await makeFolder(dirname(helper));
  const draft = draftIn(dirname(helper));
  const usesOldAbi = (await readFile(library)).includes(OLD_ABI_SYMBOL);
  const result = await runProgram(compiler, [
    '-std=c++17',
    '-O2',
    '-I',
    includeFolder,
    ...(usesOldAbi ? ['-D_GLIBCXX_USE_CXX11_ABI=0'] : []),
    join(SOURCES, 'main.cpp'),
    library,
    '-o',
    draft,
    ...searchPath.flatMap((folder) => ['-Xlinker', '-rpath', '-Xlinker', folder]),
    // The loader finds the libraries that a wheel bundles, but the linker does not. Only the old
    // kind of search path also holds for a library's own libraries.
    ...(process.platform === 'linux'
      ? [
          '-Wl,--allow-shlib-undefined,--disable-new-dtags,-z,now',
          `-Wl,-soname,${UNUSED_LIBRARY}`,
          '-ldl',
        ]
      : []),
  ]);
  // Without arguments the helper exits at once, unless the loader has something to say.
  const { stderr } = result.ok ? await runProgram(draft, []) : result;
  if (!result.ok || LOADER_FAULT.test(stderr)) {
    await rm(draft, { force: true });
    throw new GreenforkError(
      'setup',
      `${compiler} could not build the SUMO helper against ${library}. It needs C++17; set CXX or SUMO_HOME to choose others.\n${stderr.slice(-2000)}`,
    );
  }
  await rename(draft, helper);
}

async function buildHelper(sumo: SumoInstallation, notify: Notify): Promise<string> {
  if (sumo.libsumo === undefined) throw missing(`${sumo.program} comes without libsumo.`);
  const helper = await helperPath(sumo.version, sumo.libsumo);
  if (existsSync(helper)) return helper;
  const compiler = findCompiler();
  if (compiler === undefined) throw missing('No C++ compiler was found to build the SUMO helper.');
  notify(`Building the helper for SUMO ${sumo.version} (once)`);
  await compile(compiler, sumo.libsumo, helper);
  return helper;
}

/**
 * Builds the helper on first use. Where that cannot be done and no `backend` was asked for, it says
 * so and takes TraCI.
 */
export async function toolchainOf(
  sumo: SumoInstallation,
  notify: Notify,
  backend?: Backend,
): Promise<Toolchain> {
  const traci = { backend: 'traci', sumo: sumo.program, sumoVersion: sumo.version } as const;
  if (backend === 'traci') return traci;
  try {
    return { ...traci, backend: 'fork', helper: await buildHelper(sumo, notify) };
  } catch (error) {
    if (backend === 'fork' || !(error instanceof GreenforkError)) throw error;
    notify(`${APPROXIMATE_LABELS} Exact ones need the helper: ${error.message}`);
    return traci;
  }
}

/** The toolchain for new work. On first use it installs SUMO. */
export async function prepareToolchain(caller: Caller, backend?: Backend): Promise<Toolchain> {
  return toolchainOf(await obtainSumo(caller), caller.notify, backend);
}

export function helperOf({ helper }: Toolchain): string {
  if (helper !== undefined) return helper;
  throw missing('The fork back end needs the SUMO helper, which is not built on this machine.');
}

/** The same SUMO with another back end, for a job that was planned elsewhere; or a refusal. */
export function withBackend(toolchain: Toolchain, backend: Backend): Toolchain {
  if (backend === 'fork') helperOf(toolchain);
  return { ...toolchain, backend };
}
