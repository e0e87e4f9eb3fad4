import { range } from 'es-toolkit';
import type { Action, RulesName, SignalPlan } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { hasGreen } from './lights.ts';

/** What one signal shows, and until when. Values are never changed, so a branch can share them. */
export interface Controller {
  readonly rules: Rules;
  readonly plan: SignalPlan;
  /** The green that is showing. During a clearance the rules say which green it is. */
  readonly green: number;
  /** The index of the clearance phase that is showing, if one is. */
  readonly clearing: number | undefined;
  readonly lights: string;
  readonly sinceMs: number;
  /** When the lights next change or need a decision. */
  readonly dueMs: number;
  /** When the latest change was chosen. */
  readonly decidedMs: number;
  /** For how long the guards have held the present clearance beyond its own time. */
  readonly heldMs: number;
  /** By link, when it last had green before the present lights. */
  readonly lastGreenMs: readonly number[];
}

/** What a controller may do, and when. */
export interface Rules {
  readonly name: RulesName;
  actions(plan: SignalPlan): readonly Action[];
  /** The action that leads from the green `current` to the green `wanted`. */
  actionFor(wanted: number, current: number): Action;
  start(plan: SignalPlan, nowMs: number): Controller;
  hasChoice(controller: Controller, timeMs: number): boolean;
  /** Makes the move that is forced when a controller is due and has no choice. */
  force(controller: Controller, nowMs: number): Controller;
  apply(controller: Controller, action: Action, nowMs: number): Controller;
  /** No less than the seconds that it takes to show every green as briefly as it may. */
  longestRound(plan: SignalPlan): number;
}

export function toMs(seconds: number): number {
  return Math.round(seconds * 1000);
}

export function inFirstGreen(
  rules: Rules,
  plan: SignalPlan,
  sinceMs: number,
  dueMs: number,
): Controller {
  const lights = at(plan.greens, 0).state;
  const lastGreenMs = range(lights.length).map(() => sinceMs);
  const times = { sinceMs, dueMs, decidedMs: sinceMs, heldMs: 0, lastGreenMs };
  return { rules, plan, green: 0, clearing: undefined, lights, ...times };
}

export function withLights(
  controller: Controller,
  change: Pick<Controller, 'green' | 'clearing' | 'lights' | 'dueMs'>,
  nowMs: number,
): Controller {
  const lastGreenMs = controller.lastGreenMs.map((ms, link) =>
    hasGreen(controller.lights, link) ? nowMs : ms,
  );
  const heldMs = change.clearing === undefined ? 0 : controller.heldMs;
  return { ...controller, ...change, sinceMs: nowMs, heldMs, lastGreenMs };
}
