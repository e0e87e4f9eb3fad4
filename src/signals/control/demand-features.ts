/** Features of the people that a green serves, and of roads that are full. */
import { range, sum } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { hasGreen } from './lights.ts';
import type { Observation } from './observation.ts';
import { ridersIn } from './people.ts';

/** In seconds: about to pass, soon, and all. */
export const WITHIN = [6, 13, Infinity];

/** The metres of road that a queued vehicle takes, and the share of a road at which it is full. */
export const QUEUE_SPACING = 7.5;
export const FULL = 0.6;

/** A lane is in use if a vehicle passes within this many seconds. */
export const IN_USE = 4;

const PER_SIDE = WITHIN.length + 5;
export const DEMAND_FEATURE_COUNT = 2 * PER_SIDE + 2;

/**
 * Nobody sees the vehicles beyond a full road, which wait at the junction before or outside the
 * network. So a full road stands for many more than it holds.
 */
function sideFeatures(
  observation: Observation,
  times: readonly number[],
  belongs: (link: number) => boolean,
): number[] {
  const { plan, links, vehicles } = observation;
  const riders = WITHIN.map(() => 0);
  const queued = links.lane.map(() => 0);
  const isInUse = links.lane.map(() => false);
  vehicles.link.forEach((link, vehicle) => {
    if (!belongs(link)) return;
    const lane = at(links.lane, link);
    const time = at(times, vehicle);
    queued[lane] = at(queued, lane) + 1;
    if (time <= IN_USE) isInUse[lane] = true;
    const aboard = ridersIn(observation, vehicle);
    if (aboard > 0)
      WITHIN.forEach(
        (limit, place) => (riders[place] = at(riders, place) + (time <= limit ? aboard : 0)),
      );
  });
  const fills = queued.map((count, lane) => {
    const metres = count > 0 ? plan.storage?.[links.lane.indexOf(lane)] : 0;
    return metres ? Math.min(1, (count * QUEUE_SPACING) / metres) : 0;
  });
  const memberLinks = range(links.lane.length).filter(belongs);
  return [
    ...riders.map((people) => Math.log1p(people / 10)),
    Math.log1p(sum(memberLinks.map((link) => at(links.pedestrians, link))) / 2),
    Math.log1p(Math.max(0, ...memberLinks.map((link) => at(links.pedestrians_waited, link))) / 20),
    Math.log1p(fills.filter((fill) => fill >= FULL).length),
    Math.max(...fills),
    Math.log1p(isInUse.filter(Boolean).length),
  ];
}

/** For the links that `green` serves and then for the others, and last the green against its plan. */
export function demandFeatures(
  observation: Observation,
  times: readonly number[],
  green: number,
): number[] {
  const { plan, phase, elapsed } = observation;
  const { state } = at(plan.greens, green);
  const share = Math.min(2, elapsed / Math.max(1, at(plan.greens, phase).duration));
  return [
    ...sideFeatures(observation, times, (link) => hasGreen(state, link)),
    ...sideFeatures(observation, times, (link) => !hasGreen(state, link)),
    green === phase ? share : 0,
    green === phase ? 0 : share,
  ];
}
