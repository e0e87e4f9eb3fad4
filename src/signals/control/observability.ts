import { range, sum } from 'es-toolkit';
import type { LinkObservation, SignalPlan } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { detectedLanes, vehiclesIn } from './detectors.ts';
import { type Observation, withOnly, withVehicles } from './observation.ts';
import { hasGreen, isProtected } from './lights.ts';

/** How much a model is told: everything, the vehicles in each lane, the queues, or what loops detect. */
export const OBSERVABILITIES = ['full', 'lanes', 'queues', 'detectors'] as const;
export type Observability = (typeof OBSERVABILITIES)[number];

const HALTED = ['halted_near', 'halted_mid', 'halted_far'] as const;
const MOVING = ['moving_near', 'moving_mid', 'moving_far'] as const;

/** A lane is protected if all of it may go and some of it is, and yields if any of it may go. */
function byLanes(plan: SignalPlan, sameLane: readonly number[][]): SignalPlan {
  const letterOf = (state: string, links: readonly number[]): string => {
    const going = links.filter((link) => hasGreen(state, link));
    if (going.length === 0) return 'r';
    return going.length === links.length && going.some((link) => isProtected(state, link))
      ? 'G'
      : 'g';
  };
  const greens = plan.greens.map((green) => ({
    ...green,
    state: sameLane.map((links) => letterOf(green.state, links)).join(''),
  }));
  return { ...plan, greens };
}

/**
 * An observation without what its observability hides. Where intended turns are hidden, the first link of each
 * lane stands for all of its links. Nothing is then known of other junctions or of who is in a vehicle,
 * and a crossing has only its push button.
 */
export function narrowed(observation: Observation, observability: Observability): Observation {
  if (observability === 'full') return observation;
  const detected = observability === 'detectors' ? detectedLanes(observation) : undefined;
  const { plan, links, vehicles } = detected
    ? withVehicles(observation, detected.flatMap(vehiclesIn))
    : observation;
  const seesMoving = observability !== 'queues';
  const all = range(links.lane.length);
  const sameLane = links.lane.map((lane) => all.filter((link) => links.lane[link] === lane));
  const zeros = all.map(() => 0);
  const pooled = (counts: readonly number[]): number[] =>
    sameLane.map((laneLinks, link) =>
      laneLinks[0] === link ? sum(laneLinks.map((l) => at(counts, l))) : 0,
    );
  const seen: LinkObservation = {
    ...links,
    blocked: zeros,
    downstream_occupancy: zeros,
    downstream_vehicles: zeros,
    downstream_red: zeros,
    inside: zeros,
    inside_halted: zeros,
    pedestrians: links.pedestrians.map((waiting) => Math.min(waiting, 1)),
  };
  for (const band of HALTED) seen[band] = pooled(links[band]);
  for (const band of MOVING) seen[band] = seesMoving ? pooled(links[band]) : zeros;
  const kept = withOnly(vehicles, (vehicle) => seesMoving || vehicles.speed[vehicle] === 0);
  return {
    ...observation,
    plan: byLanes(plan, sameLane),
    links: seen,
    detected,
    vehicles: {
      ...kept,
      link: kept.link.map((link) => at(at(sameLane, link), 0)),
      waited: kept.waited.map((seconds) => (seesMoving ? seconds : 0)),
      class: kept.class.map(() => ''),
      riders: null,
    },
    upstream: { link: [], distance: [], speed: [], held: [] },
  };
}
