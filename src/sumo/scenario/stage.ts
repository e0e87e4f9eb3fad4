import { join } from 'node:path';
import type { GreenforkError } from '../../base/errors.ts';
import { removeFolder, scratchFolder } from '../../base/scratch.ts';
import { writeFile } from '../../base/write.ts';
import { confined, parseToConfine } from './confinement.ts';
import { type Equipment, loopElements } from './equipment.ts';
import { hasPhases, signalsSwitchedBy } from './programs.ts';
import { parseToChange } from './scenario-file.ts';
import { loadsRoutesUpFront, type Scenario, sumoRefusal, withOptions } from './scenario.ts';
import { type DemandSettings, type ParsedFile, variedFiles } from './variation.ts';
import { element, formatXml, withAttributes, without, type XmlElement, xmlFile } from './xml.ts';

export interface RunSettings extends DemandSettings {
  /** How many random generators the lanes share. Without it, SUMO's default. */
  readonly generators?: number | undefined;
  /** Where SUMO writes its trip output, if anywhere. */
  readonly tripFile?: string;
  /** Where SUMO writes each traveller's route, and when it left each road, if anywhere. */
  readonly routeFile?: string;
  /** Where SUMO writes each vehicle's position every second, gzipped, and its stops, if anywhere. */
  readonly tracking?: { readonly positionsFile: string; readonly stopsFile: string };
  /** Where SUMO writes its warnings, if anywhere. It is complete once the run has finished. */
  readonly warningsFile?: string;
  /** Where SUMO records each change of a signal's lights, if anywhere. */
  readonly lightsFile?: string;
  /** `<tlLogic>` elements to load last, so that they are the programs that run. */
  readonly programs?: readonly XmlElement[];
  /** The name of the user's plan that those are from. */
  readonly planName?: string;
  readonly equipment?: Equipment | undefined;
  /** Set where no totals and no approaches will be read. Keeping them can take longer than SUMO does. */
  readonly unmetered?: boolean;
  /** Seconds after which SUMO moves a stuck vehicle on. Without it, none is ever moved. */
  readonly teleportAfter?: number | undefined;
  /** The path of a `sumo-gui` to show the run in. */
  readonly gui?: string | undefined;
}

/** A private copy of a scenario for one run of SUMO. */
export interface Stage {
  readonly folder: string;
  readonly sumoOptions: readonly string[];
  readonly isMetered: boolean;
  readonly equipment: Equipment;
  readonly generatorVersion: RunSettings['generatorVersion'];
  /** The names of the route files that SUMO reads as the run goes. A saved state lacks their rest. */
  readonly streamedRoutes: readonly string[];
  /** The error for what SUMO printed, with the user's paths in place of the copies'. */
  refusal(printed: string, hint?: string): GreenforkError;
  remove(): void;
}

const FIXED_OPTIONS = [
  // Validation downloads schemas where SUMO_HOME is not set.
  '--xml-validation',
  'never',
  '--xml-validation.net',
  'never',
  '--xml-validation.routes',
  'never',
  // Without these a state file is rounded, and lacks the persons and the random generators.
  '--save-state.rng',
  '--save-state.transportables',
  '--save-state.precision',
  '17',
  '--no-step-log',
  '--no-warnings',
  '--precision',
  '4',
];

const ROUTE_OPTIONS = ['exit-times', 'last-route', 'write-unfinished', 'speedfactor'].map(
  (name) => `--vehroute-output.${name}`,
);

/** SUMO's devices whose output a run reads. */
function devicesFor({ tripFile, tracking }: RunSettings): string[] {
  return [...(tripFile ? ['tripinfo'] : []), ...(tracking ? ['fcd', 'vehroute'] : [])];
}

/** A scenario may give a device to some vehicles only, and the measures are of all. */
function withAllEquipped(parent: XmlElement, devices: readonly string[]): XmlElement {
  const { key } = parent.attributes;
  const isShare = (name: string): boolean =>
    key === `has.${name}.device` || key === `device.${name}.probability`;
  if (key !== undefined && devices.some(isShare)) return withAttributes(parent, { value: '1' });
  return { ...parent, children: parent.children.map((one) => withAllEquipped(one, devices)) };
}

/**
 * The options that have SUMO follow every vehicle and no person. Each device that has a probability
 * draws a random number, which decides who gets the others, so none gains or loses its probability.
 */
function trackingOptions({ options }: Scenario): Record<string, string | number> {
  const limits = options
    .map(({ name }) => name)
    .filter((name) => /^device\.(fcd|vehroute)\.(probability|explicit|begin|radius)$/.test(name));
  return {
    ...Object.fromEntries(limits.map((name) => [name, name.endsWith('probability') ? 1 : ''])),
    'device.fcd.period': 1,
    'person-device.fcd.explicit': 'greenfork-nobody',
    'fcd-output.attributes': 'speed,pos,lane',
    'stop-output.write-unfinished': 'true',
  };
}

/** The signals whose programs a run replaces. */
function replacedIn({ programs = [] }: RunSettings): (string | undefined)[] {
  return programs.filter(hasPhases).map(({ attributes }) => attributes.id);
}

