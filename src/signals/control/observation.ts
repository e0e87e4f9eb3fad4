import type {
  LinkObservation,
  SignalPlan,
  UpstreamObservation,
  VehicleObservation,
} from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { hasGreen } from './plan.ts';
import type { Controller, Rules } from './rules.ts';

/** Where the near and the middle band end, in metres from the stop line. */
const NEAR_METRES = 40;
const MID_METRES = 100;

/** The present state of one signal and its approaches. */
export interface Observation {
  readonly rules: Rules;
  readonly plan: SignalPlan;
  readonly phase: number;
  /** Seconds since this green began. */
  readonly elapsed: number;
  readonly links: LinkObservation;
  readonly vehicles: VehicleObservation;
  readonly upstream: UpstreamObservation;
}

interface Motion {
  readonly link: number;
  readonly distance: number;
  readonly speed: number;
}

interface Vehicle extends Motion {
  readonly lane: string;
  readonly halted: boolean;
  readonly waitedMs: number;
  readonly onward?: { readonly vehicles: number; readonly isGreen: boolean };
}

export interface Traffic {
  readonly vehicles: readonly Vehicle[];
  readonly upstream: readonly (Motion & { readonly isHeld: boolean })[];
  /** These are by link. */
  readonly inside: readonly number[];
  readonly insideHalted: readonly number[];
  readonly exitOccupancy: readonly number[];
  readonly entryLanes: readonly string[];
}

function fromNearest<Item extends Motion>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => a.distance - b.distance);
}

/** Numbers lanes in the order in which it is asked about them. */
function laneNumbering(): (lane: string) => number {
  const numbers = new Map<string, number>();
  return (lane) => numbers.get(lane) ?? numbers.set(lane, numbers.size).size - 1;
}

/** The counts that a vehicle is one of. */
function bandOf(links: LinkObservation, { distance, halted }: Vehicle): number[] {
  if (distance <= NEAR_METRES) return halted ? links.halted_near : links.moving_near;
  if (distance <= MID_METRES) return halted ? links.halted_mid : links.moving_mid;
  return halted ? links.halted_far : links.moving_far;
}

function add(totals: number[], link: number, amount: number): void {
  totals[link] = at(totals, link) + amount;
}

/** Adds vehicles, from the nearest, to the counts of their links. */
function countVehicles(links: LinkObservation, vehicles: readonly Vehicle[], lights: string): void {
  const counts = links.lane.map(() => 0);
  const firstRedInLane = new Map<string, number>();
  for (const vehicle of vehicles) {
    const { link, lane, distance, onward } = vehicle;
    add(counts, link, 1);
    add(bandOf(links, vehicle), link, 1);
    const firstRed = firstRedInLane.get(lane);
    if (!hasGreen(lights, link)) firstRedInLane.set(lane, firstRed ?? distance);
    else if (firstRed !== undefined && distance > firstRed) add(links.blocked, link, 1);
    if (onward === undefined) continue;
    add(links.downstream_vehicles, link, onward.vehicles);
    add(links.downstream_red, link, Number(!onward.isGreen));
  }
  // These two are means, in hundredths.
  for (const totals of [links.downstream_vehicles, links.downstream_red])
    totals.forEach((total, link) => {
      if (total > 0) totals[link] = Math.round((100 * total) / at(counts, link)) / 100;
    });
}

export function observe(controller: Controller, traffic: Traffic, nowMs: number): Observation {
  const { rules, plan, green, lights, lastGreenMs } = controller;
  const zeros = lastGreenMs.map(() => 0);
  const byLink = (values: readonly number[]): number[] => zeros.map((_, link) => values[link] ?? 0);
  const numberOf = laneNumbering();
  const links: LinkObservation = {
    halted_near: zeros.slice(),
    halted_mid: zeros.slice(),
    halted_far: zeros.slice(),
    moving_near: zeros.slice(),
    moving_mid: zeros.slice(),
    moving_far: zeros.slice(),
    blocked: zeros.slice(),
    downstream_occupancy: byLink(traffic.exitOccupancy),
    seconds_since_green: lastGreenMs.map((lastMs, link) =>
      hasGreen(lights, link) ? 0 : (nowMs - lastMs) / 1000,
    ),
    lane: zeros.map((_, link) => numberOf(traffic.entryLanes[link] ?? '')),
    downstream_vehicles: zeros.slice(),
    downstream_red: zeros.slice(),
    inside: byLink(traffic.inside),
    inside_halted: byLink(traffic.insideHalted),
  };
  const vehicles = fromNearest(traffic.vehicles);
  countVehicles(links, vehicles, lights);
  const upstream = fromNearest(traffic.upstream);
  return {
    rules,
    plan,
    phase: green,
    elapsed: (nowMs - controller.sinceMs) / 1000,
    links,
    vehicles: {
      link: vehicles.map(({ link }) => link),
      distance: vehicles.map(({ distance }) => distance),
      speed: vehicles.map(({ speed }) => speed),
      lane: vehicles.map(({ lane }) => numberOf(lane)),
      waited: vehicles.map(({ waitedMs }) => waitedMs / 1000),
    },
    upstream: {
      link: upstream.map(({ link }) => link),
      distance: upstream.map(({ distance }) => distance),
      speed: upstream.map(({ speed }) => speed),
      held: upstream.map(({ isHeld }) => isHeld),
    },
  };
}

/** A link's vehicles: halted near, mid and far, then moving near, mid and far. */
export function countsOf(links: LinkObservation, link: number): number[] {
  const { halted_near, halted_mid, halted_far, moving_near, moving_mid, moving_far } = links;
  return [halted_near, halted_mid, halted_far, moving_near, moving_mid, moving_far].map((counts) =>
    at(counts, link),
  );
}
