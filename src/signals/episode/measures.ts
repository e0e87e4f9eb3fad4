import { group } from 'd3-array';
import { sum } from 'es-toolkit';
import type { ApproachWaits, Evaluation, PeopleWeights } from '../../../schemas/evaluations.ts';
import { at, mean } from '../../base/collections.ts';
import { edgeOfLane } from '../../sumo/scenario/roads.ts';
import type { Wait } from '../../sumo/simulator/simulator.ts';
import type { Trip, TripOutput } from '../../sumo/simulator/trips.ts';
import { personSeconds } from '../control/people.ts';
import type { ControlledSignal } from './world.ts';

type TripMeasures = Pick<
  Evaluation,
  | 'delay'
  | 'travelTime'
  | 'waitingTime'
  | 'throughput'
  | 'vehicles'
  | 'unfinished'
  | 'neverEntered'
  | 'busDelay'
  | 'pedestrianDelay'
>;

export const delayOf = ({ timeLoss, departDelay }: Trip): number => timeLoss + departDelay;

export function measureTrips(
  { trips, walkLosses }: TripOutput,
  busTypes: ReadonlySet<string>,
): TripMeasures {
  const buses = trips.filter(({ type }) => busTypes.has(type));
  const throughput = trips.filter((trip) => trip.arrived).length;
  return {
    delay: mean(trips.map(delayOf)),
    travelTime: mean(trips.map((trip) => trip.duration + trip.departDelay)),
    waitingTime: mean(trips.map((trip) => trip.waitingTime)),
    throughput,
    vehicles: trips.length,
    unfinished: trips.length - throughput,
    neverEntered: trips.filter((trip) => !trip.entered).length,
    busDelay: buses.length > 0 ? mean(buses.map(delayOf)) : null,
    pedestrianDelay: walkLosses.length > 0 ? mean(walkLosses) : null,
  };
}

/** Weighted seconds a person. `riderLost` is that of simulated riders, where the scenario has any. */
export function personDelayOf(
  { trips, walkLosses, people }: TripOutput,
  busTypes: ReadonlySet<string>,
  riderLost: number | null,
  weights: PeopleWeights,
): number {
  const { carOccupancy, busOccupancy } = weights;
  const buses = trips.filter(({ type }) => busTypes.has(type));
  // Without riders, whoever does not walk is one of a car's assumed people.
  const simulated = riderLost === null ? walkLosses.length : people;
  // Exactly the vehicles' delay, which weighing and dividing would round.
  if (buses.length + simulated === 0) return mean(trips.map(delayOf));
  const lost = {
    vehicles: sum(trips.map(delayOf)),
    buses: sum(buses.map(delayOf)),
    riders: riderLost,
    pedestrians: sum(walkLosses),
  };
  const assumedRiders = riderLost === null ? (busOccupancy - carOccupancy) * buses.length : 0;
  return personSeconds(lost, weights) / (carOccupancy * trips.length + assumedRiders + simulated);
}

/** In seconds, the shortest wait that at least this share of the vehicles did not exceed. */
function quantileOf(waits: readonly Wait[], share: number): number {
  const sorted = waits.toSorted((a, b) => a.ms - b.ms);
  let left = share * sum(waits.map(({ vehicles }) => vehicles));
  return (
    at(
      sorted,
      sorted.findIndex(({ vehicles }) => (left -= vehicles) <= 1e-9),
    ).ms / 1000
  );
}

/** For each road into a controlled signal that some vehicle has used. */
export function measureWaits(
  signals: readonly ControlledSignal[],
  waits: readonly Wait[],
): ApproachWaits[] {
  const bySignal = group(waits, ({ signal }) => signal);
  return signals.flatMap(({ index, plan, entryLanes }) => {
    const edgeOf = ({ link }: Wait): string => edgeOfLane(entryLanes[link] ?? '');
    return [...group(bySignal.get(index) ?? [], edgeOf)].map(([approach, onApproach]) => ({
      signal: plan.id,
      approach,
      vehicles: sum(onApproach.map(({ vehicles }) => vehicles)),
      p95: quantileOf(onApproach, 0.95),
      longest: quantileOf(onApproach, 1),
    }));
  });
}
