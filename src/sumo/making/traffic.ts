import { refuse } from '../../base/errors.ts';
import type { Random } from '../../base/random.ts';
import { element, type XmlElement, xmlFile } from '../scenario/xml.ts';

/** Vehicles an hour that a lane discharges in an unbroken green, with SUMO's default driver. */
export const SATURATION_FLOW = 1800;

/** A run loads all routes up front, in every worker. */
const MAX_VEHICLES = 500_000;

export interface Trip {
  readonly depart: number;
  readonly edges: readonly string[];
  /** It ends somewhere along its last edge, and so never queues at that edge's stop line. */
  readonly parks: boolean;
  /** It sets out from a standstill, in the lane by the kerb. */
  readonly isFromKerb?: boolean;
  /** It stands in a lane of its last edge, so many metres along it, for so many seconds. */
  readonly stop?: { readonly position: number; readonly duration: number };
}

export interface Walk {
  readonly depart: number;
  readonly from: string;
  readonly to: string;
}

export interface Fleet {
  /** Of a car, and its gap in a queue, in metres. */
  readonly length: number;
  readonly minGap: number;
  /** Shares of all vehicles. */
  readonly lorries: number;
  readonly buses: number;
}

export const CARS_ONLY: Fleet = { length: 5, minGap: 2.5, lorries: 0, buses: 0 };

/** How many of a fleet's vehicles pass in the time of one default car. A heavy one takes two cars'. */
export function capacityOf({ length, minGap, lorries, buses }: Fleet): number {
  const spacing = (length + minGap) / (CARS_ONLY.length + CARS_ONLY.minGap);
  // About half of a headway is the driver's reaction, and half the time to pass the car ahead.
  return 2 / (1 + spacing) / (1 + lorries + buses);
}

export function checkVehicleCount(vehicles: number, hint: string): void {
  if (vehicles <= MAX_VEHICLES) return;
  const message = `That takes about ${Math.round(vehicles)} vehicles, and the limit is ${MAX_VEHICLES}. ${hint}`;
  return refuse(message);
}

/** The times, from 0 to `duration` seconds, of random arrivals at a steady rate an hour. */
export function arrivalTimes(hourly: number, duration: number, random: Random): number[] {
  const gap = (): number => (-Math.log(1 - random()) * 3600) / hourly;
  const times: number[] = [];
  for (let time = gap(); time < duration; time += gap()) times.push(time);
  return times;
}

function personOf({ depart, from, to }: Walk, id: string): XmlElement {
  const walk = element('walk', { from, to, arrivalPos: 0 });
  return element('person', { id, depart, departPos: -0.1 }, [walk]);
}

/** A route file, in order of departure. */
export function routeFile(
  journeys: readonly (Trip | Walk)[],
  { length, minGap, lorries, buses }: Fleet,
  random: Random,
): string {
  const vehicleOf = ({ depart, edges, parks, isFromKerb, stop }: Trip, id: string): XmlElement => {
    const drawn = random();
    const type = drawn < lorries ? 'lorry' : drawn < lorries + buses ? 'bus' : 'car';
    // SUMO's defaults for these differ between its versions.
    const start = isFromKerb
      ? { departLane: 'first', departSpeed: 0 }
      : { departLane: 'best', departSpeed: 'max' };
    const attributes = { id, type, depart, ...start, arrivalPos: parks ? 'random' : undefined };
    const route = element('route', { edges: edges.join(' ') });
    const stops = stop
      ? [element('stop', { edge: edges.at(-1), endPos: stop.position, duration: stop.duration })]
      : [];
    return element('vehicle', attributes, [route, ...stops]);
  };
  return xmlFile('routes', [
    element('vType', { id: 'car', vClass: 'passenger', length, minGap }),
    ...(lorries > 0 ? [element('vType', { id: 'lorry', vClass: 'truck' })] : []),
    ...(buses > 0 ? [element('vType', { id: 'bus', vClass: 'bus' })] : []),
    ...journeys
      .toSorted((a, b) => a.depart - b.depart)
      .map((one, index) =>
        'edges' in one ? vehicleOf(one, `v${index}`) : personOf(one, `p${index}`),
      ),
  ]);
}
