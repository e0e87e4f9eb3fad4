import type { Green, SignalPlan } from '../../schemas/signals.ts';
import { at, range } from '../base/collections.ts';

/** Limits, in seconds, of a green whose phase states none. */
const DEFAULT_MIN_GREEN = 5;
const DEFAULT_MAX_GREEN = 90;

/** In seconds. It only decides about phases that could be read either way. */
const LONGEST_CLEARANCE = 10;

export interface ProgramPhase {
  readonly state: string;
  readonly duration: number;
  readonly minDuration?: number | undefined;
  readonly maxDuration?: number | undefined;
  readonly next?: number | undefined;
}

/** `G` is protected green. `g` (must yield) and `s` (stop, then go) are permissive. */
export function hasGreen(state: string, link: number): boolean {
  return state[link] === 'G' || state[link] === 'g' || state[link] === 's';
}

/** Whether a link has green in the green that follows `phase`. */
export function staysGreen({ greens }: SignalPlan, phase: number, link: number): boolean {
  return hasGreen(at(greens, (phase + 1) % greens.length).state, link);
}

/**
 * A phase with yellow or red-yellow anywhere is a clearance, even if some links stay green. So is one
 * that gives no link more than it had, such as an all-red with a free right turn or the time for a
 * crossing to empty, unless its limits or its length show that it is meant as a green.
 */
function isGreenPhase(phase: ProgramPhase, before: ProgramPhase): boolean {
  const { state, duration, minDuration, maxDuration } = phase;
  if (!/[Gg]/.test(state) || /[yYu]/.test(state)) return false;
  const opensLink = range(state.length).some((link) =>
    state[link] === 'G'
      ? before.state[link] !== 'G'
      : hasGreen(state, link) && !hasGreen(before.state, link),
  );
  const hasLimits = (minDuration ?? maxDuration) !== undefined;
  return opensLink || hasLimits || (duration > LONGEST_CLEARANCE && state.includes('G'));
}

/** The phases that repeat, in the order in which they run. */
function cycleOf(phases: readonly ProgramPhase[]): ProgramPhase[] {
  const visited: number[] = [];
  let index = 0;
  while (index < phases.length && !visited.includes(index)) {
    visited.push(index);
    const { next = -1 } = at(phases, index);
    index = next >= 0 ? next : (index + 1) % phases.length;
  }
  return visited.slice(Math.max(0, visited.indexOf(index))).map((phase) => at(phases, phase));
}

function greenOf({ state, duration, minDuration, maxDuration }: ProgramPhase): Green {
  const statedMax = maxDuration !== undefined && maxDuration > 0 ? maxDuration : undefined;
  const min =
    minDuration !== undefined && minDuration > 0
      ? minDuration
      : Math.min(DEFAULT_MIN_GREEN, statedMax ?? Infinity);
  const max = Math.max(min, statedMax ?? DEFAULT_MAX_GREEN);
  return { state, duration, min, max, clearance: [] };
}

/** A program as greens and their clearances, or `undefined` if it leaves nothing to decide. */
export function planOf(id: string, phases: readonly ProgramPhase[]): SignalPlan | undefined {
  const cycle = cycleOf(phases);
  const isGreen = cycle.map((phase, index) => isGreenPhase(phase, cycle.at(index - 1) ?? phase));
  const first = Math.max(0, isGreen.indexOf(true));
  const greens: Green[] = [];
  for (const index of range(cycle.length).map((turn) => (first + turn) % cycle.length)) {
    const phase = at(cycle, index);
    if (isGreen[index]) greens.push(greenOf(phase));
    else greens.at(-1)?.clearance.push({ state: phase.state, duration: phase.duration });
  }
  return greens.length >= 2 ? { id, greens } : undefined;
}
