import type {
  LinkObservation,
  LoopObservation,
  SignalPlan,
  UpstreamObservation,
  VehicleObservation,
} from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { hasGreen } from './lights.ts';
import type { Controller, Rules } from './rules.ts';

/** Where the near and the middle band end, in metres from the stop line. */
const NEAR_METRES = 40;
const MID_METRES = 100;

/** One loop's reading, in seconds. */
export interface LoopReport {
  /** Metres to the stop line. */
  readonly distance: number;
  readonly presence: number;
  readonly busy: number;
  /** How long ago each vehicle was counted. */
  readonly counted: readonly number[];
}

/** A lane at the stop line, as its loops show it. */
export interface DetectedLane {
  /** The first of its links, and its number. */
  readonly link: number;
  readonly number: number;
  /** These are left out while they report nothing, as a dead one does. */
  readonly atLine: LoopReport | undefined;
  readonly upstream: LoopReport | undefined;
  /** 0 while any of its links has green. */
  readonly secondsRed: number;
  readonly secondsGreen: number;
}

/** The present state of one signal and its approaches. */
export interface Observation {
  readonly rules: Rules;
  readonly plan: SignalPlan;
  /** Simulated seconds. */
  readonly time: number;
  readonly phase: number;
  /** Seconds since this green began. */
  readonly elapsed: number;
  readonly links: LinkObservation;
  readonly vehicles: VehicleObservation;
  readonly upstream: UpstreamObservation;
  /** Its lists are empty where the run keeps no record of loops. */
  readonly loops: LoopObservation;
  /** Set where `vehicles` are estimates, to the readings that they come from. */
  readonly detected?: readonly DetectedLane[] | undefined;
}

interface Motion {
  readonly link: number;
  readonly distance: number;
  readonly speed: number;
}

export interface Vehicle extends Motion {
  readonly lane: string;
  readonly halted: boolean;
  readonly waitedMs: number;
  readonly class: string;
  readonly riders: number;
  readonly onward?: { readonly vehicles: number; readonly isGreen: boolean };
}

export interface Traffic {
  readonly vehicles: readonly Vehicle[];
  readonly upstream: readonly (Motion & { readonly isHeld: boolean })[];
  /** These are by link. */
  readonly inside: readonly number[];
  readonly insideHalted: readonly number[];
  readonly exitOccupancy: readonly number[];
  readonly pedestrians: readonly number[];
  /** For how long somebody has been waiting, in a vehicle or on foot. */
  readonly calledMs: readonly number[];
  readonly entryLanes: readonly string[];
  readonly loops: readonly { presenceMs: number; busyMs: number; countedMs: readonly number[] }[];
  /** Whether SUMO simulates the people who ride in buses. */
  readonly hasRiders: boolean;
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

type Counts = Pick<
  LinkObservation,
  | `${'halted' | 'moving'}_${'near' | 'mid' | 'far'}`
  | 'blocked'
  | 'downstream_vehicles'
  | 'downstream_red'
>;

function noVehicles(links: number): Counts {
  const zeros = (): number[] => new Array<number>(links).fill(0);
  return {
    halted_near: zeros(),
    halted_mid: zeros(),
    halted_far: zeros(),
    moving_near: zeros(),
    moving_mid: zeros(),
    moving_far: zeros(),
    blocked: zeros(),
    downstream_vehicles: zeros(),
    downstream_red: zeros(),
  };
}

function listed(
  vehicles: readonly Vehicle[],
  numberOf: (lane: string) => number,
  hasRiders: boolean,
): VehicleObservation {
  return {
    link: vehicles.map(({ link }) => link),
    distance: vehicles.map(({ distance }) => distance),
    speed: vehicles.map(({ speed }) => speed),
    lane: vehicles.map(({ lane }) => numberOf(lane)),
    waited: vehicles.map(({ waitedMs }) => waitedMs / 1000),
    class: vehicles.map((vehicle) => vehicle.class),
    riders: hasRiders ? vehicles.map(({ riders }) => riders) : null,
  };
}

export function observe(controller: Controller, traffic: Traffic, nowMs: number): Observation {
  const { rules, plan, green, lights, lastGreenMs } = controller;
  const zeros = lastGreenMs.map(() => 0);
  const byLink = (values: readonly number[]): number[] => zeros.map((_, link) => values[link] ?? 0);
  const numberOf = laneNumbering();
  const links: LinkObservation = {
    ...noVehicles(zeros.length),
    downstream_occupancy: byLink(traffic.exitOccupancy),
    seconds_since_green: lastGreenMs.map((lastMs, link) =>
      hasGreen(lights, link) ? 0 : (nowMs - lastMs) / 1000,
    ),
    lane: zeros.map((_, link) => numberOf(traffic.entryLanes[link] ?? '')),
    inside: byLink(traffic.inside),
    inside_halted: byLink(traffic.insideHalted),
    pedestrians: byLink(traffic.pedestrians),
    pedestrians_waited: zeros.map((_, link) =>
      traffic.pedestrians[link] ? at(traffic.calledMs, link) / 1000 : 0,
    ),
  };
  const vehicles = fromNearest(traffic.vehicles);
  countVehicles(links, vehicles, lights);
  const upstream = fromNearest(traffic.upstream);
  return {
    rules,
    plan,
    time: nowMs / 1000,
    phase: green,
    elapsed: (nowMs - controller.sinceMs) / 1000,
    links,
    vehicles: listed(vehicles, numberOf, traffic.hasRiders),
    upstream: {
      link: upstream.map(({ link }) => link),
      distance: upstream.map(({ distance }) => distance),
      speed: upstream.map(({ speed }) => speed),
      held: upstream.map(({ isHeld }) => isHeld),
    },
    loops: {
      presence: traffic.loops.map(({ presenceMs }) => presenceMs / 1000),
      busy: traffic.loops.map(({ busyMs }) => busyMs / 1000),
      counted: traffic.loops.map(({ countedMs }) => countedMs.map((ms) => ms / 1000)),
    },
  };
}

/** An observation with other vehicles, whose lanes are the numbers that its links have. */
export function withVehicles(observation: Observation, others: readonly Vehicle[]): Observation {
  const { plan, phase } = observation;
  const links = { ...observation.links, ...noVehicles(observation.links.lane.length) };
  const vehicles = fromNearest(others);
  countVehicles(links, vehicles, at(plan.greens, phase).state);
  return { ...observation, links, vehicles: listed(vehicles, Number, false) };
}

/** Some of the listed vehicles, by their places in the lists. */
export function withOnly(
  vehicles: VehicleObservation,
  keeps: (vehicle: number) => boolean,
): VehicleObservation {
  const kept = <Value>(values: readonly Value[]): Value[] =>
    values.filter((_, vehicle) => keeps(vehicle));
  return {
    link: kept(vehicles.link),
    distance: kept(vehicles.distance),
    speed: kept(vehicles.speed),
    lane: kept(vehicles.lane),
    waited: kept(vehicles.waited),
    class: kept(vehicles.class),
    riders: vehicles.riders && kept(vehicles.riders),
  };
}

/** A link's vehicles: halted near, mid and far, then moving near, mid and far. */
export function countsOf(links: LinkObservation, link: number): number[] {
  const { halted_near, halted_mid, halted_far, moving_near, moving_mid, moving_far } = links;
  return [halted_near, halted_mid, halted_far, moving_near, moving_mid, moving_far].map((counts) =>
    at(counts, link),
  );
}
