import { pick } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { element, timeOrNever, withAttributes, type XmlElement } from '../../scenario/xml.ts';
import type { CityNetwork, Road } from './city-network.ts';
import { type Departure, type Exit, exitFor, STUB_ARRIVAL } from './gates.ts';
import { type Journey, roadsReached } from './journeys.ts';

/** About how long a vehicle takes through the junction before a district, in seconds. */
const JUNCTION_SECONDS = 2;

/** How long a stop lasts that the run's end cut short, in seconds. */
const ENDLESS_STOP = 86_400;

const STOP_PLACE = [
  'lane',
  'edge',
  'startPos',
  'endPos',
  'friendlyPos',
  'speed',
  'parking',
  'busStop',
  'trainStop',
  'containerStop',
  'chargingStation',
  'parkingArea',
] as const;

/** The part of a journey that lies in one district: its roads from `first` to `last`. */
export interface Visit {
  readonly journey: Journey;
  readonly first: number;
  readonly last: number;
  /** Of a vehicle whose route goes on beyond the district. */
  readonly exit: Exit | undefined;
}

/** The junction at which one road leads to the next. People also walk against a road's direction. */
function junctionBetween({ isWalk, roads }: Journey, index: number): string {
  const { from, to } = at(roads, index);
  const next = at(roads, index + 1);
  return !isWalk || to === next.from || to === next.to ? to : from;
}

/** Every visit that `journeys` pay to the district with these junctions and roads. */
export function visitsTo(
  network: CityNetwork,
  journeys: Iterable<Journey>,
  junctions: ReadonlySet<string>,
  roads: ReadonlySet<Road>,
): Visit[] {
  const visits: Visit[] = [];
  for (const journey of journeys) {
    const reached = roadsReached(journey);
    const goesOn = (index: number): boolean => {
      const next = journey.roads[index + 1];
      if (!next) return false;
      const junction = junctionBetween(journey, index);
      // A vehicle may jump to a road that is somewhere else.
      return junctions.has(junction) && (journey.isWalk || next.from === junction);
    };
    for (let first = 0; first < reached; first++) {
      if (!roads.has(at(journey.roads, first))) continue;
      let last = first;
      while (goesOn(last)) last++;
      const exit = journey.isWalk
        ? undefined
        : exitFor(network, journey.roads.slice(last), journey.vehicleClass);
      // A walk along one sidewalk is in nobody's way.
      if (last > first || !journey.isWalk) visits.push({ journey, first, last, exit });
      first = last;
    }
  }
  return visits.sort((one, other) => startOf(one) - startOf(other));
}

export function startOf({ journey, first }: Visit): number {
  return at(journey.times, first) + (first > 0 && !journey.isWalk ? JUNCTION_SECONDS : 0);
}

/** The stops that a vehicle began from `from` until `until`, as they were written down. */
function stopsBetween({ traveller }: Journey, from: number, until: number): XmlElement[] {
  return traveller.children.filter(({ name, attributes }) => {
    const started = timeOrNever(attributes.started);
    return name === 'stop' && from <= started && started < until;
  });
}

/** How a vehicle left the district, if it did. One that made a stop on the way out says nothing of queues. */
export function departureOf({ journey, last, exit }: Visit): Departure[] {
  const from = at(journey.times, last);
  const until = at(journey.times, last + 1);
  if (!exit || from === Infinity) return [];
  if (stopsBetween(journey, from, until).length > 0) return [];
  return [{ exit, from, until }];
}

/** A stop lasts as long as it did in the city, whatever timetable or passenger it waited for there. */
function stopAsMade({ attributes }: XmlElement): XmlElement {
  const seconds = timeOrNever(attributes.ended) - timeOrNever(attributes.started);
  // One with a speed is a waypoint, where the vehicle only slows down.
  const duration = attributes.speed === undefined ? Math.min(seconds, ENDLESS_STOP) : undefined;
  return element('stop', { ...pick(attributes, STOP_PLACE), duration });
}

function vehicleOf(visit: Visit, id: string, gates: ReadonlySet<string>): XmlElement {
  const { journey, first, last, exit } = visit;
  const { attributes } = journey.traveller;
  const stub = exit && gates.has(exit.id) ? [exit.id] : [];
  const edges = [...journey.roads.slice(first, last + 1).map((road) => road.id), ...stub];
  const start =
    first === 0
      ? pick(attributes, ['departLane', 'departPos', 'departSpeed'])
      : { departLane: 'best', departPos: 0, departSpeed: 'max' };
  const end =
    last + 1 < journey.roads.length
      ? { arrivalPos: stub.length > 0 ? STUB_ARRIVAL : undefined }
      : pick(attributes, ['arrivalLane', 'arrivalPos', 'arrivalSpeed']);
  const stops = stopsBetween(journey, at(journey.times, first), at(journey.times, last + 1));
  // Nobody boards in a district, so a vehicle keeps those whom it had at the end of its first road.
  const time = Math.min(at(journey.times, first + 1), startOf(visit) + ENDLESS_STOP);
  const riders = journey.rides.filter(({ from, until }) => from <= time && time <= until);
  const personNumber = riders.length > 0 ? riders.length : undefined;
  return element(
    'vehicle',
    {
      id,
      depart: startOf(visit),
      personNumber,
      ...pick(attributes, ['speedFactor']),
      ...start,
      ...end,
    },
    [element('route', { edges: edges.join(' ') }), ...stops.map(stopAsMade)],
  );
}

function personOf(visit: Visit, id: string): XmlElement {
  const { journey, first, last } = visit;
  const farEnd = (index: number, junction: string): number => {
    const road = at(journey.roads, index);
    return road.to === junction ? 0 : Math.floor(road.length);
  };
  const edges = journey.roads.slice(first, last + 1).map((road) => road.id);
  const departPos =
    first === 0
      ? journey.traveller.attributes.departPos
      : farEnd(first, junctionBetween(journey, first));
  const arrivalPos = farEnd(last, junctionBetween(journey, last - 1));
  return element('person', { id, depart: startOf(visit), departPos }, [
    element('walk', { edges: edges.join(' '), arrivalPos }),
  ]);
}

/** The vehicles and persons of a district's route file. `gates` are ids. */
export function travellersOf(visits: readonly Visit[], gates: ReadonlySet<string>): XmlElement[] {
  return visits.map((visit, index) => {
    const { traveller, isWalk, type } = visit.journey;
    // A traveller may come more than once.
    const id = `${traveller.attributes.id ?? ''}~${index}`;
    return withAttributes(isWalk ? personOf(visit, id) : vehicleOf(visit, id, gates), { type });
  });
}
