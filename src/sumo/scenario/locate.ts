import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { at } from '../../base/collections.ts';
import { GreenforkError, refuse } from '../../base/errors.ts';
import { namesIn } from '../../base/files.ts';
import { packagePath } from '../../base/paths.ts';
import { fetchedFolder, RESCO } from './resco.ts';

const BUNDLED = packagePath('scenarios');

export const NETWORK_NAME = /\.net\.xml(\.gz)?$/i;

/** The end of the name by which a folder's description is found. */
export const DESCRIPTION_NAME = /[-_.]?scenario\.json$/i;

async function kindOf(path: string): Promise<'file' | 'folder' | undefined> {
  const found = await stat(path).catch(() => undefined);
  return found && (found.isDirectory() ? 'folder' : 'file');
}

async function configurationIn(folder: string): Promise<string | undefined> {
  if ((await kindOf(folder)) !== 'folder') return undefined;
  const all = (await namesIn(folder)).filter((name) => !name.startsWith('.'));
  const described = all.filter((name) => DESCRIPTION_NAME.test(name));
  const configured = all.filter((name) => /\.sumocfg$/i.test(name));
  const names = configured.length > 0 ? configured : described;
  if (names.length > 1) {
    const message = `${folder} holds several configurations (${names.join(', ')}). Name one.`;
    throw new GreenforkError('bad-scenario', message);
  }
  return names[0] && join(folder, names[0]);
}

export async function bundledNames(): Promise<string[]> {
  return (await namesIn(BUNDLED)).filter((name) => !name.includes('.'));
}

export async function bundledHint(): Promise<string> {
  return `Give a .sumocfg file, a folder that holds one, or a bundled name (${(await bundledNames()).join(', ')}).`;
}

/**
 * The configuration files that an argument stands for: a file, a folder that holds one, a folder
 * of such folders, or a bundled name. A path to nothing is returned for SUMO to complain about.
 */
export async function locateConfigurations(argument: string): Promise<string[]> {
  const kind = await kindOf(argument);
  if (kind === 'folder') {
    const configuration = await configurationIn(argument);
    if (configuration !== undefined) return [configuration];
    const folders = (await namesIn(argument)).map((name) => join(argument, name));
    const nested = (await Promise.all(folders.map(configurationIn))).filter((p) => p !== undefined);
    if (nested.length > 0) return nested;
  }
  if (kind !== 'file' && (await bundledNames()).includes(argument)) {
    return locateConfigurations(join(BUNDLED, argument));
  }
  if (kind !== 'file' && RESCO.has(argument)) {
    const fetched = await configurationIn(fetchedFolder(argument));
    if (fetched !== undefined) return [fetched];
    const message = `${argument} has not been fetched. Run \`greenfork scenario fetch ${argument}\`.`;
    throw new GreenforkError('bad-scenario', message);
  }
  if (kind !== 'folder') return [argument];
  const message = `${argument} holds no .sumocfg file. ${await bundledHint()}`;
  throw new GreenforkError('bad-scenario', message);
}

async function loneNetworkIn(folder: string): Promise<string | undefined> {
  if ((await kindOf(folder)) !== 'folder' || (await configurationIn(folder))) return undefined;
  const [only, other] = (await namesIn(folder)).filter(
    (name) => !name.startsWith('.') && NETWORK_NAME.test(name),
  );
  return only && !other ? join(folder, only) : undefined;
}

/** The files that several arguments stand for. With `orNetwork`, a folder may hold just a network. */
export async function locateAll(
  names: readonly string[],
  { orNetwork = false } = {},
): Promise<string[]> {
  const paths: string[] = [];
  for (const name of names) {
    const network = orNetwork ? await loneNetworkIn(name) : undefined;
    paths.push(...(network === undefined ? await locateConfigurations(name) : [network]));
  }
  return paths;
}

/** The one scenario that a name has led to. */
export function onlyScenario<Found>(name: string, found: readonly Found[]): Found {
  if (found.length > 1) refuse(`${name} holds ${found.length} scenarios. Name one of them.`);
  return at(found, 0);
}