function prepare(scenario: Scenario, run: RunSettings): Scenario {
  const replaced = replacedIn(run);
  const parsed = scenario.files.map((file): ParsedFile => {
    const isChanged = file.option === 'load-state' && replaced.length > 0;
    return { file, root: parseToConfine(file) ?? (isChanged ? parseToChange(file) : undefined) };
  });
  const { files, options } = variedFiles(parsed, run);
  const devices = devicesFor(run);
  // These would bring back the scenario's own programs.
  const isSwitch = (child: XmlElement): boolean =>
    signalsSwitchedBy(child).some((id) => replaced.includes(id));
  const copies = files.map(({ file, root }) => {
    if (!root) return file;
    const kept = confined(without(root, isSwitch));
    const equipped = devices.length > 0 ? withAllEquipped(kept, devices) : kept;
    return { ...file, bytes: Buffer.from(formatXml(equipped)) };
  });
  const hasShare = scenario.options.some(({ name }) => name.startsWith('device.tripinfo.'));
  return withOptions(
    { ...scenario, files: copies },
    {
      ...options,
      'route-steps': run.generatorVersion === 2 ? 0 : undefined,
      'device.tripinfo.probability': run.tripFile && hasShare ? 1 : undefined,
      ...(run.tracking && trackingOptions(scenario)),
    },
  );
}

/** Replays stage one episode many times over. */
let latest: { scenario: Scenario; key: string; prepared: Scenario } | undefined;

/** The scenario that SUMO gets for a run. */
export function preparedFor(scenario: Scenario, run: RunSettings): Scenario {
  const { seed, generatorVersion, varyWithin, recorded, tripsUntil } = run;
  const demand = [seed, generatorVersion, varyWithin, recorded, tripsUntil];
  const key = JSON.stringify([demand, replacedIn(run), devicesFor(run)]);
  if (latest?.scenario !== scenario || latest.key !== key)
    latest = { scenario, key, prepared: prepare(scenario, run) };
  return latest.prepared;
}

function lightsRecorder(dest: string): string {
  return xmlFile('additional', [element('timedEvent', { type: 'SaveTLSSwitchStates', dest })]);
}

export async function stageScenario(written: Scenario, run: RunSettings): Promise<Stage> {
  const scenario = preparedFor(written, run);
  const folder = scratchFolder();
  const lists = new Map<string, string[]>();
  const add = async (option: string, name: string, content: string | Uint8Array): Promise<void> => {
    await writeFile(join(folder, name), content);
    lists.set(option, [...(lists.get(option) ?? []), name]);
  };
  const copies = scenario.files.map((file, index) => ({ file, name: `input-${index}.xml` }));
  for (const { file, name } of copies) await add(file.option, name, file.bytes);
  if (run.programs)
    await add('additional-files', 'programs.xml', xmlFile('additional', [...run.programs]));
  const { equipment = { kerbs: [], loops: [] } } = run;
  if (equipment.loops.length > 0)
    await add('additional-files', 'loops.xml', xmlFile('additional', loopElements(equipment)));
  if (run.lightsFile !== undefined) {
    await add('additional-files', 'lights.xml', lightsRecorder(run.lightsFile));
  }
  const tripOptions = ['--tripinfo-output.write-unfinished', '--tripinfo-output.write-undeparted'];
  return {
    folder,
    equipment,
    isMetered: run.unmetered !== true,
    generatorVersion: run.generatorVersion,
    streamedRoutes: loadsRoutesUpFront(scenario) ? [] : (lists.get('route-files') ?? []),
    sumoOptions: [
      ...[...lists].flatMap(([option, names]) => [`--${option}`, names.join(',')]),
      ...scenario.options.filter(({ value }) => value).map((o) => `--${o.name}=${o.value}`),
      ...FIXED_OPTIONS,
      // In a label or an evaluation, a teleport would pass for a shorter queue.
      '--time-to-teleport',
      String(run.teleportAfter ?? -1),
      '--seed',
      String(run.seed),
      ...(run.generators === undefined ? [] : ['--thread-rngs', String(run.generators)]),
      ...(run.tripFile === undefined ? [] : ['--tripinfo-output', run.tripFile, ...tripOptions]),
      ...(run.routeFile === undefined
        ? []
        : ['--vehroute-output', run.routeFile, ...ROUTE_OPTIONS]),
      ...(run.tracking
        ? ['--fcd-output', run.tracking.positionsFile, '--stop-output', run.tracking.stopsFile]
        : []),
      ...(run.warningsFile === undefined ? [] : ['--error-log', run.warningsFile]),
    ],
    refusal(printed, hint = 'Correct the scenario, so that `sumo -c` runs it.') {
      const pathOf = (name: string): string =>
        copies.find((copy) => copy.name === name)?.file.path ?? name;
      const said = printed.replace(/input-\d+\.xml/g, pathOf);
      const { planName } = run;
      if (planName === undefined) return sumoRefusal(scenario.name, said, hint);
      return sumoRefusal(
        `${scenario.name} with ${planName}`,
        said.replaceAll('programs.xml', () => planName),
        "Give a plan for this scenario's signals, which `greenfork scenario inspect` lists.",
      );
    },
    remove: () => removeFolder(folder),
  };
}
