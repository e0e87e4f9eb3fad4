/** What is known of each vehicle once a run is over. */
import { group } from 'd3-array';
import { at } from '../../base/collections.ts';
import type { Span } from '../../sumo/scenario/demand.ts';
import { firstRoadsIn } from '../../sumo/scenario/first-roads.ts';
import type { Scenario } from '../../sumo/scenario/scenario.ts';
import type { XmlElement } from '../../sumo/scenario/xml.ts';
import { tripKey } from '../../sumo/simulator/positions.ts';
import { type Trip, vehicleTypesOf } from '../../sumo/simulator/trips.ts';
import type { FinishedRun } from '../episode/evaluation.ts';
import { type Course, courseOf, type Streets } from './streets.ts';

export interface Traveller {
  /** Its place among the run's. */
  readonly number: number;
  readonly trip: Trip;
  /** When it was to enter, in seconds. */
  readonly due: number;
  /** It has no roads if the vehicle never entered, and nor did any other from its origin. */
  readonly course: Course;
  readonly stops: readonly Span[];
  readonly isBus: boolean;
  /** In metres, and metres a second. */
  readonly length: number;
  readonly topSpeed: number;
}

/** SUMO's, for the classes that differ most from a car. Speeds are given where a street's limit may be higher. */
const CLASS_DEFAULTS: Readonly<Record<string, { length: number; speed?: number }>> = {
  bicycle: { length: 1.6, speed: 20 / 3.6 },
  moped: { length: 2.1, speed: 45 / 3.6 },
  motorcycle: { length: 2.2 },
  delivery: { length: 6.5 },
  truck: { length: 7.1 },
  trailer: { length: 16.5 },
  bus: { length: 12 },
  coach: { length: 14 },
  tram: { length: 22 },
};
const CAR_LENGTH = 5;

function buildOf(
  { vClass = '', length, maxSpeed, desiredMaxSpeed }: XmlElement['attributes'],
  { speedFactor }: Trip,
): Pick<Traveller, 'length' | 'topSpeed'> {
  const usual = CLASS_DEFAULTS[vClass];
  const desired = desiredMaxSpeed ?? (maxSpeed === undefined ? usual?.speed : undefined);
  return {
    length: Number(length ?? usual?.length ?? CAR_LENGTH),
    topSpeed: Math.min(Number(maxSpeed ?? Infinity), Number(desired ?? Infinity) * speedFactor),
  };
}

/**
 * SUMO gives no route for a vehicle that never entered. Each takes that of one that did enter from
 * the same origin, in turn.
 */
function routesOf(
  scenario: Scenario,
  trips: readonly Trip[],
  routes: ReadonlyMap<string, string[]>,
): string[][] {
  const routeOf = ({ id, depart }: Trip): string[] => routes.get(tripKey(id, depart)) ?? [];
  if (trips.every(({ entered }) => entered)) return trips.map(routeOf);
  const firstRoadOf = firstRoadsIn(scenario);
  // One that starts in a zone or at a junction has no first road, and goes by its flow.
  const originOf = ({ id }: Trip): string => firstRoadOf(id) ?? id.replace(/\.\d+$/, '');
  const enteredFrom = group(
    trips.filter(({ entered }) => entered),
    originOf,
  );
  return trips.map((trip, index) => {
    const alike = trip.entered ? [trip] : enteredFrom.get(originOf(trip));
    return alike ? routeOf(at(alike, index % alike.length)) : [];
  });
}

/** `scenario` is as SUMO got it, with this run's demand. */
export function travellersOf(
  scenario: Scenario,
  streets: Streets,
  { output: { trips }, busTypes, stopped }: FinishedRun,
  routes: ReadonlyMap<string, string[]>,
  stops: ReadonlyMap<string, Span[]>,
): Traveller[] {
  const types = new Map(vehicleTypesOf(scenario).map((type) => [type.id, type]));
  if (!types.has('DEFAULT_BIKETYPE')) types.set('DEFAULT_BIKETYPE', { vClass: 'bicycle' });
  const edges = routesOf(scenario, trips, routes);
  return trips.map((trip, number) => {
    const roads = at(edges, number).flatMap((edge) => streets.roadIndex.get(edge) ?? []);
    return {
      number,
      trip,
      due: (trip.entered ? trip.depart : stopped) - trip.departDelay,
      course: courseOf(streets, roads),
      stops: stops.get(trip.id) ?? [],
      isBus: busTypes.has(trip.type),
      ...buildOf(types.get(trip.type) ?? {}, trip),
    };
  });
}
