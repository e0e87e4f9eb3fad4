import { lstat, mkdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { GreenforkError } from '../../base/errors.ts';
import { namesIn, unlessMissing } from '../../base/files.ts';
import { writeAtomically } from '../../base/atomic-write.ts';
import { makeFolder, writeFile } from '../../base/write.ts';
import type { Span } from '../scenario/demand.ts';
import { element, xmlFile } from '../scenario/xml.ts';

export interface ScenarioFiles<Window = Span> {
  readonly network: string;
  readonly routes: string;
  readonly window: Window;
  /** Whose data it holds, and on what terms. */
  readonly credit?: string;
}

/** What `scenario create` tells of each scenario. */
export interface Created {
  readonly name: string;
  readonly path: string;
  readonly signals: number;
  readonly vehicles: number;
}

/** A folder's name, without what SUMO takes for a separator or an escape in a file's name. */
export function scenarioName(folder: string): string {
  return basename(resolve(folder)).replace(/^\.|[^\p{L}\p{M}\p{N}._-]/gu, '_');
}

/** Has `fill` write into a folder that appears at `path` only when it is whole. */
export function createFolder<T>(path: string, fill: (draft: string) => Promise<T>): Promise<T> {
  const refuse = (fault: string): GreenforkError =>
    new GreenforkError('bad-option', `${path} ${fault}. Name a new folder.`);
  const check = async (): Promise<boolean> => {
    const found = await unlessMissing(lstat(resolve(path)));
    if (found && !found.isDirectory()) throw refuse('exists and is not a folder');
    if (resolve(path) === process.cwd()) throw refuse('is the current folder');
    if ((await namesIn(path)).length > 0) throw refuse('already holds files');
    // A rename takes the place of an empty folder, and fails on any other.
    return false;
  };
  return writeAtomically(path, check, async (draft) => {
    await mkdir(draft);
    return fill(draft);
  });
}

export async function writeScenario(
  folder: string,
  name: string,
  { network, routes, window, credit }: ScenarioFiles<Partial<Span>>,
): Promise<void> {
  const options = { 'net-file': `${name}.net.xml`, 'route-files': `${name}.rou.xml`, ...window };
  const settings = Object.entries(options).map(([option, value]) => element(option, { value }));
  await makeFolder(folder);
  await writeFile(join(folder, options['net-file']), network);
  await writeFile(join(folder, options['route-files']), routes);
  await writeFile(join(folder, `${name}.sumocfg`), xmlFile('configuration', settings));
  if (credit) await writeFile(join(folder, 'NOTICE'), `${credit}\n`);
}
