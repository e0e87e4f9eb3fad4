import { at } from '../../base/collections.ts';
import type { Observation } from './observation.ts';
import { hasGreen, isProtected } from './lights.ts';

/** A plain car in town, in metres and seconds. These only have to rank actions. */
export const ACCELERATION = 2;
export const CRUISING_SPEED = 13.9;
export const HEADWAY = 1.8;

/** A vehicle's right of way. It never has more than one that it has to follow. */
export const STOPPED = 0;
export const YIELDING = 1;
export const PROTECTED = 2;

/** Seconds to the stop line on an empty road. */
export function freeFlowTime(distance: number, speed: number): number {
  const top = Math.max(speed, CRUISING_SPEED);
  const reached = Math.min(top, Math.sqrt(speed ** 2 + 2 * ACCELERATION * Math.max(0, distance)));
  const left = distance - (reached ** 2 - speed ** 2) / (2 * ACCELERATION);
  return (reached - speed) / ACCELERATION + Math.max(0, left) / top;
}

/**
 * Works out a value for each vehicle, from the nearest. `valueOf` is given the values of those that
 * the vehicle follows, in the lane that it is in and in the one that its link starts from.
 */
function alongLanes(
  { vehicles, links }: Observation,
  ofNobody: number,
  valueOf: (vehicle: number, inLane: number, atLink: number) => number,
): number[] {
  const latest: number[] = [];
  return vehicles.link.map((link, vehicle) => {
    const lane = at(vehicles.lane, vehicle);
    const entry = at(links.lane, link);
    const value = valueOf(vehicle, latest[lane] ?? ofNobody, latest[entry] ?? ofNobody);
    return (latest[lane] = latest[entry] = value);
  });
}

/** By vehicle, the seconds in which it would pass if every link had green from now on. */
export function passingTimes(observation: Observation): number[] {
  const { distance, speed } = observation.vehicles;
  return alongLanes(observation, -Infinity, (vehicle, inLane, atLink) =>
    Math.max(
      freeFlowTime(at(distance, vehicle), at(speed, vehicle)),
      Math.max(inLane, atLink) + HEADWAY,
    ),
  );
}

export function linkRightOfWay(lights: string, link: number): number {
  if (isProtected(lights, link)) return PROTECTED;
  return hasGreen(lights, link) ? YIELDING : STOPPED;
}

/** By green and vehicle. */
export function rightOfWayByGreen(observation: Observation): number[][] {
  return observation.plan.greens.map(({ state }) =>
    alongLanes(observation, PROTECTED, (vehicle, inLane, atLink) =>
      Math.min(linkRightOfWay(state, at(observation.vehicles.link, vehicle)), inLane, atLink),
    ),
  );
}

export type SwitchEffect = 'staying' | 'helped' | 'slowed' | 'later' | 'next' | 'ending';

function effectOf(now: number, next: number): SwitchEffect {
  if (now === STOPPED) return next === STOPPED ? 'later' : 'next';
  if (next === STOPPED) return 'ending';
  if (next === now) return 'staying';
  return next > now ? 'helped' : 'slowed';
}

/** By vehicle, what going on to the next green of the cycle does to it. */
export function effectsOfSwitch(observation: Observation): SwitchEffect[] {
  const { phase } = observation;
  const rightsOfWay = rightOfWayByGreen(observation);
  const next = at(rightsOfWay, (phase + 1) % rightsOfWay.length);
  return at(rightsOfWay, phase).map((now, vehicle) => effectOf(now, at(next, vehicle)));
}

/** For each limit in seconds, how many of some vehicles have a passing time within it. */
export function countsWithin(
  times: readonly number[],
  limits: readonly number[],
  belongs: (vehicle: number) => boolean,
): number[] {
  const memberTimes = times.filter((_, vehicle) => belongs(vehicle));
  return limits.map((limit) => memberTimes.filter((time) => time <= limit).length);
}
