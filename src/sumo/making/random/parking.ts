/** Parking along the roads, which blocks exits and makes entries slow. */
import { at } from '../../../base/collections.ts';
import type { Random } from '../../../base/random.ts';
import type { Trip } from '../traffic.ts';
import type { Design } from './design.ts';
import type { Rng } from './rng.ts';

/** A shorter road has no room for a stop beyond its junction. In metres. */
const SHORTEST_ROAD = 100;

/**
 * On most roads into the network, vehicles pull out from the kerb. On half of those out of it, one now
 * and then stands in the lane, so near the junction that the queue behind it reaches back there.
 */
export function withParking(
  trips: readonly Trip[],
  { streets }: Design,
  rng: Rng,
  random: Random,
): Trip[] {
  const fromKerb = new Set(streets.filter(() => rng.bernoulli(0.7)).map(({ id }) => id));
  const exits = streets.filter(({ to, length }) => to.kind === 'fringe' && length >= SHORTEST_ROAD);
  const nextStops = new Map(exits.filter(() => rng.bernoulli(0.5)).map(({ id }) => [id, 0]));
  return trips
    .toSorted((a, b) => a.depart - b.depart)
    .map((plain) => {
      const trip = { ...plain, isFromKerb: fromKerb.has(at(plain.edges, 0)) };
      const exit = at(trip.edges, trip.edges.length - 1);
      if (trip.depart < (nextStops.get(exit) ?? Infinity)) return trip;
      nextStops.set(exit, trip.depart + 100 + 200 * random());
      const position = Math.round(25 + 30 * random());
      return { ...trip, stop: { position, duration: Math.round(15 + 45 * random()) } };
    });
}
