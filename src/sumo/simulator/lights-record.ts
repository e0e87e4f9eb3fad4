import { readFile } from 'node:fs/promises';
import { rollup } from 'd3-array';
import { parseTime, parseXml } from '../scenario/xml.ts';

/** By signal id, its lights from each time on, in seconds. */
export type LightsRecord = ReadonlyMap<string, readonly { time: number; state: string }[]>;

/** Reads the file that `RunSettings.lightsFile` asks for, once the run has finished. */
export async function readLights(path: string): Promise<LightsRecord> {
  const changes = parseXml(await readFile(path)).children.map(({ attributes }) => attributes);
  return rollup(
    changes,
    (own) => own.map(({ time, state = '' }) => ({ time: parseTime(time) ?? NaN, state })),
    ({ id = '' }) => id,
  );
}
