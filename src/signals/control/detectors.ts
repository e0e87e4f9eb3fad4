/** The traffic as a controller can estimate it from induction loops alone. */
import { range, uniqBy } from 'es-toolkit';
import { type Loop, LOOP_MEMORY_MS, type LoopObservation } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { GOLDEN, seededRandom } from '../../base/random.ts';
import { hasGreen } from './lights.ts';
import type { DetectedLane, LoopReport, Observation, Vehicle } from './observation.ts';

/** A loop within this many metres of the stop line is under the first vehicle that waits. */
const STOP_LINE_ZONE = 8;

/** A plain car in town, in metres and seconds. */
const APPROACH_SPEED = 11;
const DISCHARGE_SPEED = 4;
const DISCHARGE_HEADWAY = 2;
const QUEUE_SPACING = 7;

/** A loop that is covered for longer than this many seconds has a vehicle standing on it. */
const STANDING = 3;

const siteOf = ({ lane, position }: Loop): string => `${lane} ${position}`;

/** The loops that report for a lane at the stop line. One that feeds several lanes shares its counts out. */
function readingsFor({ plan, loops }: Observation, stopLane: string): LoopReport[] {
  const all = plan.loops ?? [];
  return all.flatMap((loop, place) => {
    if (loop.stop_lane !== stopLane) return [];
    const sharing = all.filter(
      ({ lane, position }) => lane === loop.lane && position === loop.position,
    );
    const counted = loops.counted[place] ?? [];
    const presence = loops.presence[place] ?? 0;
    if (counted.length === 0 && presence === 0) return [];
    const loopShare = counted.filter((_, nth) => nth % sharing.length === sharing.indexOf(loop));
    return [{ distance: loop.distance, presence, busy: at(loops.busy, place), counted: loopShare }];
  });
}

/** For each vehicle that has passed the upstream loop, the seconds since it was due at the stop line. */
function arrivalsOf({ distance, counted }: LoopReport): number[] {
  return counted.map((ago) => ago - distance / APPROACH_SPEED);
}

/** The vehicles in the queue: those that came since it was last seen empty, less those that left. */
function queueLength({ atLine, upstream, secondsRed, secondsGreen }: DetectedLane): number {
  const arrivedWithin = (seconds: number): number =>
    upstream ? arrivalsOf(upstream).filter((ago) => ago >= 0 && ago <= seconds).length : 0;
  if (!atLine) {
    // Only the lights tell when the queue left.
    if (secondsRed > 0) return arrivedWithin(secondsRed);
    return Math.max(0, arrivedWithin(secondsGreen + 30) - secondsGreen / DISCHARGE_HEADWAY);
  }
  const { presence, busy, counted } = atLine;
  if (busy === 0) return 0;
  const isCovered = Number(presence > 0);
  if (!upstream) {
    const arrivalRate = counted.length / (LOOP_MEMORY_MS / 1000);
    return presence > STANDING ? 1 + presence * arrivalRate : 2;
  }
  const left = counted.filter((ago) => ago <= busy).length - isCovered;
  // Vehicles also come from other lanes and side roads, so a steady flow may be all that shows a queue.
  const isFlowing = busy > STANDING && (counted.at(-1) ?? Infinity) <= DISCHARGE_HEADWAY;
  const least = presence > STANDING || isFlowing ? 1 : 0;
  return Math.max(least, arrivedWithin(busy + STANDING) - left);
}

/** The vehicles that a lane's loops suggest. They have its first link, and no class. */
export function vehiclesIn(lane: DetectedLane): Vehicle[] {
  const { atLine, upstream, secondsRed } = lane;
  // A queue that covers the upstream loop has been growing beyond it.
  const overflow =
    upstream && upstream.presence > STANDING
      ? upstream.distance / QUEUE_SPACING + Math.min(upstream.presence / 5, 10)
      : 0;
  const length = Math.round(Math.max(queueLength(lane), overflow));
  const waited = atLine ? atLine.presence : secondsRed;
  const isStanding = secondsRed > 0 || waited > STANDING;
  const queued = range(length).map((place) => ({
    distance: 1 + place * QUEUE_SPACING,
    speed: isStanding ? 0 : DISCHARGE_SPEED,
    waitedMs: (1000 * waited * (length - place)) / length,
  }));
  const coming = (upstream ? arrivalsOf(upstream) : [])
    .filter((ago) => ago < 0)
    .map((ago) => ({
      distance: Math.max(-ago * APPROACH_SPEED, length * QUEUE_SPACING + 1),
      speed: APPROACH_SPEED,
      waitedMs: 0,
    }));
  const unknown = { link: lane.link, lane: String(lane.number), class: '', riders: 0 };
  return [...queued, ...coming].map((vehicle) => ({
    ...vehicle,
    ...unknown,
    halted: vehicle.speed === 0,
  }));
}

/** The lanes that have loops. */
export function detectedLanes(observation: Observation): DetectedLane[] {
  const { plan, phase, elapsed, links } = observation;
  const { state } = at(plan.greens, phase);
  return uniqBy(plan.loops ?? [], (loop) => loop.stop_lane).map(({ link, stop_lane: stopLane }) => {
    const readings = readingsFor(observation, stopLane).sort((a, b) => a.distance - b.distance);
    const sameLane = range(links.lane.length).filter((l) => links.lane[l] === links.lane[link]);
    const mayGo = sameLane.some((laneLink) => hasGreen(state, laneLink));
    return {
      link,
      number: at(links.lane, link),
      atLine: readings.find(({ distance }) => distance <= STOP_LINE_ZONE),
      upstream: readings.findLast(({ distance }) => distance > STOP_LINE_ZONE),
      secondsRed: mayGo ? 0 : Math.min(...sameLane.map((l) => at(links.seconds_since_green, l))),
      secondsGreen: mayGo ? elapsed : 0,
    };
  });
}

/** Shares, from 0 to 1. */
export interface LoopFaults {
  /** Of the loops, which report nothing for a whole run. */
  readonly deadLoops: number;
  /** Of the vehicles, which a working loop fails to count. */
  readonly missedCounts: number;
}

/** What a model learns with, so that it copes in the field. Most junctions have no dead loop. */
export function withTrainingFaults(observation: Observation, rowId: string): Observation {
  const isNeglected = seededRandom('neglected', rowId)() < 1 / 3;
  const faults = isNeglected
    ? { deadLoops: 0.15, missedCounts: 0.1 }
    : { deadLoops: 0, missedCounts: 0.02 };
  return withFaults(observation, faults, rowId);
}

/** With the same `seed`, the same loops are dead and the same vehicles are missed at every decision. */
export function withFaults(
  observation: Observation,
  { deadLoops, missedCounts }: LoopFaults,
  seed: number | string,
): Observation {
  const { plan, time, loops } = observation;
  const faulty: LoopObservation = { presence: [], busy: [], counted: [] };
  for (const [place, counted] of loops.counted.entries()) {
    const random = seededRandom('loop', seed, siteOf(at(plan.loops ?? [], place)));
    const isDead = random() < deadLoops;
    const offset = random();
    const isSeen = (ago: number): boolean =>
      (offset + Math.round(10 * (time - ago)) * GOLDEN) % 1 >= missedCounts;
    faulty.presence.push(isDead ? 0 : at(loops.presence, place));
    faulty.busy.push(isDead ? 0 : at(loops.busy, place));
    faulty.counted.push(isDead ? [] : counted.filter(isSeen));
  }
  return { ...observation, loops: faulty };
}
