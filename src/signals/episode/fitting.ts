/** What a plan takes from the roads around its signal: its guards and its loops. */
import { range, sumBy, uniqBy } from 'es-toolkit';
import type { Loop, SignalPlan } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { type ApproachRoad, loopsOn, usualLoops } from '../../sumo/scenario/approach-roads.ts';
import type { LoopSite } from '../../sumo/scenario/equipment.ts';
import type { SignalLink } from '../../sumo/scenario/layout.ts';
import { crossingTimes } from '../control/crossings.ts';
import { isProtected } from '../control/lights.ts';
import { DEFAULT_MAX_RED } from '../control/red-limit.ts';
import { linkRightOfWay, YIELDING } from '../control/right-of-way.ts';

/** A road between two signals that is shorter than this many metres fills with a few vehicles. */
const CRAMPED_ROAD = 30;

export interface RoadLink extends SignalLink {
  /** A crossing has none. */
  readonly road: ApproachRoad | undefined;
}

/** Without `own` loops, every lane gets the usual ones. Each loop names the first link of its lane. */
export function loopsFor(links: readonly RoadLink[], ownLoops?: readonly LoopSite[]): Loop[] {
  return uniqBy(links, ({ from }) => from).flatMap(({ index, from, road }) => {
    const loops = road ? (ownLoops ? loopsOn(road, ownLoops) : usualLoops(road)) : [];
    return loops.map((loop) => ({ ...loop, stop_lane: from, link: index }));
  });
}

function crampedTurns({ greens }: SignalPlan, links: readonly RoadLink[]): number[] {
  const isSometimesProtected = (link: number): boolean =>
    greens.some(({ state }) => linkRightOfWay(state, link) === YIELDING) &&
    greens.some(({ state }) => isProtected(state, link));
  const cramped = links.filter(
    ({ index, road }) =>
      road?.isFromSignal && road.length < CRAMPED_ROAD && isSometimesProtected(index),
  );
  return [...new Set(cramped.map(({ index }) => index))];
}

/** `phases` are those that the signal's program repeats. */
export function fitted<Plan extends SignalPlan>(
  plan: Plan,
  links: readonly RoadLink[],
  phases: readonly { readonly duration: number }[],
): Plan {
  const cycle = sumBy(phases, ({ duration }) => duration);
  return {
    ...plan,
    yellow_before: 'yield',
    guards: {
      max_red: Math.max(DEFAULT_MAX_RED, cycle),
      crossings: crossingTimes(plan.greens, links),
    },
    cramped: crampedTurns(plan, links),
    storage: range(at(plan.greens, 0).state.length).map((place) =>
      Math.round(links.find(({ index }) => index === place)?.road?.length ?? 0),
    ),
    loops: loopsFor(links),
  };
}
