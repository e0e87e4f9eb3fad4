import { basename, dirname, join, resolve } from 'node:path';
import { group } from 'd3-array';
import { uniqBy } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { refuse } from '../../base/errors.ts';
import { withScratch } from '../../base/scratch.ts';
import { approachRoad } from '../../sumo/scenario/approach-roads.ts';
import { readContents, type ScenarioContents } from '../../sumo/scenario/contents.ts';
import { readDescribed } from '../../sumo/scenario/described/read.ts';
import { type Kerb, kerbsOf } from '../../sumo/scenario/equipment.ts';
import type { SignalLayout } from '../../sumo/scenario/layout.ts';
import { earlierDepartures } from '../../sumo/scenario/resco.ts';
import {
  optionOf,
  readScenario,
  scaled,
  type Scenario,
  withOptions,
} from '../../sumo/scenario/scenario.ts';
import type { Timeline } from '../../sumo/scenario/timeline.ts';
import { readWarnings, type Warning } from '../../sumo/scenario/warnings.ts';
import { parseTime, type XmlElement } from '../../sumo/scenario/xml.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';
import type { Simulation } from '../../sumo/simulator/simulator.ts';
import type { Toolchain } from '../../sumo/simulator/toolchain.ts';
import { cycleOf, type ProgramPhase } from '../control/phase-cycle.ts';
import { type ExplainedPlan, planOf, startingAt } from '../control/plan.ts';
import { fitted, type RoadLink } from './fitting.ts';

/** Why a signal is left to SUMO, and what would change that. */
export const SKIP_REASONS = {
  rail: 'trains work a rail signal or level crossing, and it has no cycle',
  off: 'it is switched off; give it a program, or remove tls.all-off',
  'one-green': 'its program has fewer than two greens; give it one that cycles through them all',
  'no-choice': "each green's minimum equals its maximum; widen them with --green-limits",
  'not-picked': '--signals does not name it',
} as const;

export interface SurveyedSignal extends Pick<SignalLayout, 'position'> {
  readonly id: string;
  readonly links: readonly RoadLink[];
  readonly kerbs: readonly Kerb[];
  /** The phases that its program repeats, as they are written. */
  readonly phases: readonly ProgramPhase[];
  /** The `<tlLogic>` of that program, if it has a plan. */
  readonly logic?: XmlElement;
  /** The simulator's index for it. */
  readonly index: number;
  /** The id of the program that is active at the begin, and SUMO's name for its type. */
  readonly program: string;
  readonly type: string;
  /** A skipped signal has one too, if its program has two greens. */
  readonly plan: ExplainedPlan | undefined;
  readonly skipped: keyof typeof SKIP_REASONS | undefined;
}

/** What there is in a scenario that SUMO has accepted, even if that is nothing to control. */
export interface Survey
  extends
    Timeline,
    Pick<ScenarioContents, 'counts' | 'lanes' | 'warnings' | 'hasRiders' | 'roads' | 'loops'> {
  readonly scenario: Scenario;
  /** In seconds. */
  readonly step: number;
  readonly signals: readonly SurveyedSignal[];
}

export function leavesChoice({ greens }: ExplainedPlan): boolean {
  return greens.some(({ min, max }) => min < max);
}

function readSignal(
  contents: ScenarioContents,
  id: string,
  programId: string,
): Omit<SurveyedSignal, 'id' | 'index' | 'program'> {
  const { roads } = contents;
  const { junctionType, position, links: written } = contents.layoutOf(id);
  const links = written.map((link) => ({
    ...link,
    road: link.crossing === undefined ? approachRoad(roads, link.from) : undefined,
  }));
  const layout = { position, links, kerbs: kerbsOf(links, roads), phases: [] };
  if (junctionType?.startsWith('rail_')) {
    return { ...layout, type: junctionType, plan: undefined, skipped: 'rail' };
  }
  const program = contents.programs.findLast((p) => p.signalId === id && p.programId === programId);
  if (!program || program.type === 'off') {
    return { ...layout, type: 'off', plan: undefined, skipped: 'off' };
  }
  const { type } = program;
  const bare = planOf(id, program.phases, links);
  if (!bare) return { ...layout, type, plan: undefined, skipped: 'one-green' };
  const phases = cycleOf(program.phases).map((index) => at(program.phases, index));
  const plan = fitted(bare, links, phases);
  // With a loaded state vehicles are moving, and a jump to another green would skip a clearance.
  const loadedPhase = contents.loadedPhaseOf(program);
  return {
    ...layout,
    type,
    phases,
    logic: program.logic,
    plan: loadedPhase === undefined ? plan : startingAt(plan, loadedPhase),
    skipped: leavesChoice(plan) ? undefined : 'no-choice',
  };
}

