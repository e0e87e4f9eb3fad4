import type { Action, SignalPlan } from '../../schemas/signals.ts';
import { at, range } from '../base/collections.ts';
import { hasGreen } from './plan.ts';

export const EXTENSION_SECONDS = 5;

/** Where a signal is in its cycle. Values are never changed, so a branch can share them. */
export interface Controller {
  readonly plan: SignalPlan;
  /** The green that is showing, or that is being cleared. */
  readonly green: number;
  /** The index of the clearance phase that is showing, if one is. */
  readonly clearing: number | undefined;
  readonly sinceMs: number;
  /** When the lights next change or need a decision. */
  readonly dueMs: number;
  /** By link, when it last had green before the present lights. */
  readonly lastGreenMs: readonly number[];
}

export function toMs(seconds: number): number {
  return Math.round(seconds * 1000);
}

export function startController(plan: SignalPlan, nowMs: number): Controller {
  const { min, state } = at(plan.greens, 0);
  const lastGreenMs = range(state.length).map(() => nowMs);
  const dueMs = nowMs + toMs(min);
  return { plan, green: 0, clearing: undefined, sinceMs: nowMs, dueMs, lastGreenMs };
}

export function lightsOf({ plan, green, clearing }: Controller): string {
  const phase = at(plan.greens, green);
  return clearing === undefined ? phase.state : at(phase.clearance, clearing).state;
}

function greenEndsMs({ plan, green, sinceMs }: Controller): number {
  return sinceMs + toMs(at(plan.greens, green).max);
}

/** Whether there is a choice at `timeMs`. A clearance and a green at its maximum leave none. */
export function hasChoice(controller: Controller, timeMs: number): boolean {
  const { clearing, dueMs } = controller;
  return clearing === undefined && dueMs <= timeMs && timeMs < greenEndsMs(controller);
}

function nextLights(controller: Controller, nowMs: number): Controller {
  const { plan } = controller;
  const lights = lightsOf(controller);
  const lastGreenMs = controller.lastGreenMs.map((ms, link) =>
    hasGreen(lights, link) ? nowMs : ms,
  );
  const changed = { plan, sinceMs: nowMs, lastGreenMs };
  const clearing = (controller.clearing ?? -1) + 1;
  const clearance = at(plan.greens, controller.green).clearance[clearing];
  if (clearance) {
    const dueMs = nowMs + toMs(clearance.duration);
    return { ...changed, green: controller.green, clearing, dueMs };
  }
  const green = (controller.green + 1) % plan.greens.length;
  const dueMs = nowMs + toMs(at(plan.greens, green).min);
  return { ...changed, green, clearing: undefined, dueMs };
}

/** Makes the moves that the rules force at this time. */
export function settle(controller: Controller, nowMs: number): Controller {
  const isForced = controller.dueMs <= nowMs && !hasChoice(controller, nowMs);
  return isForced ? nextLights(controller, nowMs) : controller;
}

export function applyAction(controller: Controller, action: Action, nowMs: number): Controller {
  if (action === 'switch') return nextLights(controller, nowMs);
  const dueMs = Math.min(nowMs + toMs(EXTENSION_SECONDS), greenEndsMs(controller));
  return { ...controller, dueMs };
}
