/** Groups of signals that share a cycle, and a group's timing as the search varies it. */
import { minBy, range } from 'es-toolkit';
import { at, indexOfMax } from '../../base/collections.ts';
import { type Adjustable, canRun, inProportion, withGreens } from './adjustable.ts';
import type { Tie } from './neighbours.ts';
import { cycleTime, type FixedProgram, within } from './program.ts';

/** Any member but the first has a tie to one before it. */
export type Group = readonly Adjustable[];

/** In whole seconds, rising: the cycles that some member can run, and each other one too or half of. */
export function cyclesOf(group: Group): number[] {
  const longest = Math.max(...group.map((member) => member.longest));
  return range(1, longest + 1).filter(
    (cycle) =>
      group.some((member) => canRun(member, cycle)) &&
      group.every((member) => canRun(member, cycle) || canRun(member, cycle / 2)),
  );
}

/** The members in the order in which their ties reach them, the closest first. */
function alongTies(members: Group, ties: readonly Tie[]): Group {
  const ordered = [members.find(({ isPinned }) => isPinned) ?? at(members, 0)];
  const isPlaced = (id: string): boolean => ordered.some((member) => member.id === id);
  while (ordered.length < members.length) {
    const reached = ties
      .filter(({ signals }) => signals.some(isPlaced))
      .flatMap(({ signals }) => members.filter(({ id }) => signals.includes(id) && !isPlaced(id)));
    ordered.push(at(reached, 0));
  }
  return ordered;
}

/** Joins signals along their ties, the closest first, unless their limits leave no common cycle. */
export function groupsOf(programs: readonly Adjustable[], ties: readonly Tie[]): Group[] {
  const groupOf = new Map<string, Group>(programs.map((program) => [program.id, [program]]));
  for (const { signals } of ties) {
    const [one, other] = signals.map((id) => groupOf.get(id));
    if (!one || !other || one === other) continue;
    const joined = [...one, ...other];
    if (cyclesOf(joined).length > 0) for (const { id } of joined) groupOf.set(id, joined);
  }
  return [...new Set(groupOf.values())]
    .filter((members) => members.some(({ isPinned }) => !isPinned))
    .map((members) => alongTies(members, ties));
}

export interface SignalTiming {
  readonly runsTwice: boolean;
  /** In proportion to its greens, as far as their limits allow. */
  readonly weights: readonly number[];
  /**
   * The middle of the green `main` comes at `centre`, a share of the group's cycle. Unlike an offset,
   * that keeps a green wave in place when the splits or the cycle change.
   */
  readonly main: number;
  readonly centre: number;
}

/** Its numbers need not be whole, nor within their limits. */
export interface GroupTiming {
  readonly cycle: number;
  readonly signals: readonly SignalTiming[];
}

/** Seconds from the begin of a program to the middle of one of its greens. */
function middleOf(member: Adjustable, { phases }: FixedProgram, green: number): number {
  const { phase } = at(member.greens, green);
  return cycleTime({ phases: phases.slice(0, phase) }) + at(phases, phase).duration / 2;
}

/** The cycle nearest to a timing's that every member can run as often as it is to. */
export function feasibleCycle(group: Group, { cycle, signals }: GroupTiming): number | undefined {
  const fitting = cyclesOf(group).filter((one) =>
    group.every((member, index) => canRun(member, at(signals, index).runsTwice ? one / 2 : one)),
  );
  return minBy(fitting, (one) => Math.abs(one - cycle));
}

/** Those of the members that are retimed. */
export function programsOf(group: Group, timing: GroupTiming): FixedProgram[] {
  const cycle = feasibleCycle(group, timing);
  if (cycle === undefined) throw new Error('A timing has no cycle that its signals can run');
  return group.flatMap((member, index) => {
    if (member.isPinned) return [];
    const { runsTwice, weights, main, centre } = at(timing.signals, index);
    const signalCycle = runsTwice ? cycle / 2 : cycle;
    const phases = withGreens(member, inProportion(member, signalCycle, weights));
    const program = { id: member.id, offset: 0, phases };
    const offset = group.length === 1 ? 0 : centre * cycle - middleOf(member, program, main);
    // As with the greens, its part of a second stays.
    const fraction = within(1, member.offset);
    return { ...program, offset: within(signalCycle, Math.round(offset)) + fraction };
  });
}

/** The timing of some programs, which each run `cycle` or half of it. */
export function timingOf(
  group: Group,
  programs: readonly FixedProgram[],
  cycle: number,
): GroupTiming {
  const signals = group.map((member, index): SignalTiming => {
    const program = at(programs, index);
    const weights = member.greens.map(({ phase }) => at(program.phases, phase).duration);
    const main = indexOfMax(weights);
    const centre = (program.offset + middleOf(member, program, main)) / cycle;
    return { runsTwice: cycleTime(program) < cycle, weights, main, centre };
  });
  return { cycle, signals };
}
