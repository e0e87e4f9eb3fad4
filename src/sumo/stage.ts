import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GreenforkError } from '../base/errors.ts';
import { removeFolder, scratchFolder } from '../base/scratch.ts';
import { parseScenarioFile, UnreadableFile } from './contents.ts';
import { type Span, varyDemand } from './demand.ts';
import { type Scenario, type ScenarioFile, sumoRefusal } from './scenario.ts';
import { formatXml, withAttributes, type XmlElement } from './xml.ts';

export interface RunSettings {
  readonly seed: number;
  /** Shift and resample the departures within this span. Without it, the demand is as written. */
  readonly varyWithin?: Span;
  /** Where SUMO writes its trip output, if anywhere. */
  readonly tripFile?: string;
}

/** A private copy of a scenario for one run of SUMO. */
export interface Stage {
  readonly folder: string;
  readonly sumoOptions: readonly string[];
  /** The error for what SUMO printed, with the user's paths in place of the copies'. */
  refusal(printed: string): GreenforkError;
  remove(): void;
}

const FIXED_OPTIONS = [
  // A branch cannot read on in a file that it shares with its parent.
  ...['--route-steps', '0'],
  // A teleport would pass for a shorter queue.
  ...['--time-to-teleport', '-1'],
  // Validation downloads schemas where SUMO_HOME is not set.
  ...['--xml-validation', 'never', '--xml-validation.net', 'never'],
  ...['--xml-validation.routes', 'never'],
  // Without these a state file is rounded, and lacks the persons and the random generators.
  ...['--save-state.rng', '--save-state.transportables', '--save-state.precision', '17'],
  ...['--no-step-log', '--no-warnings', '--precision', '4'],
];

const WRITES_TO_FILE =
  /^(e[123]Detector|(instantI|i)nductionLoop|(laneArea|entryExit)Detector|(edge|lane)Data|(route|vType)Probe)$/;

function withoutOutputs(element: XmlElement): XmlElement {
  const silent = { ...element, children: element.children.map(withoutOutputs) };
  if (WRITES_TO_FILE.test(element.name)) return withAttributes(silent, { file: 'NUL' });
  if (element.name === 'timedEvent') return withAttributes(silent, { dest: 'NUL' });
  if (element.name === 'calibrator') return withAttributes(silent, { output: undefined });
  const namesFile = element.name === 'param' && /^(.*\.)?file$/.test(element.attributes.key ?? '');
  return namesFile ? withAttributes(silent, { value: 'NUL' }) : silent;
}

function findReferrer(element: XmlElement): XmlElement | undefined {
  const { name, attributes, children } = element;
  const takesFile = ['variableSpeedSign', 'rerouter', 'calibrator'].includes(name);
  if (name === 'include' || (takesFile && attributes.file)) return element;
  return children.map(findReferrer).find(Boolean);
}

function contentFor(file: ScenarioFile, index: number, run: RunSettings): string | Uint8Array {
  if (file.option !== 'route-files' && file.option !== 'additional-files') return file.bytes;
  let root: XmlElement;
  try {
    root = parseScenarioFile(file);
  } catch (error) {
    if (error instanceof UnreadableFile) return file.bytes;
    throw error;
  }
  const referrer = findReferrer(root);
  if (referrer) {
    const message = `A <${referrer.name}> in ${file.path} reads another file. Put that file's content in its place, since a scenario is only the files that its .sumocfg lists.`;
    throw new GreenforkError('bad-scenario', message);
  }
  const { varyWithin, seed } = run;
  const varied =
    varyWithin && file.option === 'route-files' ? varyDemand(root, varyWithin, seed, index) : root;
  return formatXml(withoutOutputs(varied));
}

export async function stageScenario(scenario: Scenario, run: RunSettings): Promise<Stage> {
  const folder = scratchFolder();
  const copies = scenario.files.map((file, index) => ({ file, name: `input-${index}.xml` }));
  const lists = new Map<string, string[]>();
  for (const [index, { file, name }] of copies.entries()) {
    await writeFile(join(folder, name), contentFor(file, index, run));
    lists.set(file.option, [...(lists.get(file.option) ?? []), name]);
  }
  const tripOptions = ['--tripinfo-output.write-unfinished', '--tripinfo-output.write-undeparted'];
  return {
    folder,
    sumoOptions: [
      ...[...lists].flatMap(([option, names]) => [`--${option}`, names.join(',')]),
      ...scenario.options.filter(({ value }) => value).map((o) => `--${o.name}=${o.value}`),
      ...FIXED_OPTIONS,
      ...['--seed', String(run.seed)],
      ...(run.tripFile === undefined ? [] : ['--tripinfo-output', run.tripFile, ...tripOptions]),
    ],
    refusal: (printed) =>
      sumoRefusal(
        scenario.name,
        printed.replace(/input-\d+\.xml/g, (n) => copies.find((c) => c.name === n)?.file.path ?? n),
        'Correct the scenario, so that `sumo -c` runs it.',
      ),
    remove: () => removeFolder(folder),
  };
}
