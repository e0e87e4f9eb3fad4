/** Finds gridlock in the vehicles that have not moved for long, and says where it is and why. */
import { group } from 'd3-array';
import { minBy, sumBy } from 'es-toolkit';
import { type Lock, LOCK_CAUSES } from '../../../schemas/evaluations.ts';
import { at } from '../../base/collections.ts';
import type { StandingVehicle } from '../../sumo/simulator/simulator.ts';
import type { ControlledSignal } from './world.ts';

/** A vehicle that has not moved for this many seconds is locked. Plain SUMO would teleport it then. */
export const LOCK_SECONDS = 300;

/** The first vehicle at a stop line is within this many metres of it. */
const AT_STOP_LINE = 10;

/** The vehicles that were locked at a time, in seconds. */
export interface Standstill {
  readonly time: number;
  readonly vehicles: readonly StandingVehicle[];
}

/** Whether a link of a signal had green at any time in a span. */
export type HadGreen = (signal: string, link: number, from: number, until: number) => boolean;

/** Those that others wait for in the end: one that waits for no locked vehicle, or a ring of them. */
interface Head {
  readonly vehicles: readonly StandingVehicle[];
  queued: number;
}

function headsOf(vehicles: readonly StandingVehicle[]): Head[] {
  const byId = new Map(vehicles.map((vehicle) => [vehicle.id, vehicle]));
  const headOf = new Map<StandingVehicle, Head>();
  for (const start of vehicles) {
    const chain: StandingVehicle[] = [];
    let next: StandingVehicle | undefined = start;
    for (
      ;
      next && !headOf.has(next) && !chain.includes(next);
      next = byId.get(next.leader?.id ?? '')
    )
      chain.push(next);
    const known = next && headOf.get(next);
    const head = known ?? { vehicles: chain.slice(next ? chain.indexOf(next) : -1), queued: 0 };
    head.queued += chain.length;
    for (const vehicle of chain) headOf.set(vehicle, head);
  }
  return [...new Set(headOf.values())];
}

const isInJunction = ({ lane }: StandingVehicle): boolean => lane.startsWith(':');

/** Nothing, for a queue behind a planned stop or a red light. The audit tells of those lights. */
function causeOf(
  { vehicles: headVehicles }: Head,
  time: number,
  hadGreen: HadGreen,
): Lock['cause'] | undefined {
  const { leader, next, wait, mustChangeLane } = at(headVehicles, 0);
  if (headVehicles.some(isInJunction) && headVehicles.length <= 2) return 'junction';
  if (headVehicles.length > 1) return 'ring';
  if (leader?.isAtStop) return undefined;
  const isAtSignal = next !== undefined && next.distance <= AT_STOP_LINE;
  if (isAtSignal && !hadGreen(next.signal, next.link, time - wait, time)) return undefined;
  if (mustChangeLane) return 'wrong-lane';
  return leader ? 'full-exit' : 'no-gap';
}

/** At most one for each signal, from the heads that are nearest to it. */
function locksAt(
  standstill: Standstill,
  signals: readonly ControlledSignal[],
  hadGreen: HadGreen,
): Lock[] {
  const found = headsOf(standstill.vehicles).flatMap((head): Lock[] => {
    const cause = causeOf(head, standstill.time, hadGreen);
    const { lane, wait, x, y } =
      minBy(head.vehicles, (vehicle) => -vehicle.wait) ?? at(head.vehicles, 0);
    const metresTo = ({ position }: ControlledSignal): number =>
      Math.hypot(position.x - x, position.y - y);
    const nearest = minBy(signals, metresTo);
    if (!cause || !nearest) return [];
    const place = { signal: nearest.plan.id, lane, distance: Math.round(metresTo(nearest)) };
    const time = standstill.time - wait;
    return [{ ...place, time, cause, seconds: wait, vehicles: head.queued }];
  });
  return [...group(found, ({ signal }) => signal).values()].map((atSignal) => {
    // Those that find no gap or no room often only wait for the others.
    const root = minBy(atSignal, ({ cause, time }) => LOCK_CAUSES.indexOf(cause) * 1e12 + time);
    const vehicles = sumBy(atSignal, (lock) => lock.vehicles);
    return { ...(root ?? at(atSignal, 0)), vehicles };
  });
}

/** The locks of a run, from its standstills in order. One that is there in the next as well goes on. */
export function findLocks(
  standstills: readonly Standstill[],
  signals: readonly ControlledSignal[],
  hadGreen: HadGreen,
): Lock[] {
  const locks: Lock[] = [];
  for (const standstill of standstills) {
    for (const lock of locksAt(standstill, signals, hadGreen)) {
      const earlier = locks.findLast(({ signal }) => signal === lock.signal);
      if (earlier && lock.time <= earlier.time + earlier.seconds) {
        earlier.seconds = standstill.time - earlier.time;
        earlier.vehicles = Math.max(earlier.vehicles, lock.vehicles);
      } else locks.push(lock);
    }
  }
  return locks;
}
