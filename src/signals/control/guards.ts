/** The moves that the rules make for any policy, to keep junctions clear and waits within their limit. */
import { range } from 'es-toolkit';
import type { Action } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { relievingGreen, type TurnTraffic } from './cramped-turns.ts';
import { hasGreen, relit } from './lights.ts';
import { canMeet, type Deadline, deadlinesOf, mostUrgent } from './red-limit.ts';
import { type Controller, withLights } from './rules.ts';

/** A hold is renewed for this long at a time, up to the longest. In milliseconds. */
const HOLD_MS = 1000;
const LONGEST_HOLD_MS = 10_000;

interface Sensed extends TurnTraffic {
  /** By link: whether a vehicle stands or creeps within the junction, and how long somebody has waited. */
  readonly isClogged: readonly boolean[];
  readonly calledMs: readonly number[];
}

/** The time, and the length of the simulation's steps. */
interface Moment {
  readonly nowMs: number;
  readonly stepMs: number;
}

/** Whether going on from a clearance to some lights lets any traffic go that now has to wait. */
function releases({ clearing, lights }: Controller, next: string): boolean {
  // Red-yellow has promised a green already.
  if (clearing === undefined || lights.includes('u')) return false;
  return range(next.length).some(
    (link) => !hasGreen(lights, link) && (hasGreen(next, link) || next[link] === 'u'),
  );
}

/** Whether the move that is due next, and leaves no choice, depends on the traffic. */
export function watchesJunction(controller: Controller): boolean {
  const { rules, plan, dueMs, heldMs } = controller;
  if (!plan.guards || heldMs >= LONGEST_HOLD_MS || controller.clearing === undefined) return false;
  return releases(controller, rules.force(controller, dueMs).lights);
}

/** Cross traffic would drive in around a vehicle that an ended green has left within the junction. */
function isBlocked(next: string, { isClogged }: Sensed): boolean {
  return isClogged.some((isSlow, link) => isSlow && !hasGreen(next, link));
}

/** The clearance, for a little longer. A yellow that has had its time turns red. */
function held(controller: Controller, next: string, { nowMs, stepMs }: Moment): Controller {
  const { green, clearing, heldMs } = controller;
  const lights = relit(
    controller.lights,
    (link) => /[yY]/.test(at(controller.lights, link)) && !/[yY]/.test(at(next, link)) && 'r',
  );
  const change = { green, clearing, lights, dueMs: nowMs + HOLD_MS };
  return { ...withLights(controller, change, nowMs), heldMs: heldMs + Math.max(HOLD_MS, stepMs) };
}

function atChoice(
  controller: Controller,
  traffic: Sensed,
  deadlines: readonly Deadline[],
  { nowMs, stepMs }: Moment,
): Controller {
  const { rules, plan, lights, green } = controller;
  const isInTime = (action: Action): boolean =>
    canMeet(rules.apply(controller, action, nowMs), deadlines, stepMs);
  if (deadlines.length > 0 && !rules.actions(plan).every(isInTime))
    return rules.apply(controller, mostUrgent(controller, deadlines), nowMs);
  const wanted = relievingGreen(plan, lights, traffic);
  return wanted === undefined
    ? controller
    : rules.apply(controller, rules.actionFor(wanted, green), nowMs);
}

/**
 * Makes the move that the rules force on a controller that is due, if they force one. Otherwise its
 * policy has a choice. The guards need `traffic` at a choice, and where `watchesJunction`.
 */
export function settle(
  controller: Controller,
  traffic: Sensed | undefined,
  moment: Moment,
): Controller {
  const { rules, plan } = controller;
  const { nowMs, stepMs } = moment;
  const sensed = plan.guards ? traffic : undefined;
  const deadlines = sensed ? deadlinesOf(controller, sensed.calledMs, nowMs) : [];
  if (rules.hasChoice(controller, nowMs))
    return sensed ? atChoice(controller, sensed, deadlines, moment) : controller;
  const next = rules.force(controller, nowMs);
  if (!sensed || !watchesJunction(controller) || !isBlocked(next.lights, sensed)) return next;
  const holding = held(controller, next.lights, moment);
  return canMeet(holding, deadlines, stepMs) ? holding : next;
}
