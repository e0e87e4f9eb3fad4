import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { at } from '../../base/collections.ts';
import type { GreenforkError } from '../../base/errors.ts';
import { removeFolder, scratchFolder } from '../../base/scratch.ts';
import { confined, parseToConfine } from './confinement.ts';
import { type Span, taxiTypesIn, varyDemand, withoutTripsAfter } from './demand.ts';
import { type Scenario, sumoRefusal } from './scenario.ts';
import { formatXml, type XmlElement } from './xml.ts';

export interface RunSettings {
  readonly seed: number;
  /** Of a stored episode, which must run as it did when it was made. Without it, the newest. */
  readonly generatorVersion?: number | undefined;
  /** How many random generators the lanes share. Without it, SUMO's default. */
  readonly generators?: number | undefined;
  /** Shift and resample the departures within this span. Without it, the demand is as written. */
  readonly varyWithin?: Span;
  /**
   * Trips after this time, in seconds, are left out. Loading a vehicle draws random numbers, so
   * another time gives another run.
   */
  readonly tripsUntil?: number | undefined;
  /** Where SUMO writes its trip output, if anywhere. */
  readonly tripFile?: string;
  /** Where SUMO writes each traveller's route, and when it left each road, if anywhere. */
  readonly routeFile?: string;
  /** Where SUMO records every signal's lights at every step, if anywhere. */
  readonly lightsFile?: string;
  /** `<tlLogic>` elements to load last, so that they are the programs that run. */
  readonly programs?: readonly XmlElement[];
  /** Set where no totals and no approaches will be read. Keeping them can take longer than SUMO does. */
  readonly unmetered?: boolean;
  /** Seconds after which SUMO moves a stuck vehicle on. Without it, none is ever moved. */
  readonly teleportAfter?: number;
  /** The path of a `sumo-gui` to show the run in. */
  readonly gui?: string | undefined;
}

/** A private copy of a scenario for one run of SUMO. */
export interface Stage {
  readonly folder: string;
  readonly sumoOptions: readonly string[];
  readonly isMetered: boolean;
  readonly generatorVersion: RunSettings['generatorVersion'];
  /** The error for what SUMO printed, with the user's paths in place of the copies'. */
  refusal(printed: string, hint?: string): GreenforkError;
  remove(): void;
}

const FIXED_OPTIONS = [
  // A branch cannot read on in a file that it shares with its parent.
  '--route-steps',
  '0',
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

/** The content of each file's copy. */
function contentsFor({ files }: Scenario, run: RunSettings): (string | Uint8Array)[] {
  const roots = files.map(parseToConfine);
  const taxiTypes = roots.flatMap((root) => (root ? taxiTypesIn(root) : []));
  const { varyWithin, seed, tripsUntil } = run;
  return files.map(({ option, bytes }, index) => {
    const root = roots[index];
    if (!root) return bytes;
    const isAdditional = option === 'additional-files';
    const varied =
      varyWithin && (isAdditional || option === 'route-files')
        ? varyDemand(root, varyWithin, seed, index, { taxiTypes, keepsOrder: isAdditional })
        : root;
    const isCut = option === 'route-files' && tripsUntil !== undefined;
    return formatXml(confined(isCut ? withoutTripsAfter(varied, tripsUntil) : varied));
  });
}

/** Replays stage one episode many times over. */
let latest: { scenario: Scenario; key: string; contents: (string | Uint8Array)[] } | undefined;

function cachedContentsFor(scenario: Scenario, run: RunSettings): (string | Uint8Array)[] {
  const key = JSON.stringify([run.seed, run.varyWithin, run.tripsUntil]);
  if (latest?.scenario !== scenario || latest.key !== key)
    latest = { scenario, key, contents: contentsFor(scenario, run) };
  return latest.contents;
}

function lightsRecorder(dest: string): string {
  const event = { name: 'timedEvent', attributes: { type: 'SaveTLSStates', dest }, children: [] };
  return formatXml({ name: 'additional', attributes: {}, children: [event] });
}

export async function stageScenario(scenario: Scenario, run: RunSettings): Promise<Stage> {
  const contents = cachedContentsFor(scenario, run);
  const folder = scratchFolder();
  const lists = new Map<string, string[]>();
  const add = async (option: string, name: string, content: string | Uint8Array): Promise<void> => {
    await writeFile(join(folder, name), content);
    lists.set(option, [...(lists.get(option) ?? []), name]);
  };
  const copies = scenario.files.map((file, index) => ({ file, name: `input-${index}.xml` }));
  for (const [index, { file, name }] of copies.entries()) {
    await add(file.option, name, at(contents, index));
  }
  if (run.programs) {
    const programs = { name: 'additional', attributes: {}, children: [...run.programs] };
    await add('additional-files', 'programs.xml', formatXml(programs));
  }
  if (run.lightsFile !== undefined) {
    await add('additional-files', 'lights.xml', lightsRecorder(run.lightsFile));
  }
  const tripOptions = ['--tripinfo-output.write-unfinished', '--tripinfo-output.write-undeparted'];
  return {
    folder,
    isMetered: run.unmetered !== true,
    generatorVersion: run.generatorVersion,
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
    ],
    refusal: (printed, hint = 'Correct the scenario, so that `sumo -c` runs it.') =>
      sumoRefusal(
        scenario.name,
        printed.replace(/input-\d+\.xml/g, (n) => copies.find((c) => c.name === n)?.file.path ?? n),
        hint,
      ),
    remove: () => removeFolder(folder),
  };
}
