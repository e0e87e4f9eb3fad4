import { isNil, omitBy, range, sum } from 'es-toolkit';
import type { Green, SignalPlan } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { crossingMinimums, type Link } from './crossings.ts';
import { hasGreen, withYellows } from './lights.ts';
import { cycleOf, looksGreen, type ProgramPhase } from './phase-cycle.ts';

/** Limits, in seconds, of a green whose phase states none. */
const DEFAULT_MIN_GREEN = 5;
const DEFAULT_MAX_GREEN = 90;

/** In seconds. It only decides about phases that could be read either way. */
const LONGEST_CLEARANCE = 10;

/** In seconds, for a link that its program stops without warning. It gets no less than other links do. */
const SHORTEST_ADDED_YELLOW = 3;

export type LimitSource = 'program' | 'default' | 'crossing' | 'user';

export interface ExplainedGreen extends Green {
  readonly minSource: LimitSource;
  readonly maxSource: LimitSource;
  /** The seconds below which it would cut a crossing short. No limit goes under that. */
  readonly crossingMin: number;
  /** The indices in the program of the green and of its clearance. */
  readonly programPhases: number[];
}

export interface ExplainedPlan extends SignalPlan {
  readonly greens: ExplainedGreen[];
}

/** Whether a link has green in the green that follows `phase`. */
export function staysGreen({ greens }: SignalPlan, phase: number, link: number): boolean {
  return hasGreen(at(greens, (phase + 1) % greens.length).state, link);
}

function opensLink(state: string, before: string): boolean {
  return range(state.length).some((link) =>
    state[link] === 'G' ? before[link] !== 'G' : hasGreen(state, link) && !hasGreen(before, link),
  );
}

/**
 * A phase with yellow or red-yellow anywhere is a clearance, even if some links stay green. So is one
 * that gives no link more than it had, such as an all-red with a free right turn, unless its limits
 * or its length show that it is meant as a green. The time for a crossing to empty may be of any
 * length. A short head start that some links get on the rest of their green is clearance too.
 */
function isGreenPhase(
  phase: ProgramPhase,
  before: string,
  after: string,
  links: readonly Link[],
): boolean {
  const { state, duration, minDuration, maxDuration } = phase;
  if (!looksGreen(state)) return false;
  if ((minDuration ?? maxDuration) !== undefined) return true;
  const leadsIn = looksGreen(after) && opensLink(after, state) && !opensLink(state, after);
  if (leadsIn && duration < DEFAULT_MIN_GREEN) return false;
  const greenOnlyIn = (one: string, other: string): Link[] =>
    links.filter(({ index }) => hasGreen(one, index) && !hasGreen(other, index));
  // Turns that yielded to the crossing may become protected while it empties.
  const emptiesCrossing =
    looksGreen(before) &&
    greenOnlyIn(before, state).some(({ crossing }) => crossing) &&
    greenOnlyIn(state, before).length === 0;
  if (emptiesCrossing) return false;
  return opensLink(state, before) || (duration > LONGEST_CLEARANCE && state.includes('G'));
}

/** The limit of phases that run as one green. A part that states none counts with its duration. */
function statedLimit(
  parts: readonly ProgramPhase[],
  key: 'minDuration' | 'maxDuration',
): number | undefined {
  const stated = (part: ProgramPhase): number | undefined =>
    (part[key] ?? 0) > 0 ? part[key] : undefined;
  return parts.some(stated) ? sum(parts.map((part) => stated(part) ?? part.duration)) : undefined;
}

type Limits = Pick<ExplainedGreen, 'min' | 'max' | 'minSource' | 'maxSource'>;

function limitsOf(parts: readonly ProgramPhase[]): Limits {
  const statedMin = statedLimit(parts, 'minDuration');
  const statedMax = statedLimit(parts, 'maxDuration');
  const min = statedMin ?? Math.min(DEFAULT_MIN_GREEN, statedMax ?? Infinity);
  const ownMax = statedMax ?? DEFAULT_MAX_GREEN;
  const minSource = statedMin === undefined && min === DEFAULT_MIN_GREEN ? 'default' : 'program';
  const maxSource = min > ownMax ? minSource : statedMax === undefined ? 'default' : 'program';
  return { min, max: Math.max(min, ownMax), minSource, maxSource };
}

