import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cachePath } from '../../base/paths.ts';
import { findProgram, isExecutable, runProgram } from '../../base/programs.ts';

export interface Libsumo {
  readonly includeFolder: string;
  readonly library: string;
  /** Where the loader is to look for it, and for the libraries that it needs. */
  readonly searchPath: readonly string[];
}

export interface SumoInstallation {
  readonly program: string;
  readonly version: string;
  /** What the helper is built against. Some packages of SUMO leave it out. */
  readonly libsumo: Libsumo | undefined;
}

/** The release that runs unless `SUMO_HOME` names another. */
export const DEFAULT_RELEASE = '1.29.0';

/** Where set-up unpacks SUMO's own wheel of a release. */
export function wheelFolder(version = DEFAULT_RELEASE): string {
  return cachePath('sumo', version);
}

/** Leads a program of SUMO to the type maps, emission tables and projections of its own release. */
export function dataEnvironment(program: string): Record<string, string> {
  const prefix = dirname(dirname(program));
  const home = [prefix, join(prefix, 'share', 'sumo')].find((at) => existsSync(join(at, 'data')));
  if (home === undefined) return {};
  const proj = join(home, 'data', 'proj');
  return { SUMO_HOME: home, ...(existsSync(proj) && { PROJ_DATA: proj, PROJ_LIB: proj }) };
}

/** Libraries that SUMO links would start threads. No thread survives a fork, and other workers need the cores. */
export function sumoEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, OPENBLAS_NUM_THREADS: '1', OMP_NUM_THREADS: '1' };
}

/** Covers a system prefix, a wheel and a build in SUMO's source tree. */
function findLibsumo(prefix: string): Libsumo | undefined {
  const lib = join(prefix, 'lib');
  const multiarch = existsSync(lib) ? readdirSync(lib).filter((n) => n.includes('-linux-')) : [];
  const library = [
    lib,
    ...multiarch.map((name) => join(lib, name)),
    `${lib}64`,
    join(prefix, 'bin'),
  ]
    .flatMap((folder) => [join(folder, 'libsumocpp.so'), join(folder, 'libsumocpp.dylib')])
    .find(existsSync);
  const includeFolder = [join(prefix, 'include'), join(prefix, 'src')].find((folder) =>
    existsSync(join(folder, 'libsumo', 'Simulation.h')),
  );
  if (library === undefined || includeFolder === undefined) return undefined;
  // Newer wheels keep their libraries in a second package, of which libsumo itself does not know.
  const searchPath = [dirname(library), join(prefix, '..', 'sumo_data', '.libs')].filter(
    existsSync,
  );
  return { includeFolder, library, searchPath };
}

async function inspect(path: string): Promise<SumoInstallation | undefined> {
  const program = realpathSync(path);
  const { stdout } = await runProgram(program, ['--version']);
  const version = /sumo (?:Version )?(v?\d\S*)/.exec(stdout)?.[1];
  if (version === undefined) return undefined;
  return { program, version, libsumo: findLibsumo(dirname(dirname(program))) };
}

/** The first SUMO with libsumo in `SUMO_HOME`, in the cache or on the path; else any that runs. */
export async function findSumo(): Promise<SumoInstallation | undefined> {
  const home = process.env.SUMO_HOME;
  const candidates = [
    home && join(home, 'bin', 'sumo'),
    join(wheelFolder(), 'sumo', 'bin', 'sumo'),
    findProgram('sumo'),
  ];
  let withoutLibsumo: SumoInstallation | undefined;
  for (const path of candidates) {
    const found = path && isExecutable(path) ? await inspect(path) : undefined;
    if (found?.libsumo) return found;
    withoutLibsumo ??= found;
  }
  return withoutLibsumo;
}
