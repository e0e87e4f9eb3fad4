/** How a signal that a policy has driven goes back to its own program. */
import { range, sumBy } from 'es-toolkit';
import type { Green, SignalPlan } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { hasGreen, relit } from './lights.ts';
import type { Deadline } from './red-limit.ts';
import { type Controller, toMs } from './rules.ts';

/** In seconds, for a program whose own clearances are shorter. */
const SHORTEST_YELLOW = 3;
const SHORTEST_ALL_RED = 2;

/** What is left of the green that is showing: of its programmed time, or of what the rules have promised. */
export function greenLeftMs({ plan, green, sinceMs, dueMs }: Controller, nowMs: number): number {
  const programmedEndMs = sinceMs + toMs(at(plan.greens, green).duration);
  return Math.max(nowMs, dueMs, programmedEndMs) - nowMs;
}

/** By link, when the program would next show it green, if it took over now. */
function nextGreenMs(controller: Controller, nowMs: number): (number | undefined)[] {
  const { plan, green, lights } = controller;
  const cycle = [...plan.greens.slice(green), ...plan.greens.slice(0, green)];
  const later = cycle.flatMap((green) => [green, ...green.clearance]).slice(1);
  const firstMs = nowMs + greenLeftMs(controller, nowMs);
  return range(lights.length).map((link) => {
    const turn = later.findIndex(({ state }) => hasGreen(state, link));
    if (turn < 0) return undefined;
    return firstMs + sumBy(later.slice(0, turn), ({ duration }) => toMs(duration));
  });
}

/**
 * The limits on red that the program would break if it took over in the green that is showing. It
 * knows nothing of the waits that the policy has run up. `calledMs` has those by link.
 */
export function missedByProgram(
  controller: Controller,
  calledMs: readonly number[],
  nowMs: number,
): Deadline[] {
  const { plan, lights, lastGreenMs } = controller;
  if (!plan.guards) return [];
  const limitMs = toMs(plan.guards.max_red);
  return nextGreenMs(controller, nowMs).flatMap((servedMs, link) => {
    const waitedMs = calledMs[link] ?? 0;
    if (servedMs === undefined || waitedMs === 0 || hasGreen(lights, link)) return [];
    const ms = Math.max(nowMs - waitedMs, at(lastGreenMs, link)) + limitMs;
    return servedMs > ms ? [{ link, ms }] : [];
  });
}

/**
 * Yellow and then red for all, after which any lights are safe. It is for a program that cannot be
 * told where to go on from. Each lasts as long as the longest of its kind in the plan.
 */
export function stoppingAll({ greens, guards }: SignalPlan, lights: string): Green['clearance'] {
  const longest = (counts: (state: string) => boolean): number =>
    Math.max(
      ...greens.map(({ clearance }) =>
        sumBy(clearance, ({ state, duration }) => (counts(state) ? duration : 0)),
      ),
    );
  const hasYellow = (state: string): boolean => /y/i.test(state);
  const toEmpty = guards?.crossings.map(({ clearance }) => clearance) ?? [];
  return [
    {
      state: relit(lights, (link) => hasGreen(lights, link) && 'y'),
      duration: Math.max(SHORTEST_YELLOW, longest(hasYellow)),
    },
    {
      state: 'r'.repeat(lights.length),
      duration: Math.max(
        SHORTEST_ALL_RED,
        longest((state) => !hasYellow(state)),
        ...toEmpty,
      ),
    },
  ];
}
