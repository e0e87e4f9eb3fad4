/** What the letters of SUMO's signal states mean. */
import { range } from 'es-toolkit';
import type { Green, SignalPlan, YellowRule } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';

/** `G` is protected green, and `O` has right of way at a signal that is off. */
export function isProtected(state: string, link: number): boolean {
  return state[link] === 'G' || state[link] === 'O';
}

/** Also `g` and the blinking `o`, which must yield, and `s`, which must stop and then may go. */
export function hasGreen(state: string, link: number): boolean {
  const light = state[link];
  return light === 'G' || light === 'g' || light === 's' || light === 'O' || light === 'o';
}

/** Whether a link has less right of way in one state than in another, in a way that needs a warning. */
export function needsYellow(from: string, to: string, link: number, before: YellowRule): boolean {
  if (!hasGreen(from, link)) return false;
  if (!hasGreen(to, link)) return true;
  if (to[link] === 's') return before !== 'red' && from[link] !== 's';
  return before === 'yield' && isProtected(from, link) && !isProtected(to, link);
}

/** A state in which `change` may give each link another letter. */
export function relit(state: string, change: (link: number) => string | false): string {
  return range(state.length)
    .map((link) => change(link) || at(state, link))
    .join('');
}

/**
 * The stored episodes of generators before 4, whose plans have no `yellow_before`, took a light that
 * is off for a red one. They replay with `x` and `X` in its place, which `forSumo` turns back.
 */
export function asRecorded(plan: SignalPlan): SignalPlan {
  if (plan.yellow_before) return plan;
  const masked = <Phase extends { state: string }>(phase: Phase): Phase => ({
    ...phase,
    state: phase.state.replaceAll('o', 'x').replaceAll('O', 'X'),
  });
  const greens = plan.greens.map((green) =>
    masked({ ...green, clearance: green.clearance.map(masked) }),
  );
  return { ...plan, greens };
}

export function forSumo(lights: string): string {
  return lights.replaceAll('x', 'o').replaceAll('X', 'O');
}

/**
 * A green's clearance, with `seconds` of yellow wherever the program would stop a link without one. `next` is
 * the state that follows it, and `isRoad` says which links carry vehicles.
 */
export function withYellows(
  { state, clearance }: Pick<Green, 'state' | 'clearance'>,
  next: string,
  isRoad: (link: number) => boolean,
  seconds: number,
): Green['clearance'] {
  const states = [state, ...clearance.map((phase) => phase.state), next];
  return range(clearance.length + 1).flatMap((turn) => {
    const from = at(states, turn);
    const to = at(states, turn + 1);
    const isCutOff = (link: number): boolean =>
      isRoad(link) && from[link] !== 's' && /[rsu]/.test(at(to, link)) && hasGreen(from, link);
    const warning = relit(from, (link) => isCutOff(link) && 'y');
    const added = warning === from ? [] : [{ state: warning, duration: seconds }];
    return [...added, ...clearance.slice(turn, turn + 1)];
  });
}
