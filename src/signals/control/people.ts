/** How vehicles and pedestrians are counted as people. */
import type { PeopleWeights } from '../../../schemas/evaluations.ts';
import { BUS_CLASSES } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import type { Observation } from './observation.ts';

export const DEFAULT_PEOPLE: PeopleWeights = {
  carOccupancy: 1.3,
  busOccupancy: 20,
  riderWeight: 1,
  pedestrianWeight: 1,
};

export function isBus({ vehicles }: Observation, vehicle: number): boolean {
  return BUS_CLASSES.includes(at(vehicles.class, vehicle));
}

/** The people in a vehicle beyond those of a car: its simulated riders, or else a bus's usual load. */
export function ridersIn(observation: Observation, vehicle: number): number {
  const assumed = isBus(observation, vehicle) ? DEFAULT_PEOPLE.busOccupancy : 0;
  return observation.vehicles.riders?.[vehicle] ?? assumed;
}

/** Seconds lost, by mode. `riders` is null where SUMO simulates none. */
interface DelayByMode {
  readonly vehicles: number;
  readonly buses: number;
  readonly riders: number | null;
  readonly pedestrians: number;
}

/** Weighted person-seconds. Every vehicle holds a car's people, and a bus holds riders besides. */
export function personSeconds(delay: DelayByMode, weights: PeopleWeights): number {
  const { carOccupancy, busOccupancy, riderWeight, pedestrianWeight } = weights;
  const riders = delay.riders ?? (busOccupancy - carOccupancy) * delay.buses;
  return (
    carOccupancy * delay.vehicles + riderWeight * riders + pedestrianWeight * delay.pedestrians
  );
}

/** The same in SQL, over an outcome whose columns have a prefix. Rows from before modes count as cars. */
export function personSecondsSql(prefix: string, weights: PeopleWeights): string {
  const times = (factor: number, sql: string): string => `'${factor}'::DOUBLE * ${sql}`;
  const assumed = times(weights.busOccupancy - weights.carOccupancy, `${prefix}bus_delay`);
  return `(${[
    times(weights.carOccupancy, `${prefix}delay`),
    times(weights.riderWeight, `coalesce(${prefix}rider_delay, ${assumed}, 0)`),
    times(weights.pedestrianWeight, `coalesce(${prefix}pedestrian_delay, 0)`),
  ].join(' + ')})`;
}
