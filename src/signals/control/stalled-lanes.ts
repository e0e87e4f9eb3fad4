/**
 * A queue that stands at a green light is held up from beyond the junction, and more green does
 * nothing for it. The lane that a link leads to may be short, so its occupancy often misses that.
 */
import { range } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { isProtected } from './lights.ts';
import { type Observation, withOnly } from './observation.ts';
import { linkRightOfWay, YIELDING } from './right-of-way.ts';

/** After so many seconds of green, the head of a queue that is free to go has moved off. */
export const START_UP_SECONDS = 8;

/** A vehicle within so many metres of the stop line, and under so many metres a second, stands at it. */
export const AT_LINE = { metres: 20, speed: 2 };

/** The numbers of the lanes whose first vehicle has right of way, and stands. */
function stalledLanes({ plan, phase, links, vehicles }: Observation): Set<number> {
  const { state } = at(plan.greens, phase);
  // A turn that waits for a gap holds its lane up too, and another green can help that.
  const behindTurns = range(links.lane.length)
    .filter((link) => links.inside_halted[link] && linkRightOfWay(state, link) === YIELDING)
    .map((link) => at(links.lane, link));
  const passed = new Set(behindTurns);
  const stalled = new Set<number>();
  vehicles.link.forEach((link, vehicle) => {
    const lane = at(links.lane, link);
    if (passed.has(lane)) return;
    passed.add(lane);
    const stands =
      at(vehicles.distance, vehicle) < AT_LINE.metres &&
      at(vehicles.speed, vehicle) < AT_LINE.speed;
    if (stands && isProtected(state, link)) stalled.add(lane);
  });
  return stalled;
}

/**
 * An observation that lists only the vehicles which a signal can help. A green gets its planned length
 * first: a queue that waits for the next signal soon moves, and would starve if its green were cut.
 */
export function withoutStalled(observation: Observation): Observation {
  const { plan, phase, elapsed, links, vehicles } = observation;
  const { duration } = at(plan.greens, phase);
  // The episodes of 0.1.0 have no `storage`, and their models saw every vehicle.
  if (!plan.storage || elapsed < Math.max(duration, START_UP_SECONDS)) return observation;
  const stalled = stalledLanes(observation);
  if (stalled.size === 0) return observation;
  const canGo = (vehicle: number): boolean =>
    !stalled.has(at(links.lane, at(vehicles.link, vehicle)));
  return { ...observation, vehicles: withOnly(vehicles, canGo) };
}
