/** Keeps everybody's wait at a red light within the plan's limit. */
import { minBy, range } from 'es-toolkit';
import type { Action, SignalPlan } from '../../../schemas/signals.ts';
import { at, indexOfMax } from '../../base/collections.ts';
import { hasGreen } from './lights.ts';
import { type Controller, type Rules, toMs } from './rules.ts';

/** In seconds. Nobody waits longer, unless the program's own cycle is. */
export const DEFAULT_MAX_RED = 120;

/** When a link that somebody waits for must have its green. */
export interface Deadline {
  readonly link: number;
  readonly ms: number;
}

/** Only `cycle` rules show the program's clearances, in which alone a link may have its green. */
function canServe(rules: Rules, { greens }: SignalPlan, link: number): boolean {
  const serves = ({ state }: { state: string }): boolean => hasGreen(state, link);
  return greens.some(
    (green) => serves(green) || (rules.name === 'cycle' && green.clearance.some(serves)),
  );
}

/**
 * The deadlines that a controller's next move could break. `calledMs` says by link how long somebody
 * has been waiting. A link that the rules never serve has none.
 */
export function deadlinesOf(
  { rules, plan, lights, lastGreenMs }: Controller,
  calledMs: readonly number[],
  nowMs: number,
): Deadline[] {
  if (!plan.guards) return [];
  const limitMs = toMs(plan.guards.max_red);
  const deadlines = range(calledMs.length)
    .filter((link) => at(calledMs, link) > 0 && !hasGreen(lights, link))
    .filter((link) => canServe(rules, plan, link))
    .map((link) => ({
      link,
      ms: Math.max(nowMs - at(calledMs, link), at(lastGreenMs, link)) + limitMs,
    }));
  const horizonMs = nowMs + toMs(2 * rules.longestRound(plan));
  return deadlines.some(({ ms }) => ms <= horizonMs) ? deadlines : [];
}

/** The action towards the green that ends the longest wait, and with it the most others. */
export function mostUrgent(controller: Controller, deadlines: readonly Deadline[]): Action {
  const { rules, plan, green } = controller;
  if (rules.name === 'cycle') return 'switch';
  const first = minBy(deadlines, ({ ms }) => ms)?.link ?? 0;
  const served = plan.greens.map(({ state }) =>
    hasGreen(state, first) ? deadlines.filter(({ link }) => hasGreen(state, link)).length : 0,
  );
  return rules.actionFor(indexOfMax(served), green);
}

/**
 * When a controller that only hurries from now on has served every link with a deadline, or `Infinity`
 * if it misses one. Lights change at steps.
 */
function servedByMs(start: Controller, deadlines: readonly Deadline[], stepMs: number): number {
  const { rules } = start;
  let controller = start;
  let open = deadlines.filter(({ link }) => !hasGreen(start.lights, link));
  while (open.length > 0) {
    const { sinceMs, dueMs } = controller;
    const nowMs = sinceMs + Math.max(1, Math.ceil((dueMs - sinceMs) / stepMs)) * stepMs;
    if (open.some(({ ms }) => ms < nowMs)) return Infinity;
    controller = rules.hasChoice(controller, nowMs)
      ? rules.apply(controller, mostUrgent(controller, open), nowMs)
      : rules.force(controller, nowMs);
    const { lights } = controller;
    open = open.filter(({ link }) => !hasGreen(lights, link));
  }
  return controller.sinceMs;
}

export function canMeet(
  start: Controller,
  deadlines: readonly Deadline[],
  stepMs: number,
): boolean {
  return servedByMs(start, deadlines, stepMs) < Infinity;
}

/** In seconds, the lowest limit that the rules can keep when somebody waits at every link. */
export function lowestLimit(rules: Rules, plan: SignalPlan, stepMs: number): number {
  const { greens } = plan;
  const all = range(at(greens, 0).state.length)
    .filter((link) => canServe(rules, plan, link))
    .map((link) => ({ link, ms: Number.MAX_SAFE_INTEGER }));
  const rounds = greens.map((_, first) => {
    const rotated = { ...plan, greens: [...greens.slice(first), ...greens.slice(0, first)] };
    return servedByMs(rules.start(rotated, 0), all, stepMs);
  });
  return Math.max(...rounds) / 1000;
}
