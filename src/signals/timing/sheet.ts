/** The timing sheet: what an engineer enters into the controllers. */
import { range, uniq } from 'es-toolkit';
import { csvLine } from '../../base/csv.ts';
import { programsIn } from '../../sumo/scenario/programs.ts';
import { edgeOfLane } from '../../sumo/scenario/roads.ts';
import type { TimingPlan } from '../../sumo/scenario/timing-plan.ts';
import { hasGreen } from '../control/lights.ts';
import { planOf } from '../control/plan.ts';
import type { ControlledSignal } from '../episode/world.ts';
import { cycleTime, type FixedProgram, fixedProgramOf, within } from './program.ts';

/** One phase of one signal. Times are in seconds. */
export interface SheetRow {
  readonly signal: string;
  /** SUMO's kind of control. Only a `static` one keeps to these times. */
  readonly type: string;
  readonly cycle: number;
  /** When the first phase begins, after each multiple of the cycle on the scenario's clock. */
  readonly offset: number;
  readonly phase: number;
  readonly part: 'green' | 'clearance';
  /** From the begin of the first phase. */
  readonly start: number;
  readonly duration: number;
  /** SUMO's letter for each link. */
  readonly state: string;
  /** The roads into the signal on which some link has green. */
  readonly roads: readonly string[];
}

/** The indices of the phases that are greens, or further parts of one. */
function greensOf({ id, phases }: FixedProgram, { links }: ControlledSignal): number[] {
  const greens = planOf(id, phases, links)?.greens ?? [];
  return greens.flatMap(({ programPhases, state }) =>
    programPhases.filter((index) => phases[index]?.state === state),
  );
}

function rowsOf(signal: ControlledSignal, program: FixedProgram, type: string): SheetRow[] {
  const cycle = cycleTime(program);
  const greens = greensOf(program, signal);
  const roadsWithGreen = (state: string): string[] =>
    range(state.length)
      .filter((link) => hasGreen(state, link))
      .map((link) => edgeOfLane(signal.entryLanes[link] ?? ''))
      // SUMO's ids for the ways within a junction, such as those to a crossing, start with a colon.
      .filter((road) => road !== '' && !road.startsWith(':'));
  return program.phases.map(({ state, duration }, phase) => ({
    signal: program.id,
    type,
    cycle,
    offset: within(cycle, program.offset),
    phase,
    part: greens.includes(phase) ? 'green' : 'clearance',
    start: cycleTime({ phases: program.phases.slice(0, phase) }),
    duration,
    state,
    roads: uniq(roadsWithGreen(state)),
  }));
}

/** The programs that some signals run under a plan, or without one their own. */
export function timingSheet(signals: readonly ControlledSignal[], plan?: TimingPlan): SheetRow[] {
  const logics = signals.flatMap(({ written }) => written?.logic ?? []);
  const programs = programsIn([...logics, ...(plan?.programs ?? [])]);
  return signals.flatMap((signal) => {
    const program = programs.findLast(({ signalId }) => signalId === signal.plan.id);
    return program ? rowsOf(signal, fixedProgramOf(program.logic), program.type) : [];
  });
}

export const SHEET_HEADER =
  'signal,type,cycle,offset,phase,part,start,duration,duration_before,state,roads\n';

/** A retimed sheet, with each phase's duration in the sheet that it replaces. */
export function sheetCsv(sheet: readonly SheetRow[], before: readonly SheetRow[]): string {
  const lines = sheet.map(({ signal, type, cycle, offset, phase, part, ...row }) => {
    const old = before.find((one) => one.signal === signal && one.phase === phase);
    const times = [row.start, row.duration, old?.state === row.state ? old.duration : null];
    const lights = [row.state, row.roads.join(' ')];
    return csvLine([signal, type, cycle, offset, phase + 1, part, ...times, ...lights]);
  });
  return SHEET_HEADER + lines.join('');
}
