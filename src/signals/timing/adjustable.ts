/** What retiming may change in a program: the lengths of its greens, within their limits. In seconds. */
import { range, sum, sumBy } from 'es-toolkit';
import { at, indexOfMax } from '../../base/collections.ts';
import { programOf } from '../../sumo/scenario/programs.ts';
import type { ExplainedGreen } from '../control/plan.ts';
import { DEFAULT_MAX_RED } from '../control/red-limit.ts';
import type { ControlledSignal, World } from '../episode/world.ts';
import {
  cycleTime,
  type FixedPhase,
  type FixedProgram,
  fixedProgramOf,
  within,
} from './program.ts';

interface AdjustableGreen {
  /** An index into the program's phases. */
  readonly phase: number;
  /** These have the same part of a second as the green has in its own program. */
  readonly min: number;
  readonly max: number;
}

export interface Adjustable extends FixedProgram {
  readonly greens: readonly AdjustableGreen[];
  /** The time of all its other phases. */
  readonly clearance: number;
  /** The cycles that it can run, in whole seconds. */
  readonly shortest: number;
  readonly longest: number;
  /** Set for a signal that is not retimed. Its neighbours have to suit it. */
  readonly isPinned?: true;
}

/**
 * A usual limit gives way to what the program's engineers chose. A green may be written as several
 * phases, of which `phase` changes and the others last `rest`.
 */
function limitsOf(
  green: ExplainedGreen,
  phase: FixedPhase,
  rest: number,
): Omit<AdjustableGreen, 'phase'> {
  const { duration, crossingMin, minSource, maxSource } = green;
  const least = minSource === 'default' ? Math.min(green.min, duration) : green.min;
  const most = maxSource === 'user' ? green.max : Math.max(green.max, duration);
  const ofPart = rest > 0 ? (phase.minDuration ?? 1) : 1;
  // Lights change only at SUMO's steps. A green that changes by whole seconds leaves each yellow as
  // many steps as it had.
  const fraction = phase.duration % 1;
  const min = fraction + Math.ceil(Math.max(least - rest, crossingMin - rest, ofPart) - fraction);
  return { min, max: Math.max(min, fraction + Math.floor(most - rest - fraction)) };
}

/** The least time in a cycle for which a link is not red, of those that are ever served. */
function leastServed(phases: readonly FixedPhase[], links: ControlledSignal['links']): number {
  const served = links.map(({ index }) =>
    sumBy(phases, ({ state, duration }) => (/[ru]/.test(state.charAt(index)) ? 0 : duration)),
  );
  return Math.min(...served.filter((seconds) => seconds > 0));
}

export function adjustableOf({ plan, links, written }: ControlledSignal): Adjustable {
  if (!written) throw new Error(`The signal ${plan.id} has no program of its own`);
  const { type, phases: all } = programOf(written.logic);
  // The plan begins with a green, and the program perhaps within a clearance.
  const fromGreen = written.greens.flatMap(({ programPhases }) => programPhases);
  const first = fromGreen.indexOf(Math.min(...fromGreen));
  const order = [...fromGreen.slice(first), ...fromGreen.slice(0, first)];
  const phases = order.map((index) => {
    const phase = at(all, index);
    // An adaptive program never leaves a phase before its minimum.
    const least = type === 'static' ? 0 : (phase.minDuration ?? 0);
    return { ...phase, duration: Math.max(phase.duration, least) };
  });
  const greens = written.greens.map((green, index) => {
    const greenPhases = green.programPhases.map((phase) => at(all, phase));
    const longest = indexOfMax(
      greenPhases.map((one) => (one.state === green.state ? one.duration : 0)),
    );
    const rest = Math.max(0, green.duration - at(greenPhases, longest).duration);
    // By its place and not by its index, since a cycle may come to one phase twice.
    const before = sumBy(written.greens.slice(0, index), (one) => one.programPhases.length);
    const phase = within(order.length, before + longest - first);
    return { phase, ...limitsOf(green, at(greenPhases, longest), rest) };
  });
  const clearance = cycleTime({
    phases: phases.filter((_, index) => !greens.some(({ phase }) => phase === index)),
  });
  const atLeast = withGreens(
    { greens, phases },
    greens.map(({ min }) => min),
  );
  const shortest = Math.ceil(cycleTime({ phases: atLeast }));
  const longest = Math.min(
    clearance + sumBy(greens, ({ max }) => max),
    (plan.guards?.max_red ?? DEFAULT_MAX_RED) + leastServed(atLeast, links),
  );
  return {
    id: plan.id,
    offset: fixedProgramOf(written.logic).offset,
    phases,
    greens,
    clearance,
    shortest,
    longest: Math.max(shortest, Math.floor(longest)),
  };
}

function pinnedOf(program: FixedProgram): Adjustable {
  const cycle = cycleTime(program);
  const { duration } = at(program.phases, 0);
  return {
    ...program,
    greens: [{ phase: 0, min: duration, max: duration }],
    clearance: cycle - duration,
    shortest: cycle,
    longest: cycle,
    isPinned: true,
  };
}

function pinnedProgramsOf({ otherPrograms }: World): FixedProgram[] {
  return otherPrograms
    .map(fixedProgramOf)
    .filter((program) => Number.isInteger(cycleTime(program)));
}

/** The signals to retime, and those with a fixed cycle that are left alone. */
export function adjustablesOf(world: World): Adjustable[] {
  return [...pinnedProgramsOf(world).map(pinnedOf), ...world.signals.map(adjustableOf)];
}

/** The ids of `adjustablesOf`, in its order. */
export function adjustableIdsOf(world: World): string[] {
  return [...pinnedProgramsOf(world), ...world.signals.map(({ plan }) => plan)].map(({ id }) => id);
}

export function canRun({ shortest, longest }: Adjustable, cycle: number): boolean {
  return Number.isInteger(cycle) && shortest <= cycle && cycle <= longest;
}

export function ownGreens({ greens, phases }: Adjustable): number[] {
  return greens.map(({ phase }) => at(phases, phase).duration);
}

export function withGreens(
  program: Pick<Adjustable, 'greens' | 'phases'>,
  lengths: readonly number[],
): FixedPhase[] {
  const phases = [...program.phases];
  for (const [green, { phase }] of program.greens.entries())
    phases[phase] = { ...at(phases, phase), duration: at(lengths, green) };
  return phases;
}

/** Fills a cycle with greens. From their minimums, each second goes to the one with the best `claim`. */
export function shareOut(
  { greens, clearance }: Adjustable,
  cycle: number,
  claim: (lengths: readonly number[], green: number) => number,
): number[] {
  const lengths = greens.map(({ min }) => min);
  // Clearances with tenths of a second leave a part of one over.
  for (let left = cycle - clearance - sum(lengths); left > 1e-6; left--) {
    const claims = range(greens.length).map((green) =>
      at(lengths, green) < at(greens, green).max ? claim(lengths, green) : -Infinity,
    );
    const best = indexOfMax(claims);
    lengths[best] = Number((at(lengths, best) + Math.min(1, left)).toFixed(3));
  }
  return lengths;
}

/** Greens as nearly in proportion to some weights as their limits allow. */
export function inProportion(
  program: Adjustable,
  cycle: number,
  weights: readonly number[],
): number[] {
  const claim = (lengths: readonly number[], green: number): number =>
    at(weights, green) / (at(lengths, green) + 0.5);
  return shareOut(program, cycle, claim);
}
