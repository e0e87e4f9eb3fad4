import { readFile } from 'node:fs/promises';
import { rollup } from 'd3-array';
import { parseTime } from '../scenario/xml.ts';

/** By signal id, its lights from each time on, in seconds. */
export type LightsRecord = ReadonlyMap<string, readonly { time: number; state: string }[]>;

/** SUMO does not escape the ids here, such as a program's `<unknown>`, so the file is not always XML. */
const CHANGE = /<tlsState time="([^"]*)" id="(.*?)" programID=".*? state="(\w*)"/g;

/** Reads the file that `RunSettings.lightsFile` asks for, once the run has finished. */
export async function readLights(path: string): Promise<LightsRecord> {
  return rollup(
    (await readFile(path, 'utf8')).matchAll(CHANGE),
    (changes) => changes.map(([, time, , state = '']) => ({ time: parseTime(time) ?? NaN, state })),
    ([, , id = '']) => id,
  );
}
