import { sumBy } from 'es-toolkit';
import { loopSitesIn } from './approach-roads.ts';
import { departures } from './demand.ts';
import type { LoopSite } from './equipment.ts';
import { concernsSignals, lanesNamedBy, layoutsIn, type SignalLayout } from './layout.ts';
import { type Program, programsIn, signalsSwitchedBy } from './programs.ts';
import { ROAD_ELEMENTS, type Roads, roadsOf } from './roads.ts';
import { loadsRoutesUpFront, optionOf, type Scenario } from './scenario.ts';
import { parseScenarioFile } from './scenario-file.ts';
import { lastPlanIn, type Timeline, timelineOf } from './timeline.ts';
import { endlessWarning, orderWarnings, type Warning } from './warnings.ts';
import { descendantsOf, type Keep, parseTime, type XmlElement } from './xml.ts';

/** What Greenfork needs to know of a scenario's files. */
export interface ScenarioContents {
  readonly timeline: Timeline;
  /** How many the files define, within the window or not. `persons` counts a flow of them as one. */
  readonly counts: Readonly<Record<'trips' | 'flows' | 'persons', number>>;
  /** Those within junctions included. */
  readonly lanes: number;
  /** Whether SUMO simulates the people who ride in buses. */
  readonly hasRiders: boolean;
  readonly roads: Roads;
  /** The induction loops that its additional files define. */
  readonly loops: readonly LoopSite[];
  readonly programs: readonly Program[];
  /** The ids of the signals whose programs a `<WAUT>` or a loaded state picks, whichever was loaded last. */
  readonly switchedSignals: readonly string[];
  readonly warnings: readonly Warning[];
  layoutOf(signalId: string): SignalLayout;
  /** The phase that a program is in at the begin, if the scenario loads a state. */
  loadedPhaseOf(program: Program): number | undefined;
}

function countOf(elements: readonly XmlElement[], ...names: string[]): number {
  return elements.reduce(
    (total, { name, children }) => total + (names.includes(name) ? 1 : countOf(children, ...names)),
    0,
  );
}

/** Marks a district's routes, whose vehicles state how many rode in them in the city. */
export const COUNTED_RIDERS = { riders: 'personNumber' };

/** Whether anybody rides in public transport. One who only drives a car of their own does not. */
function hasRiders(inputs: readonly XmlElement[]): boolean {
  const all = inputs.flatMap(descendantsOf);
  const lines = new Set(['ANY', ...all.flatMap(({ attributes }) => attributes.line ?? [])]);
  return all.some(({ name, attributes }) => {
    if (name === 'personTrip') return attributes.modes?.includes('public');
    if (name !== 'ride') return attributes.riders === COUNTED_RIDERS.riders;
    const { busStop, trainStop, lines: wanted = 'ANY' } = attributes;
    return (
      (busStop ?? trainStop) !== undefined || wanted.split(' ').some((line) => lines.has(line))
    );
  });
}

/** `begin` is SUMO's own, in seconds, since a loaded state may set it. */
export function readContents(scenario: Scenario, begin: number): ScenarioContents {
  const filesOf = (wanted: string, keep?: Keep): { path: string; root: XmlElement }[] =>
    scenario.files
      .filter(({ option }) => option === wanted)
      .map((file) => ({ path: file.path, root: parseScenarioFile(file, keep) }));
  const rootsOf = (wanted: string, keep?: Keep): XmlElement[] =>
    filesOf(wanted, keep).map(({ root }) => root);
  const network = rootsOf('net-file', [...ROAD_ELEMENTS, 'tlLogic']).flatMap(
    ({ children }) => children,
  );
  const ofSignals = network.filter(concernsSignals);
  const routeFiles = filesOf('route-files');
  const routes = routeFiles.map(({ root }) => root);
  const additional = rootsOf('additional-files');
  const inputs = [...routes, ...additional];
  const state = rootsOf('load-state', ['tlLogic', 'vehicle']).flatMap(({ children }) => children);
  const all = inputs.flatMap((element) => departures(element, { begin, end: Infinity }));
  if (countOf(state, 'vehicle') > 0) all.push({ begin, end: begin });
  const isLogic = ({ name }: XmlElement): boolean => name === 'tlLogic';
  const loaded = state.filter(isLogic).map(({ attributes }) => attributes);
  const timeline = timelineOf(all, {
    begin,
    end: parseTime(optionOf(scenario, 'end')) ?? -1,
    departOffset: parseTime(optionOf(scenario, 'random-depart-offset')) ?? 0,
    lastPlan: lastPlanIn(inputs, begin),
  });
  return {
    timeline,
    warnings: [
      ...(loadsRoutesUpFront(scenario) ? [] : orderWarnings(routeFiles)),
      ...(timeline.isEndless ? [endlessWarning(timeline.window.end)] : []),
    ],
    counts: {
      trips: countOf(inputs, 'trip', 'vehicle'),
      flows: countOf(inputs, 'flow'),
      persons: countOf(inputs, 'person', 'personFlow'),
    },
    lanes: sumBy(network, lanesNamedBy),
    hasRiders: hasRiders(inputs),
    roads: roadsOf(network),
    loops: additional.flatMap(loopSitesIn),
    // The last of a name counts. SUMO reads those of route files only if it reads them up front.
    programs: programsIn([...routes, ...ofSignals, ...additional].flatMap(descendantsOf)),
    switchedSignals: [...additional.flatMap(descendantsOf), ...state].flatMap(signalsSwitchedBy),
    layoutOf: layoutsIn(ofSignals),
    loadedPhaseOf: ({ signalId, programId }) => {
      const saved = loaded.find(({ id, programID }) => id === signalId && programID === programId);
      return saved && Number(saved.phase);
    },
  };
}
