import { sum } from 'es-toolkit';
import { type Random, weightedPicker } from '../../../base/random.ts';
import { arrivalTimes, checkVehicleCount, type Trip, type Walk } from '../traffic.ts';
import { byStreet, type Design } from './design.ts';
import type { Rng } from './rng.ts';
import { endingShare, type Flows } from './flows.ts';
import { edgesOf, kerbsOf } from './plain-xml.ts';
import type { Street } from './streets.ts';

/** Prepares to draw a source's share of its peak flow, over the share of the run that has passed. */
function drawProfiles(rng: Rng): () => (progress: number) => number {
  const trough = rng.pick(1, rng.between(0.7, 0.9), rng.between(0.4, 0.75), rng.between(0.4, 0.75));
  const peak = rng.between(0.15, 0.85);
  const width = rng.between(0.2, 0.4);
  return () => {
    const shiftedPeak = peak + rng.between(-0.15, 0.15);
    return (progress) =>
      trough + (1 - trough) * Math.exp(-(((progress - shiftedPeak) / width) ** 2));
  };
}

export function drawTrips(
  design: Design,
  flows: Flows,
  duration: number,
  rng: Rng,
  random: Random,
): Trip[] {
  const { streets, approachOf } = design;
  checkVehicleCount(
    (sum(streets.map(flows.sourceOf)) * duration) / 3600,
    'Lower --duration, --size or --load.',
  );
  const turnAt = byStreet(streets, (street) =>
    weightedPicker(flows.turningsOf(street), ({ share }) => share),
  );
  const tripFrom = (first: Street, depart: number): Trip => {
    const edges = [] as string[];
    const visited = new Set([first.from]);
    for (let street = first; ;) {
      edges.push(...edgesOf(street, approachOf(street)));
      visited.add(street.to);
      street = turnAt(street)(random).next;
      // Nobody drives round the block.
      if (random() >= endingShare(street) && !visited.has(street.to)) continue;
      edges.push(street.id);
      return { depart, edges, parks: street.to.kind !== 'fringe' };
    }
  };
  const drawProfile = drawProfiles(rng);
  return streets.flatMap((street) => {
    const profile = drawProfile();
    return arrivalTimes(flows.sourceOf(street), duration, random)
      .filter((time) => random() < profile(time / duration))
      .map((time) => tripFrom(street, time));
  });
}

/** People who come to a crossing and cross it. */
export function drawWalks(design: Design, duration: number, rng: Rng, random: Random): Walk[] {
  return design.signals.flatMap(({ node, stages }) =>
    stages
      .flatMap(({ walks }) => walks)
      .flatMap((arm) => {
        const [from, to] = kerbsOf(node, arm, design);
        return arrivalTimes(rng.between(15, 90), duration, random).map((depart) => ({
          depart,
          from,
          to,
        }));
      }),
  );
}