/** What a SUMO that has loaded a scenario says of it. */
interface Loaded extends Pick<Simulation, 'signals' | 'stepMs'> {
  readonly beginMs: number;
  readonly warnings: readonly Warning[];
}

/** Has SUMO check a scenario, and reads its signals and its demand. */
export async function surveyOf(toolchain: Toolchain, scenario: Scenario): Promise<Survey> {
  // SUMO goes first: where it refuses a file, its description is the one that users know.
  const { firstReading, ...loaded } = await withScratch(async (folder) => {
    const warningsFile = join(folder, 'warnings.txt');
    return withSimulation(
      { toolchain, scenario },
      { seed: 0, warningsFile },
      async (simulation) => {
        await simulation.finish();
        return { ...simulation, warnings: await readWarnings(warningsFile) };
      },
    );
  });
  return surveyLoaded(scenario, { ...loaded, beginMs: firstReading.timeMs });
}

/** Reads the signals and the demand of a scenario that SUMO has accepted. */
export function surveyLoaded(
  scenario: Scenario,
  { signals, stepMs, beginMs, warnings }: Loaded,
): Survey {
  const contents = readContents(scenario, beginMs / 1000);
  const { timeline, counts, lanes, hasRiders, roads, loops } = contents;
  return {
    ...timeline,
    scenario,
    counts,
    lanes,
    hasRiders,
    roads,
    loops,
    warnings: uniqBy([...contents.warnings, ...warnings], ({ kind }) => kind),
    step: stepMs / 1000,
    signals: signals.map(({ id, program }, index) => ({
      id,
      index,
      program,
      ...readSignal(contents, id, program),
    })),
  };
}

/** What the user changes in a scenario. */
export interface Adjustments {
  /** Multiplies the demand. */
  readonly scale?: number | undefined;
  /** In seconds, in place of the scenario's own. */
  readonly begin?: number | undefined;
  readonly end?: number | undefined;
  /** Lets vehicles enter as they did in that benchmark. */
  readonly protocol?: 'resco' | undefined;
}

function checkTimes(scenario: Scenario): void {
  const begin = parseTime(optionOf(scenario, 'begin')) ?? 0;
  const end = parseTime(optionOf(scenario, 'end')) ?? -1;
  if (end >= 0 && end <= begin)
    refuse(
      `${scenario.name} would begin at ${begin} s and end at ${end} s. Give an --end after the --begin; both are times of the scenario's clock.`,
    );
}

/** Surveys configuration files, each once. */
export async function surveyAll(
  toolchain: Toolchain,
  configurations: readonly string[],
  { scale = 1, begin, end, protocol }: Adjustments = {},
): Promise<Survey[]> {
  const loaded = new Map<string, Survey>();
  for (const configuration of configurations) {
    const read = /\.json$/i.test(configuration) ? readDescribed : readScenario;
    const scenario = scaled(await read(toolchain.sumo, configuration), scale);
    const departures = protocol && earlierDepartures(toolchain.sumoVersion);
    const adjusted = withOptions(scenario, { begin, end, ...departures });
    if ((begin ?? end) !== undefined) checkTimes(adjusted);
    loaded.set(resolve(configuration), await surveyOf(toolchain, adjusted));
  }
  // Some tools give every configuration the same name, so the folders have to tell them apart.
  const named = [...loaded].map(([path, survey]) => ({
    survey,
    name: survey.scenario.name,
    folder: dirname(path),
  }));
  for (;;) {
    const clashing = [...group(named, ({ name }) => name).values()]
      .flatMap((same) => (same.length > 1 ? same : []))
      .filter(({ folder }) => folder !== dirname(folder));
    if (clashing.length === 0)
      return named.map(({ survey, name }) => ({
        ...survey,
        scenario: { ...survey.scenario, name },
      }));
    for (const one of clashing) {
      one.name = `${basename(one.folder)}/${one.name}`;
      one.folder = dirname(one.folder);
    }
  }
}
