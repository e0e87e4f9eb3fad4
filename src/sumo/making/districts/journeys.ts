import { rollup } from 'd3-array';
import { range } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { timeOrNever, type XmlElement } from '../../scenario/xml.ts';
import { originalType } from '../../simulator/trips.ts';
import type { CityNetwork, Road } from './city-network.ts';

/** A vehicle's trip or a person's walk, as it went in a run of the whole city. */
export interface Journey {
  /** The `<vehicle>` or `<person>` of SUMO's route output. */
  readonly traveller: XmlElement;
  readonly isWalk: boolean;
  /** Its `vType`, unless that is the default, and SUMO's class of that. */
  readonly type: string | undefined;
  readonly vehicleClass: string;
  readonly roads: readonly Road[];
  /**
   * In seconds: when it set out, and then when it left each road. `Infinity` where the run ended
   * first. So it was on `roads[i]`, or in the junction before it, from `times[i]` to `times[i + 1]`.
   */
  readonly times: readonly number[];
  /** When each of a vehicle's riders was in it. */
  readonly rides: readonly Stay[];
}

/** A time on a stretch of road, in seconds. */
export interface Stay {
  readonly from: number;
  readonly until: number;
}

/** By id, the class of each vehicle type. */
export type Classes = ReadonlyMap<string, string>;

function journeyOf(
  network: CityNetwork,
  classes: Classes,
  traveller: XmlElement,
  way: XmlElement,
): Omit<Journey, 'rides'>[] {
  const isWalk = way.name === 'walk';
  const { id, depart, arrival } = traveller.attributes;
  const { edges = '', exitTimes = '', started } = way.attributes;
  const start = timeOrNever(isWalk ? started : depart);
  const exits = exitTimes.split(' ').filter(Boolean).map(timeOrNever);
  // One that set out from the middle of its route has no times for the roads before.
  const ids = edges.split(' ').slice(-exits.length);
  const planned = ids.flatMap((edge) => network.roads.get(edge) ?? []);
  // One that has arrived may have ended, or been taken out, before the end of its route.
  const taken = arrival === undefined ? exits : exits.filter((time) => time < Infinity);
  if (start === Infinity || taken.length === 0 || planned.length !== exits.length) return [];

  const type = originalType(traveller.attributes.type, id);
  const vehicleClass = classes.get(type ?? '') ?? 'passenger';
  const roads = planned.slice(0, taken.length);
  return [{ traveller, isWalk, type, vehicleClass, roads, times: [start, ...taken] }];
}

/** Reads SUMO's route output, with exit times. */
export function journeysIn(output: XmlElement, network: CityNetwork, classes: Classes): Journey[] {
  const ridesIn = rollup(
    output.children.flatMap(({ children }) => children).filter(({ name }) => name === 'ride'),
    (rides) =>
      rides.map(({ attributes: { started, ended } }) => ({
        from: timeOrNever(started),
        until: timeOrNever(ended),
      })),
    ({ attributes }) => attributes.vehicle,
  );
  return output.children.flatMap((traveller) =>
    traveller.children
      .filter(({ name }) => name === (traveller.name === 'vehicle' ? 'route' : 'walk'))
      .flatMap((way) => journeyOf(network, classes, traveller, way))
      .map((journey) => ({ ...journey, rides: ridesIn.get(traveller.attributes.id) ?? [] })),
  );
}

/** How many of a journey's roads it got to. */
export function roadsReached({ roads, times }: Journey): number {
  return range(roads.length).findLastIndex((index) => at(times, index) < Infinity) + 1;
}

/** The times at which a stay begins that makes `count` or more at once. */
export function crowdedTimes(stays: readonly Stay[], count: number): number[] {
  const starts = Float64Array.from(stays, ({ from }) => from).sort();
  const ends = Float64Array.from(stays, ({ until }) => until).sort();
  let ended = 0;
  return [...starts].filter((time, earlier) => {
    while ((ends[ended] ?? Infinity) <= time) ended++;
    return earlier + 1 - ended >= count;
  });
}
