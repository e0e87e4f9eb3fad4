import { readFile } from 'node:fs/promises';
import { sum } from 'es-toolkit';
import { BUS_CLASSES } from '../../../schemas/signals.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { mayHoldDemand, parseScenarioFile } from '../scenario/scenario-file.ts';
import { descendantsOf, parseXml, type XmlElement } from '../scenario/xml.ts';

/** One vehicle of SUMO's trip output. Times are in seconds, and so far for an unfinished trip. */
export interface Trip {
  readonly id: string;
  readonly type: string;
  /** The multiple of each speed limit that its driver wants. */
  readonly speedFactor: number;
  /** When it entered, or -1. */
  readonly depart: number;
  readonly entered: boolean;
  readonly arrived: boolean;
  readonly departDelay: number;
  readonly duration: number;
  readonly timeLoss: number;
  readonly waitingTime: number;
}

export interface TripOutput {
  readonly trips: readonly Trip[];
  /** For each person who has set out on foot, the seconds lost while walking, so far. */
  readonly walkLosses: readonly number[];
  /** Their ids, in that order. */
  readonly walkers: readonly string[];
  /** Those whom SUMO simulates, and who have set out. */
  readonly people: number;
}

/** A vehicle that has changed a value of its type has a copy of it, named TYPE@VEHICLE. */
export function originalType(type: string | undefined, vehicle = ''): string | undefined {
  return type?.replace(`@${vehicle}`, '');
}

function tripOf({ attributes }: XmlElement): Trip {
  return {
    id: attributes.id ?? '',
    type: originalType(attributes.vType, attributes.id) ?? '',
    speedFactor: Number(attributes.speedFactor),
    depart: Number(attributes.depart),
    entered: Number(attributes.depart) >= 0,
    arrived: Number(attributes.arrival) >= 0 && !attributes.vaporized,
    departDelay: Number(attributes.departDelay),
    duration: Number(attributes.duration),
    timeLoss: Number(attributes.timeLoss),
    waitingTime: Number(attributes.waitingTime),
  };
}

/**
 * SUMO gives a walk that is not over no `timeLoss`, so its time standing counts. Older releases do
 * not tell that either, and all its time counts, lest a crossing that is never served look best.
 */
function lossOf({ attributes: { arrival, timeLoss, waitingTime, duration } }: XmlElement): number {
  return Number(Number(arrival) >= 0 ? timeLoss : (waitingTime ?? duration));
}

function walkLossOf({ children }: XmlElement): number[] {
  const walks = children.filter(
    ({ name, attributes }) => name === 'walk' && Number(attributes.depart) >= 0,
  );
  return walks.length > 0 ? [sum(walks.map(lossOf))] : [];
}

/** Reads the output of a run that has stopped at `end` seconds. */
export async function readTrips(path: string, end = Infinity): Promise<TripOutput> {
  const { children } = parseXml(await readFile(path), ['tripinfo', 'personinfo']);
  // A car that waits for its driver is not due. SUMO lists it as if it had been since before time 0.
  const isDue = ({ entered, departDelay }: Trip): boolean => entered || departDelay <= end;
  const people = children.filter(({ name }) => name === 'personinfo');
  return {
    trips: children
      .filter(({ name }) => name === 'tripinfo')
      .map(tripOf)
      .filter(isDue),
    walkLosses: people.flatMap(walkLossOf),
    walkers: people.flatMap((person) => walkLossOf(person).map(() => person.attributes.id ?? '')),
    people: people.filter(({ attributes }) => Number(attributes.depart) >= 0).length,
  };
}

/** The attributes of each `<vType>` of a scenario. */
export function vehicleTypesOf({ files }: Scenario): XmlElement['attributes'][] {
  return files
    .filter(mayHoldDemand)
    .flatMap((file) => descendantsOf(parseScenarioFile(file, ['vType', 'vTypeDistribution'])))
    .filter(({ name }) => name === 'vType')
    .map(({ attributes }) => attributes);
}

/** The ids of a scenario's vehicle types that are buses or coaches. */
export function busTypesOf(scenario: Scenario): Set<string> {
  const buses = vehicleTypesOf(scenario).filter(({ vClass = '' }) => BUS_CLASSES.includes(vClass));
  return new Set(buses.map(({ id = '' }) => id));
}