/** A green whose limits leave its crossings their time. */
export function withCrossingMin(green: ExplainedGreen): ExplainedGreen {
  const { min, max, crossingMin } = green;
  return {
    ...green,
    ...(min < crossingMin && { min: crossingMin, minSource: 'crossing' }),
    ...(max < crossingMin && { max: crossingMin, maxSource: 'crossing' }),
  };
}

/**
 * A program as greens and their clearances, or `undefined` if it has fewer than two greens. Given
 * the `links`, letters of a state that control nothing do not count.
 */
export function planOf(
  id: string,
  phases: readonly ProgramPhase[],
  links?: readonly Link[],
): ExplainedPlan | undefined {
  const used = links && new Set(links.map(({ index }) => index));
  // A yellow that ends no green, such as a warning light, clears nothing.
  const counts = (link: number): boolean =>
    (used?.has(link) ?? true) && phases.some(({ state }) => /[^ryYu]/.test(state.charAt(link)));
  const telling = phases.map((phase) => ({
    ...phase,
    state: phase.state.replace(/./g, (letter, link: number) => (counts(link) ? letter : 'r')),
  }));
  const cycle = cycleOf(telling);
  const states = cycle.map((index) => at(telling, index).state);
  const stateAt = (turn: number): string => at(states, (turn + cycle.length) % cycle.length);
  const isGreen = cycle.map((index, turn) =>
    isGreenPhase(
      { ...at(phases, index), state: stateAt(turn) },
      stateAt(turn - 1),
      stateAt(turn + 1),
      links ?? [],
    ),
  );
  // Phases that repeat the lights of a green are more of that green.
  const repeats = cycle.map(() => false);
  for (const turn of [...cycle.keys(), ...cycle.keys()]) {
    const followsGreen = isGreen.at(turn - 1) === true || repeats.at(turn - 1) === true;
    repeats[turn] = followsGreen && stateAt(turn) === stateAt(turn - 1);
  }
  const starts = range(cycle.length).filter((turn) => isGreen[turn] && !repeats[turn]);
  if (starts.length < 2) return undefined;
  const written = starts.map((start, green) => {
    const end = starts[green + 1] ?? at(starts, 0) + cycle.length;
    const turns = range(end - start).map((offset) => (start + offset) % cycle.length);
    const programPhases = turns.map((turn) => at(cycle, turn));
    const all = programPhases.map((index) => at(phases, index));
    const parts = all.slice(0, 1 + turns.filter((turn) => repeats[turn]).length);
    return {
      state: at(parts, 0).state,
      duration: sum(parts.map(({ duration }) => duration)),
      ...limitsOf(parts),
      clearance: all.slice(parts.length).map(({ state, duration, minDuration = 0 }) => ({
        state,
        duration: Math.max(duration, minDuration),
      })),
      programPhases,
    };
  });
  const isRoad = (link: number): boolean =>
    links?.some(({ index, crossing }) => index === link && crossing === undefined) ?? true;
  const ownYellows = written.map(({ clearance }) =>
    sum(clearance.map(({ state, duration }) => (/y/i.test(state) ? duration : 0))),
  );
  const yellow = Math.max(SHORTEST_ADDED_YELLOW, ...ownYellows);
  const greens = written.map((green, index) => {
    const { state: next } = at(written, (index + 1) % written.length);
    return { ...green, clearance: withYellows(green, next, isRoad, yellow) };
  });
  const minimums = crossingMinimums(greens, links ?? []);
  return {
    id,
    greens: greens.map((green, index) =>
      withCrossingMin({ ...green, crossingMin: at(minimums, index) }),
    ),
  };
}

/** The same cycle, from the green that a program's phase shows or clears. */
export function startingAt(plan: ExplainedPlan, phase: number): ExplainedPlan {
  const { greens } = plan;
  const first = Math.max(
    0,
    greens.findIndex(({ programPhases }) => programPhases.includes(phase)),
  );
  return { ...plan, greens: [...greens.slice(first), ...greens.slice(0, first)] };
}

/** A plan as it is run and stored. */
export function barePlan({ id, greens, pace, ...rest }: SignalPlan): SignalPlan {
  return {
    id,
    ...omitBy({ pace, ...rest }, isNil),
    greens: greens.map(({ state, duration, min, max, clearance }) => ({
      state,
      duration,
      min,
      max,
      clearance,
    })),
  };
}
