import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import type { Description } from '../../../schemas/descriptions.ts';
import type { ScenarioManifest } from '../../../schemas/signals.ts';
import { GreenforkError } from '../../base/errors.ts';
import { contentId, sha256 } from '../../base/hash.ts';
import { runProgram } from '../../base/programs.ts';
import { withIncludes } from './includes.ts';
import { bundledHint, NETWORK_NAME } from './locate.ts';
import type { ScenarioFile } from './scenario-file.ts';
import { MAX_XML_BYTES, parseTime, parseXml } from './xml.ts';

/** A scenario held in memory, so that nothing later depends on the user's folder or touches it. */
export interface Scenario {
  readonly name: string;
  readonly options: ScenarioManifest['options'];
  readonly files: readonly ScenarioFile[];
  /** What it was made from, if that was no SUMO configuration. */
  readonly description?: Description;
}

const FILE_OPTIONS = [
  'net-file',
  'route-files',
  'additional-files',
  'weight-files',
  'load-state',
  'astar.all-distances',
  'astar.landmark-distances',
];

/** Sections of a configuration that do not change the traffic, or that Greenfork sets itself. */
const IGNORED_SECTIONS = ['output', 'report', 'gui_only', 'traci_server', 'random_number'];

/** Options elsewhere that serve outputs, start threads, or make waiting vehicles disappear. */
const IGNORED_OPTIONS =
  /(\.file|output|threads)$|^device\.ssm\.|^time-to-teleport|^(max-depart-delay|phemlight-path)$/;

/** An error that quotes SUMO, without the warnings that it printed on the way. */
export function sumoRefusal(what: string, printed: string, hint: string): GreenforkError {
  const said = printed
    .slice(Math.max(0, printed.search(/^Error:/m)))
    .split('\n')
    .filter((line) => line.trim() !== '' && !/^(Quitting|Warning:)/.test(line))
    .slice(0, 12)
    .map((line) => `  ${line}`);
  return new GreenforkError('bad-scenario', [`SUMO cannot run ${what}:`, ...said, hint].join('\n'));
}

/** SUMO reads the configuration, so synonyms, encodings and mistakes are handled its way. */
async function readOptions(sumo: string, path: string): Promise<Scenario['options']> {
  const exists = existsSync(path);
  const result = await runProgram(
    sumo,
    ['-c', exists ? `./${basename(path)}` : resolve(path), '--save-configuration', 'stdout'],
    // From its own folder, file names come back as they were written.
    { cwd: exists ? dirname(path) : undefined },
  );
  if (!result.ok) throw sumoRefusal(path, result.stderr, await bundledHint());
  return (
    parseXml(Buffer.from(result.stdout))
      .children.filter((section) => !IGNORED_SECTIONS.includes(section.name))
      .flatMap((section) => section.children)
      .filter(({ name }) => !IGNORED_OPTIONS.test(name))
      .map(({ name, attributes }) => ({ name, value: attributes.value ?? '' }))
      // A vehicle that is removed would pass for a shorter queue. SUMO's default, a teleport, is counted.
      .filter(({ name, value }) => name !== 'collision.action' || value !== 'remove')
  );
}

/** The files of a list option. SUMO's own tools write a space in a name as `%20`. */
export function pathsOf(list: string, folder: string): string[] {
  const unescape = (name: string): string =>
    Buffer.from(
      Buffer.from(name)
        .toString('latin1')
        .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
      'latin1',
    ).toString();
  return list
    .split(',')
    .map((name) => name.replace(/^\.\//, '').trim())
    .filter(Boolean)
    .map((name) => resolve(folder, existsSync(resolve(folder, name)) ? name : unescape(name)));
}

export async function readInput(
  sumo: string,
  option: string,
  path: string,
  namedBy = `${option} in the .sumocfg`,
): Promise<ScenarioFile> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) {
    // Any list of inputs makes SUMO name a missing file before it needs a network.
    const { stderr } = await runProgram(sumo, ['--net-file', path, '--xml-validation', 'never']);
    throw sumoRefusal(`without ${basename(path)}`, stderr, `Correct ${namedBy}.`);
  }
  return readExistingInput(option, path);
}

export async function readExistingInput(option: string, path: string): Promise<ScenarioFile> {
  if ((await stat(path)).size > MAX_XML_BYTES) {
    const message = `${path} is larger than ${MAX_XML_BYTES / 2 ** 20} MiB. Cut the scenario down.`;
    throw new GreenforkError('bad-scenario', message);
  }
  return withIncludes({ option, path, bytes: await readFile(path) });
}

/** Reads a configuration and its files. A network by itself is a scenario without traffic. */
export async function readScenario(sumo: string, configuration: string): Promise<Scenario> {
  if (NETWORK_NAME.test(configuration) && existsSync(configuration)) {
    const files = [await readInput(sumo, 'net-file', resolve(configuration))];
    return { name: basename(configuration).replace(NETWORK_NAME, ''), options: [], files };
  }
  const options = await readOptions(sumo, configuration);
  if (!options.some(({ name }) => name === 'net-file')) {
    const { stderr } = await runProgram(sumo, ['--no-step-log']);
    throw sumoRefusal(configuration, stderr, await bundledHint());
  }
  if (options.some(({ name, value }) => name === 'mesosim' && /^(t|x|1|on|yes)/i.test(value))) {
    const message = `${configuration} is mesoscopic, and a signal's approaches can only be observed microscopically. Remove mesosim.`;
    throw new GreenforkError('bad-scenario', message);
  }
  const files: ScenarioFile[] = [];
  for (const { name, value } of options.filter((option) => FILE_OPTIONS.includes(option.name))) {
    for (const path of pathsOf(value, dirname(configuration))) {
      files.push(await readInput(sumo, name, path));
    }
  }
  return {
    name: basename(configuration).replace(/\.sumocfg$/i, ''),
    options: options.filter(({ name }) => !FILE_OPTIONS.includes(name)),
    files,
  };
}

export function optionOf({ options }: Pick<Scenario, 'options'>, name: string): string | undefined {
  return options.find((option) => option.name === name)?.value;
}

/** A scenario with other values for some options. One that is `undefined` stays as it is. */
export function withOptions(
  scenario: Scenario,
  values: Readonly<Record<string, string | number | undefined>>,
): Scenario {
  const added = Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ({ name, value: String(value) }));
  const others = scenario.options.filter(({ name }) => values[name] === undefined);
  return { ...scenario, options: [...others, ...added] };
}

export function scaleOf(scenario: Scenario): number {
  return Number(optionOf(scenario, 'scale') ?? 1);
}

/** A scenario with `factor` times the demand, on top of its own `scale`. */
export function scaled(scenario: Scenario, factor: number): Scenario {
  if (factor === 1) return scenario;
  return withOptions(scenario, { scale: Number((scaleOf(scenario) * factor).toPrecision(12)) });
}

/** Whether SUMO reads the route files whole at the begin. It otherwise reads on as the run goes. */
export function loadsRoutesUpFront(scenario: Scenario): boolean {
  return (parseTime(optionOf(scenario, 'route-steps')) ?? Infinity) <= 0;
}

export function manifestOf({ options, files }: Scenario): ScenarioManifest {
  return {
    options,
    files: files.map(({ option, path, bytes }) => ({
      option,
      name: basename(path),
      hash: sha256(bytes),
    })),
  };
}

/** Depends on content alone, not on what the files are called or where they are. */
export function scenarioHash({ options, files }: ScenarioManifest): string {
  return contentId([options, files.map(({ option, hash }) => [option, hash])]);
}
