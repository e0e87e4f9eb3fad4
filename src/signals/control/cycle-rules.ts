import { sumBy } from 'es-toolkit';
import { CYCLE_ACTIONS } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { type Controller, inFirstGreen, type Rules, toMs, withLights } from './rules.ts';

export const EXTENSION_SECONDS = 5;

function greenEndsMs({ plan, green, sinceMs }: Controller): number {
  return sinceMs + toMs(at(plan.greens, green).max);
}

/** During a clearance, `green` is the green that is being cleared. */
function nextLights(controller: Controller, nowMs: number): Controller {
  const { plan, green } = controller;
  const clearing = (controller.clearing ?? -1) + 1;
  const clearance = at(plan.greens, green).clearance[clearing];
  if (clearance) {
    const dueMs = nowMs + toMs(clearance.duration);
    return withLights(controller, { green, clearing, lights: clearance.state, dueMs }, nowMs);
  }
  const next = (green + 1) % plan.greens.length;
  const { state: lights, min } = at(plan.greens, next);
  const dueMs = nowMs + toMs(min);
  return withLights(controller, { green: next, clearing: undefined, lights, dueMs }, nowMs);
}

/** Extend the green, or go through the program's own clearance to its next green. */
export const cycleRules: Rules = {
  name: 'cycle',
  actions: () => CYCLE_ACTIONS,
  actionFor: (wanted, current) => (wanted === current ? 'extend' : 'switch'),
  start: (plan, nowMs) =>
    inFirstGreen(cycleRules, plan, nowMs, nowMs + toMs(at(plan.greens, 0).min)),
  hasChoice(controller, timeMs) {
    const { clearing, dueMs } = controller;
    return clearing === undefined && dueMs <= timeMs && timeMs < greenEndsMs(controller);
  },
  force: nextLights,
  apply(controller, action, nowMs) {
    if (action === 'switch') return nextLights(controller, nowMs);
    const dueMs = Math.min(nowMs + toMs(EXTENSION_SECONDS), greenEndsMs(controller));
    return { ...controller, dueMs };
  },
  longestRound: ({ greens }) =>
    sumBy(greens, ({ min, clearance }) => min + sumBy(clearance, ({ duration }) => duration)),
};
