import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { description, DESCRIPTION_FORMAT } from '../../../../schemas/descriptions.ts';
import { GreenforkError } from '../../../base/errors.ts';
import { namesIn, unlessMissing } from '../../../base/files.ts';
import { decodeText, parseStored } from '../../../base/text.ts';
import { DESCRIPTION_NAME, NETWORK_NAME } from '../locate.ts';
import { readRoads } from '../roads.ts';
import { reading, type ScenarioFile } from '../scenario-file.ts';
import { faultsIn } from './faults.ts';
import { flowsOf, programsOf } from './inputs.ts';
import { readInput, type Scenario } from '../scenario.ts';

const MAX_BYTES = 16 * 2 ** 20;
const HINT = 'Correct it; docs/reference/scenario-files.md describes the format.';

async function networkBeside(path: string): Promise<string> {
  const names = (await namesIn(dirname(path))).filter(
    (name) => !name.startsWith('.') && NETWORK_NAME.test(name),
  );
  if (names.length === 1) return join(dirname(path), ...names);
  const message = `${path} names no network, and its folder has ${names.length} .net.xml files. Give it the key "network".`;
  throw new GreenforkError('bad-scenario', message);
}

async function textOf(path: string): Promise<string> {
  const found = await unlessMissing(stat(path));
  if (found?.isFile() && found.size <= MAX_BYTES) return decodeText(await readFile(path));
  const fault = found?.isFile()
    ? `is larger than ${MAX_BYTES / 2 ** 20} MiB. Put its traffic into routeFiles`
    : 'is no file. Check the path';
  throw new GreenforkError('bad-scenario', `${path} ${fault}.`);
}

/** Reads a description, checks it against its network, and makes SUMO's files from it. */
export async function readDescribed(sumo: string, path: string): Promise<Scenario> {
  const text = await textOf(path);
  const source = { what: path, code: 'bad-scenario', hint: HINT } as const;
  const described = parseStored(text, description, DESCRIPTION_FORMAT, source);
  const beside = (name: string): string => resolve(dirname(path), name);
  const networkPath = described.network ? beside(described.network) : await networkBeside(path);
  const network = await readInput(sumo, 'net-file', networkPath, `"network" in ${path}`);
  const roads = reading(network, () => readRoads(network.bytes));
  const [fault] = faultsIn(described, roads);
  if (fault) throw new GreenforkError('bad-scenario', `In ${path}, ${fault}. ${HINT}`);
  const made = (option: string, xml: string): ScenarioFile => ({
    option,
    path,
    bytes: Buffer.from(xml),
  });
  const files = [network, made('route-files', flowsOf(described))];
  for (const name of described.routeFiles)
    files.push(await readInput(sumo, 'route-files', beside(name), `"routeFiles" in ${path}`));
  const window = { begin: described.beginSeconds, end: described.endSeconds };
  return {
    name:
      basename(path)
        .replace(DESCRIPTION_NAME, '')
        .replace(/\.json$/i, '') || basename(beside('.')),
    options: Object.entries(window).map(([name, value]) => ({ name, value: String(value) })),
    files: [...files, made('additional-files', programsOf(described))],
    description: described,
  };
}
