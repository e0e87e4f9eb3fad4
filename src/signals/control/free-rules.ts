import {
  type Action,
  type Pace,
  PHASE_ACTIONS,
  type SignalPlan,
} from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { hasGreen, needsYellow, relit } from './lights.ts';
import { type Controller, inFirstGreen, type Rules, toMs, withLights } from './rules.ts';

/** That of the RESCO benchmark. */
export const DEFAULT_PACE: Pace = { interval: 10, yellow: 3 };

/** In seconds. A green that a long clearance has left less than this goes on for another interval. */
const SHORTEST_GREEN = 4;

export function paceOf({ pace }: SignalPlan): Pace {
  return pace ?? DEFAULT_PACE;
}

export function phaseAction(green: number): Action {
  return at(PHASE_ACTIONS, green);
}

export function phaseOf(action: Action): number {
  return Number(action.slice('phase-'.length));
}

/** The action for the green with the highest value. A tie keeps the one that is showing. */
export function bestGreen(values: readonly number[], current: number): Action {
  const most = Math.max(...values);
  return phaseAction(values[current] === most ? current : values.indexOf(most));
}

/** The longest of a time over the crossings that have green in one state and not in another. */
function crossingSeconds(
  { guards }: SignalPlan,
  time: 'walk' | 'clearance',
  greenIn: string,
  notIn = '',
): number {
  const endingCrossings = guards?.crossings.filter(
    ({ link }) => hasGreen(greenIn, link) && !hasGreen(notIn, link),
  );
  return Math.max(0, ...(endingCrossings ?? []).map((crossing) => crossing[time]));
}

/** Decisions keep to one beat, so that all signals make theirs together. */
function firstBeatAfter(plan: SignalPlan, beatMs: number, earliestMs: number): number {
  const intervalMs = toMs(paceOf(plan).interval);
  return beatMs + intervalMs * Math.max(1, Math.ceil((earliestMs - beatMs) / intervalMs));
}

function showGreen(controller: Controller, nowMs: number): Controller {
  const { plan, green, decidedMs } = controller;
  const { interval, yellow } = paceOf(plan);
  const lights = at(plan.greens, green).state;
  const shortest = plan.guards ? Math.min(SHORTEST_GREEN, (interval - yellow) / 2) : 0;
  const seconds = Math.max(shortest, crossingSeconds(plan, 'walk', lights, controller.lights));
  const dueMs = firstBeatAfter(plan, decidedMs, nowMs + toMs(seconds));
  return withLights(controller, { green, clearing: undefined, lights, dueMs }, nowMs);
}

/** The steps of a change. Crossings that need longer to empty than a yellow lasts are closed first. */
const CLOSING_CROSSINGS = 0;
const YELLOW = 1;

function closedCrossings({ plan, green, lights }: Controller): string {
  const { state } = at(plan.greens, green);
  const isCrossing = (link: number): boolean =>
    plan.guards?.crossings.some((crossing) => crossing.link === link && crossing.clearance > 0) ===
    true;
  return relit(lights, (link) => isCrossing(link) && !hasGreen(state, link) && 'r');
}

/** Yellow for each link that loses its right of way. The others stay as they are. */
function showYellow(controller: Controller, nowMs: number): Controller {
  const { plan, green } = controller;
  const { state } = at(plan.greens, green);
  const before = closedCrossings(controller);
  const rule = plan.yellow_before ?? 'red';
  const lights = relit(before, (link) => needsYellow(before, state, link, rule) && 'y');
  const isClear = lights === controller.lights && controller.clearing === undefined;
  if (isClear) return showGreen(controller, nowMs);
  const dueMs = nowMs + toMs(paceOf(plan).yellow);
  return withLights(controller, { green, clearing: YELLOW, lights, dueMs }, nowMs);
}

/** Any green, at a fixed interval. During a change, `green` is the green that will follow it. */
export const freeRules: Rules = {
  name: 'free',
  actions: (plan) => PHASE_ACTIONS.slice(0, plan.greens.length),
  actionFor: phaseAction,
  start(plan, nowMs) {
    const walk = crossingSeconds(plan, 'walk', at(plan.greens, 0).state);
    return inFirstGreen(freeRules, plan, nowMs, firstBeatAfter(plan, nowMs, nowMs + toMs(walk)));
  },
  hasChoice: ({ clearing, dueMs }, timeMs) => clearing === undefined && dueMs <= timeMs,
  force: (controller, nowMs) =>
    (controller.clearing === CLOSING_CROSSINGS ? showYellow : showGreen)(controller, nowMs),
  apply(controller, action, nowMs) {
    const { plan } = controller;
    const green = phaseOf(action);
    const { interval, yellow } = paceOf(plan);
    if (green === controller.green) return { ...controller, dueMs: nowMs + toMs(interval) };
    const changing = { ...controller, green, decidedMs: nowMs };
    const { state } = at(plan.greens, green);
    const lead = crossingSeconds(plan, 'clearance', controller.lights, state) - yellow;
    if (lead <= 0) return showYellow(changing, nowMs);
    const lights = closedCrossings(changing);
    const dueMs = nowMs + toMs(lead);
    return withLights(changing, { green, clearing: CLOSING_CROSSINGS, lights, dueMs }, nowMs);
  },
  longestRound(plan) {
    const { interval } = paceOf(plan);
    const turns = plan.greens.map(({ state }) => {
      const walk = crossingSeconds(plan, 'walk', state);
      const clearance = crossingSeconds(plan, 'clearance', state);
      return interval * (1 + Math.ceil((walk + clearance) / interval));
    });
    return turns.reduce((total, seconds) => total + seconds);
  },
};
