import { clamp, countBy } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import type { Observation } from './observation.ts';
import { fillingTurns } from './cramped-turns.ts';
import { EXTENSION_SECONDS } from './cycle-rules.ts';
import { hasGreen, isProtected } from './lights.ts';
import { linkRightOfWay, YIELDING } from './right-of-way.ts';

/** Past this many seconds of green, or this share of its exit covered, waiting will not free a vehicle. */
export const MAX_HOLD_SECONDS = 90;
export const FULL_EXIT = 0.5;

/**
 * Whether going to `green` would leave a vehicle that has right of way halted within the junction.
 * The short yellow of `free` rules then lets cross traffic drive in around it, and they may lock each
 * other for good. That is too rare, and costs too little within a horizon, for a model to learn.
 */
export function wouldStrand({ plan, phase, elapsed, links }: Observation, green: number): boolean {
  if (elapsed >= MAX_HOLD_SECONDS) return false;
  const now = at(plan.greens, phase).state;
  const then = at(plan.greens, green).state;
  return links.inside_halted.some(
    (halted, link) =>
      halted > 0 &&
      isProtected(now, link) &&
      !hasGreen(then, link) &&
      at(links.downstream_occupancy, link) < FULL_EXIT,
  );
}

/** In log-odds. It is no ban, since oncoming traffic would then starve. */
export const LOCK_RISK = 3;

/** A wait at red counts from this many seconds on, and adds 1 to the log-odds for each further span. */
export const FAIR_WAIT = 30;
export const WAIT_SPAN = 20;

/**
 * By how much the longest wait at red that `green` would end is above a fair one. The limit on
 * red is a last resort, and within any horizon a lone vehicle is cheaper to ignore than to serve.
 */
export function overdueSeconds({ plan, links, vehicles }: Observation, green: number): number {
  const { state } = at(plan.greens, green);
  const longest = vehicles.link.reduce(
    (most, link, vehicle) =>
      hasGreen(state, link)
        ? Math.max(
            most,
            Math.min(at(vehicles.waited, vehicle), at(links.seconds_since_green, link)),
          )
        : most,
    FAIR_WAIT,
  );
  return longest - FAIR_WAIT;
}

/** Under a protocol without guards, a network has to keep cramped turns from yielding by itself. */
function unguardedTurns({ plan, links, vehicles, upstream }: Observation): number[] {
  if (plan.guards || !plan.cramped?.length) return [];
  return fillingTurns(plan, {
    vehicles: vehicles.link.map((link, vehicle) => ({
      link,
      distance: at(vehicles.distance, vehicle),
      halted: vehicles.speed[vehicle] === 0,
    })),
    upstream: upstream.link.map((link, vehicle) => ({
      link,
      distance: at(upstream.distance, vehicle),
    })),
    inside: links.inside,
    insideHalted: links.inside_halted,
  });
}

/** Standing queues of this many vehicles at red show no saturation yet, and full saturation. */
export const SATURATED_QUEUE = { from: 8, full: 20 };

/** In saturation, each such span of seconds beyond its planned length takes 1 from a green's log-odds. */
export const OVERRUN_SPAN = 10;

/**
 * A long queue at red may go on far beyond sight, and what a saturated junction fails to serve stays
 * behind long after any horizon. The program's splits know that demand, so they are the starting point.
 */
function overrunPenalty({ plan, phase, elapsed, links, vehicles }: Observation): number {
  // The episodes of 0.1.0 have no `storage`, and ran without this.
  if (!plan.storage) return 0;
  const { state, duration } = at(plan.greens, phase);
  const overrun = elapsed + EXTENSION_SECONDS / 2 - duration;
  if (overrun <= 0) return 0;
  const standing = vehicles.link.filter(
    (link, vehicle) => !hasGreen(state, link) && at(vehicles.speed, vehicle) < 1,
  );
  const byLane = countBy(standing, (link) => at(links.lane, link));
  const { from, full } = SATURATED_QUEUE;
  const saturation = clamp((Math.max(0, ...Object.values(byLane)) - from) / (full - from), 0, 1);
  return (saturation * overrun) / OVERRUN_SPAN;
}

/** A network's scores for the actions, with the safeguards that its rules need. */
export function safeguarded(observation: Observation, scores: readonly number[]): number[] {
  if (observation.rules.name === 'cycle')
    return [at(scores, 0) - overrunPenalty(observation), at(scores, 1)];
  const filling = unguardedTurns(observation);
  return scores.map((score, green) => {
    if (wouldStrand(observation, green)) return -Infinity;
    const { state } = at(observation.plan.greens, green);
    const isRisky = filling.some((link) => linkRightOfWay(state, link) === YIELDING);
    return score + overdueSeconds(observation, green) / WAIT_SPAN - (isRisky ? LOCK_RISK : 0);
  });
}
