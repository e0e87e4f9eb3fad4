/**
 * A road out of a district would never fill, since vehicles vanish at its end. So where it did fill
 * in the city, each exit from it gets a gate: a short stub of road whose speed limit is 0 for as
 * long as that exit stood still in the city. The queue before it is real, and counts as delay.
 */
import { group } from 'd3-array';
import { takeWhile } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { element, withAttributes, type XmlElement } from '../../scenario/xml.ts';
import { type CityNetwork, lanesFor, lanesOf, type Road, VEHICLE_SPACE } from './city-network.ts';
import { crowdedTimes, type Stay } from './journeys.ts';

/** Drivers choose their lanes for the roads that begin within this many metres. */
const LOOK_AHEAD = 600;

/** An exit is full once its vehicles cover this share of its lanes. */
const FULL_SHARE = 0.6;

/**
 * A gate works from this many seconds before its road fills until as long after. At other times the
 * city's reds would only be noise, since they were an answer to other platoons than the district's.
 */
const BUILD_UP_SECONDS = 300;

/** A gate is open for this many seconds before and after each vehicle that left in the city. */
const PASSING_SECONDS = 2;
const SHORTEST_CLOSURE = 3;

/** In metres. Vehicles arrive a little way in, so that the first to meet a shut gate blocks its lane. */
const STUB_LENGTH = 20;
export const STUB_ARRIVAL = 2;

/** A way out of a district: the lanes of a road that lead to one next road, and on along a route. */
export interface Exit {
  /** Also that of its gate's stub. */
  readonly id: string;
  readonly road: Road;
  /** Indices. */
  readonly lanes: readonly number[];
}

/** A vehicle's time on a road out of a district. */
export interface Departure extends Stay {
  readonly exit: Exit;
}

export interface Gate extends Exit {
  readonly closures: readonly Stay[];
}

/** The exit that a vehicle takes, given its route from the district's last road on. */
export function exitFor(
  network: CityNetwork,
  route: readonly Road[],
  vehicleClass: string,
): Exit | undefined {
  let metres = 0;
  const ahead = takeWhile(route.slice(1), ({ length }) => {
    metres += length;
    return metres - length < LOOK_AHEAD;
  });
  const road = at(route, 0);
  const lanes = lanesFor(network, [road, ...ahead], vehicleClass);
  if (lanes.length === 0) return undefined;
  return { id: `${road.id}~${at(ahead, 0).id}~${lanes.join('+')}`, road, lanes };
}

/** The times at which a vehicle could have reached the road's end, and none left. */
function standstills(stays: readonly Stay[], road: Road): Stay[] {
  const inOrder = stays.toSorted((one, other) => Math.sign(one.until - other.until) || 0);
  const closures: Stay[] = [];
  let firstWaiting = Infinity;
  for (let index = inOrder.length - 1; index >= 0; index--) {
    const stay = at(inOrder, index);
    firstWaiting = Math.min(firstWaiting, stay.from + road.length / road.speed);
    const lastLeft = inOrder[index - 1]?.until ?? -Infinity;
    const from = Math.max(firstWaiting, lastLeft) + PASSING_SECONDS;
    const until = stay.until - PASSING_SECONDS;
    if (until - from >= SHORTEST_CLOSURE) closures.push({ from, until });
  }
  return closures.reverse();
}

/** A gate for every exit of each road that filled. */
export function gatesFor(departures: readonly Departure[]): Gate[] {
  const byRoad = group(
    departures,
    ({ exit }) => exit.road,
    ({ exit }) => exit.id,
  );
  return [...byRoad].flatMap(([road, exits]) => {
    const gates = [...exits.values()].map((stays): Gate => {
      const { exit } = at(stays, 0);
      const room = (road.length * exit.lanes.length) / VEHICLE_SPACE;
      const full = crowdedTimes(stays, FULL_SHARE * room);
      const closures = standstills(stays, road).filter(({ from, until }) =>
        full.some((time) => from - BUILD_UP_SECONDS <= time && time <= until + BUILD_UP_SECONDS),
      );
      return { ...exit, closures };
    });
    return gates.some(({ closures }) => closures.length > 0) ? gates : [];
  });
}

/** What a gate adds to the network. */
export function stubOf({ id, road, lanes }: Gate): XmlElement[] {
  const originals = lanes.map((index) => at(lanesOf(road.element), index));
  const endOf = ({ attributes }: XmlElement): number[] =>
    (attributes.shape?.split(' ').at(-1) ?? '').split(',').map(Number);
  const stubLanes = originals.map((lane, index) => {
    const [x = 0, y = 0] = endOf(lane);
    const changes = {
      id: `${id}_${index}`,
      index: String(index),
      length: String(STUB_LENGTH),
      shape: `${x},${y} ${x + 1},${y}`,
    };
    return { ...withAttributes(lane, changes), children: [] };
  });
  const [x, y] = endOf(at(originals, 0));
  const incLanes = stubLanes.map(({ attributes }) => attributes.id).join(' ');
  return [
    element('edge', { id, from: road.to, to: id }, stubLanes),
    element('junction', { id, type: 'dead_end', x, y, incLanes, intLanes: '' }),
    ...lanes.map((fromLane, toLane) =>
      element('connection', { from: road.id, to: id, fromLane, toLane, dir: 's', state: 'M' }),
    ),
  ];
}

/** What shuts and opens a gate, in an additional file. A speed of -1 is the lane's own. */
export function signOf({ id, lanes, closures }: Gate): XmlElement {
  const steps = closures.flatMap(({ from, until }) => [
    element('step', { time: Math.round(from), speed: 0 }),
    ...(until < Infinity ? [element('step', { time: Math.round(until), speed: -1 })] : []),
  ]);
  const stubLanes = lanes.map((_, index) => `${id}_${index}`).join(' ');
  return element('variableSpeedSign', { id, lanes: stubLanes }, steps);
}
