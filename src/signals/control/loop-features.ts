/** Features of what loops have measured, which the vehicles that are estimated from them leave out. */
import { range, sum } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import type { DetectedLane, Observation } from './observation.ts';
import { linkRightOfWay, STOPPED } from './right-of-way.ts';

/** The seconds over which vehicles are counted, at the stop line and upstream. */
export const WINDOWS = [2, 5, 15, 90];

/** Lanes that an action's green takes right of way from, leaves as it is, gives more, or keeps at red. */
const GROUPS = 4;
const PER_GROUP = 2 * WINDOWS.length + 6;
export const LOOP_FEATURE_COUNT = GROUPS * PER_GROUP;

function groupFeatures(lanes: readonly DetectedLane[]): number[] {
  const counts = (loop: 'atLine' | 'upstream'): number[] => {
    const all = lanes.flatMap((lane) => lane[loop]?.counted ?? []);
    return WINDOWS.map(
      (seconds) => all.filter((ago) => ago <= seconds).length / Math.max(1, seconds / 10),
    );
  };
  const longest = (seconds: (lane: DetectedLane) => number | undefined): number =>
    Math.max(0, ...lanes.map((lane) => (seconds(lane) ?? 0) / 10));
  return [
    ...counts('atLine'),
    ...counts('upstream'),
    lanes.length,
    lanes.filter(({ upstream }) => !upstream).length,
    sum(lanes.map(({ atLine }) => Math.min(1, (atLine?.presence ?? 0) / 4))),
    longest(({ atLine }) => atLine?.presence),
    longest(({ atLine }) => atLine?.busy),
    longest(({ upstream }) => upstream?.presence),
  ].map(Math.log1p);
}

/** Nothing, unless the observation is one that loops gave. */
export function loopFeatures({ plan, phase, detected }: Observation, green: number): number[] {
  if (!detected) return [];
  const groupOf = ({ link }: DetectedLane): number => {
    const now = linkRightOfWay(at(plan.greens, phase).state, link);
    const then = linkRightOfWay(at(plan.greens, green).state, link);
    if (then !== now) return then < now ? 0 : 2;
    return now === STOPPED ? 3 : 1;
  };
  return range(GROUPS).flatMap((group) =>
    groupFeatures(detected.filter((lane) => groupOf(lane) === group)),
  );
}
