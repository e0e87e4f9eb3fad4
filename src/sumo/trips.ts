import { readFile } from 'node:fs/promises';
import { parseXml } from './xml.ts';

/** One vehicle of SUMO's trip output. Times are in seconds, and so far for an unfinished trip. */
export interface Trip {
  readonly entered: boolean;
  readonly arrived: boolean;
  readonly departDelay: number;
  readonly duration: number;
  readonly timeLoss: number;
  readonly waitingTime: number;
}

export async function readTrips(path: string): Promise<Trip[]> {
  return parseXml(await readFile(path), ['tripinfo']).children.map(({ attributes }) => ({
    entered: Number(attributes.depart) >= 0,
    arrived: Number(attributes.arrival) >= 0 && !attributes.vaporized,
    departDelay: Number(attributes.departDelay),
    duration: Number(attributes.duration),
    timeLoss: Number(attributes.timeLoss),
    waitingTime: Number(attributes.waitingTime),
  }));
}
