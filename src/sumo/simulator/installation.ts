import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { GreenforkError } from '../../base/errors.ts';
import { cachePath } from '../../base/paths.ts';
import { findProgram, isExecutable, runProgram } from '../../base/programs.ts';

/** The release that runs unless `SUMO_HOME` names another. */
export const DEFAULT_RELEASE = '1.29.0';

export const OLDEST_RELEASE = '1.15.0';

/** Linux packages of SUMO set this at every login, so it is nobody's choice. `/usr` chooses them. */
const PACKAGED_HOME = '/usr/share/sumo';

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

/** Compares versions such as `1.9`, `1.20.0` and, between releases, `v1_20_0+0123-abc`. */
export function isOlder(version: string, other: string): boolean {
  const dotted = (text: string): string => (text.match(/\d+/g) ?? []).slice(0, 3).join('.');
  return dotted(version).localeCompare(dotted(other), 'en', { numeric: true }) < 0;
}

/** Whether a text, which may come from anywhere, names a release that Greenfork can run. */
export function isRelease(version: string): boolean {
  return /^[1-9](\.(0|[1-9]\d?)){2}$/.test(version) && !isOlder(version, OLDEST_RELEASE);
}

/** Where SUMO's own wheel of a release is unpacked. Its folder `sumo` is a `SUMO_HOME`. */
export function wheelFolder(release: string): string {
  return cachePath('sumo', release);
}

/** The environment for a program of SUMO, or for the helper that stands for it. */
export function sumoEnvironment(program: string): NodeJS.ProcessEnv {
  const prefix = dirname(dirname(program));
  const home = [prefix, join(prefix, 'share', 'sumo')].find((folder) =>
    existsSync(join(folder, 'data', 'typemap')),
  );
  const projections = home && join(home, 'data', 'proj');
  return {
    ...process.env,
    // Type maps, emission tables and projections must be those of the program's own release.
    SUMO_HOME: home,
    ...(projections &&
      existsSync(projections) && { PROJ_DATA: projections, PROJ_LIB: projections }),
    // Libraries that SUMO links would start threads. No thread survives a fork, and other workers need the cores.
    OPENBLAS_NUM_THREADS: '1',
    OMP_NUM_THREADS: '1',
  };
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

/** The SUMO at a path, or what is wrong with it. */
export async function inspect(path: string): Promise<SumoInstallation | string> {
  if (!isExecutable(path)) return `there is no program ${path}`;
  const program = realpathSync(path);
  const { stdout, stderr } = await runProgram(program, ['--version']);
  const version = /sumo (?:Version )?(v?\d\S*)/.exec(stdout)?.[1];
  if (version === undefined)
    return `${path} does not start: ${stderr.trim().split('\n')[0] || 'it names no version'}`;
  if (isOlder(version, OLDEST_RELEASE))
    return `${path} is SUMO ${version}, and Greenfork needs ${OLDEST_RELEASE} or later`;
  return { program, version, libsumo: findLibsumo(dirname(dirname(program))) };
}

async function working(path: string | undefined): Promise<SumoInstallation | undefined> {
  const found = path === undefined ? undefined : await inspect(path);
  return typeof found === 'string' ? undefined : found;
}

/** The SUMO that the user chose with `SUMO_HOME`. No other may run in its place. */
export async function chosenSumo(): Promise<SumoInstallation | undefined> {
  const home = process.env.SUMO_HOME && resolve(process.env.SUMO_HOME);
  if (!home || home === PACKAGED_HOME) return undefined;
  const prefix = existsSync(join(home, 'bin')) ? home : home.replace(/\/share\/sumo$/, '');
  const found = await inspect(join(prefix, 'bin', 'sumo'));
  if (typeof found !== 'string') return found;
  const message = `SUMO_HOME is ${home}, but ${found}. Set it to a folder that holds bin/sumo, or unset it to use SUMO ${DEFAULT_RELEASE}.`;
  throw new GreenforkError('setup', message);
}

export function cachedProgram(release: string): string {
  return join(wheelFolder(release), 'sumo', 'bin', 'sumo');
}

/** A SUMO of one version that this machine has already. One with libsumo is preferred. */
export async function findVersion(version: string): Promise<SumoInstallation | undefined> {
  const places = [
    chosenSumo,
    () => working(isRelease(version) ? cachedProgram(version) : undefined),
    () => working(findProgram('sumo')),
  ];
  let withoutLibsumo: SumoInstallation | undefined;
  for (const look of places) {
    const found = await look();
    if (found?.version !== version) continue;
    if (found.libsumo) return found;
    withoutLibsumo ??= found;
  }
  return withoutLibsumo;
}

/** The SUMO that runs if nothing is installed: the chosen one, the default, or any on the path. */
export async function findSumo(): Promise<SumoInstallation | undefined> {
  return (
    (await chosenSumo()) ?? (await findVersion(DEFAULT_RELEASE)) ?? working(findProgram('sumo'))
  );
}
