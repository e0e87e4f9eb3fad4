import { sumBy } from 'es-toolkit';
import type { PeopleWeights } from '../../../schemas/evaluations.ts';
import type { Reading } from '../../sumo/simulator/simulator.ts';
import { personSeconds } from '../control/people.ts';
import { type MixTerm, termsOf } from '../control/reward-sql.ts';
import { type Measures, measuresBetween } from './outcome-recorder.ts';

/** What some signals gained from one reading of a run to a later one. It is neither scaled nor clipped. */
export type StepReward = (start: Reading, end: Reading, signals: readonly number[]) => number;

/** A step lasts until the next decision, so the terms of its mix cannot name horizons. */
export function isStepReward(name: string): boolean {
  return name === 'queue-delta' || !!termsOf(name)?.every(({ horizon }) => horizon === undefined);
}

function amountOf(measures: Measures, { measure }: MixTerm, people: PeopleWeights): number {
  if (measure !== 'person_delay') return measures[measure] ?? 0;
  const delay = {
    vehicles: measures.delay,
    buses: measures.bus_delay ?? 0,
    riders: measures.rider_delay ?? null,
    pedestrians: measures.pedestrian_delay ?? 0,
  };
  return personSeconds(delay, people);
}

/** `name` is one that `isStepReward`. */
export function stepReward(name: string, people: PeopleWeights, hasRiders: boolean): StepReward {
  const terms = termsOf(name);
  return (start, end, signals) => {
    const measures = measuresBetween(start, end, { signals, hasRiders });
    if (terms) return sumBy(terms, (term) => term.weight * amountOf(measures, term, people));
    return measuresBetween(start, start, { signals, hasRiders }).queue - measures.queue;
  };
}
