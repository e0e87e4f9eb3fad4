/** What happens in a slot whatever the agents do: its tasks, and the fading of its links. */
import { at } from '../base/collections.ts';
import { seededRandom } from '../base/random.ts';
import { drawTasks, noTasks, type Tasks } from './demand.ts';
import type { Geometry } from './geometry.ts';
import type { Site } from './site.ts';

/** One slot of a batch of environments. */
export interface Slot {
  readonly batch: number;
  readonly geometry: Geometry;
  readonly tasks: Tasks;
  /** [environment, client, link] */
  readonly gains: Float64Array;
}

/** Each environment and slot has its own stream, so neither batches nor chunks change an episode. */
export function streamKeyOf(site: Site, seed: number | string, slot: number): (number | string)[] {
  return ['edge slot', site.parameters.site, seed, slot];
}

export function drawSlot(site: Site, seeds: readonly (number | string)[], slot: number): Slot {
  const { sizes, sources } = site;
  const geometry = at(site.geometries, slot);
  const { pathGains } = geometry;
  const tasks = noTasks(seeds.length * sizes.offloading);
  const gains = new Float64Array(seeds.length * pathGains.length);
  for (const [environment, seed] of seeds.entries()) {
    const random = seededRandom(...streamKeyOf(site, seed, slot));
    drawTasks(sources, sizes, random, tasks, environment * sizes.offloading);
    // The square of a Rayleigh draw of scale 1 is exponential, with a mean of 2.
    for (let link = 0, place = environment * pathGains.length; link < pathGains.length; link++)
      gains[place++] = -2 * Math.log(1 - random()) * (pathGains[link] ?? 0);
  }
  return { batch: seeds.length, geometry, tasks, gains };
}
