/** Charges the time that a run's travellers lost to the signals on their ways. */
import { group } from 'd3-array';
import { sum, sumBy } from 'es-toolkit';
import type { PeopleWeights } from '../../../schemas/evaluations.ts';
import type { TimingOutcome } from '../../../schemas/retimings.ts';
import { at } from '../../base/collections.ts';
import type { CityNetwork, Road } from '../../sumo/making/districts/city-network.ts';
import type { Journey } from '../../sumo/making/districts/journeys.ts';
import type { Trip, TripOutput } from '../../sumo/simulator/trips.ts';
import { personSeconds } from '../control/people.ts';
import type { PassesOn, RouteFlow } from './neighbours.ts';

/**
 * How much of a loss a signal answers for, with each further signal between it and that loss. With
 * much less, a bottleneck gains by moving its queue to the next one.
 */
const FADING = 0.9;

/** In seconds on a road. A fast driver loses time without ever being slower than the limit. */
const LEAST_LOSS = 0.01;

export interface RunRecord {
  readonly network: CityNetwork;
  readonly journeys: readonly Journey[];
  readonly output: TripOutput;
  /** When the run stopped, in seconds. */
  readonly end: number;
  readonly busTypes: ReadonlySet<string>;
  readonly hasRiders: boolean;
  /** The road on which a vehicle was to enter, if the demand tells. */
  readonly firstRoadOf: (vehicle: string) => string | undefined;
}

/** A vehicle's trip. It also stands for a share of those that could not enter where it did. */
export interface Drive extends RouteFlow {
  /** By road, in person-seconds. The wait to enter counts for the first. */
  readonly losses: readonly number[];
}

function peopleIn(
  { busTypes, hasRiders, end }: RunRecord,
  trip: Trip,
  rides: Journey['rides'],
  weights: PeopleWeights,
): number {
  const ridden = sumBy(rides, ({ from, until }) => Math.max(0, Math.min(until, end) - from));
  const riders = hasRiders ? ridden / Math.max(1, trip.duration) : null;
  const buses = busTypes.has(trip.type) ? 1 : 0;
  return personSeconds({ vehicles: 1, buses, riders, pedestrians: 0 }, weights);
}

/** SUMO's time loss of a trip, shared among its roads by the time beyond that at the speed limit. */
function lossesByRoad({ roads, times }: Journey, trip: Trip, end: number): number[] {
  const beyond = roads.map(({ length, speed }, index) =>
    Math.max(LEAST_LOSS, Math.min(at(times, index + 1), end) - at(times, index) - length / speed),
  );
  const scale = trip.timeLoss / sum(beyond);
  return beyond.map((seconds, index) => scale * seconds + (index === 0 ? trip.departDelay : 0));
}

/** The trips of a run, and the person-seconds of those that waited where nobody entered at all. */
export function drivesIn(
  record: RunRecord,
  weights: PeopleWeights,
): { drives: Drive[]; unplaced: number } {
  const { journeys, output, end, firstRoadOf } = record;
  const trips = new Map(output.trips.map((trip) => [trip.id, trip]));
  const driven = journeys.flatMap((journey) => {
    const trip = journey.isWalk ? undefined : trips.get(journey.traveller.attributes.id ?? '');
    return trip ? [{ journey, trip }] : [];
  });
  const waiting = group(
    output.trips.filter(({ entered }) => !entered),
    ({ id }) => firstRoadOf(id),
  );
  const waitOf = (trip: Trip): number => trip.departDelay * peopleIn(record, trip, [], weights);

  const drives: Drive[] = [];
  for (const [road, entered] of group(driven, ({ journey }) => at(journey.roads, 0).id)) {
    const behind = waiting.get(road) ?? [];
    waiting.delete(road);
    const vehicles = 1 + behind.length / entered.length;
    const waitBehind = sumBy(behind, waitOf) / entered.length;
    for (const { journey, trip } of entered) {
      const people = peopleIn(record, trip, journey.rides, weights);
      const losses = lossesByRoad(journey, trip, end).map(
        (seconds, index) => people * seconds + (index === 0 ? waitBehind : 0),
      );
      drives.push({ roads: journey.roads, vehicles, people: people * vehicles, losses });
    }
  }
  return { drives, unplaced: sumBy([...waiting.values()].flat(), waitOf) };
}

/** Person-seconds lost on the way up to a signal. */
interface Leg {
  readonly signal: string;
  readonly lost: number;
}

/** What is lost after the last signal counts for that one. */
function legsOfDrive({ roads, losses }: Drive, passesOn: PassesOn): Leg[] {
  return passesOn(roads).map(({ turn, place }, order, passes) => {
    const first = (passes[order - 1]?.place ?? -1) + 1;
    const end = order === passes.length - 1 ? undefined : place + 1;
    return { signal: turn.signal, lost: sum(losses.slice(first, end)) };
  });
}

/** People walk a road in either direction. */
function signalsWalkedBy({ signalAt }: CityNetwork, roads: readonly Road[]): string[] {
  return roads.slice(1).flatMap((next, index) => {
    const { from, to } = at(roads, index);
    return signalAt.get([next.from, next.to].includes(to) ? to : from) ?? [];
  });
}

/** A walker's loss is shared evenly among the signals passed. */
function legsOfWalks({ network, journeys, output }: RunRecord, weight: number): Leg[][] {
  const walksOf = group(
    journeys.filter(({ isWalk }) => isWalk),
    ({ traveller }) => traveller.attributes.id,
  );
  return output.walkers.flatMap((walker, index) => {
    const walks = walksOf.get(walker) ?? [];
    const signals = walks.flatMap(({ roads }) => signalsWalkedBy(network, roads));
    const lost = (weight * at(output.walkLosses, index)) / signals.length;
    return signals.map((signal) => [{ signal, lost }]);
  });
}

export function outcomeOf(
  record: RunRecord,
  signals: readonly string[],
  passesOn: PassesOn,
  weights: PeopleWeights,
): TimingOutcome {
  const { drives, unplaced } = drivesIn(record, weights);
  const totals = new Map(signals.map((id) => [id, { id, lost: 0, affected: unplaced }]));
  const trips = [
    ...drives.map((drive) => legsOfDrive(drive, passesOn)),
    ...legsOfWalks(record, weights.pedestrianWeight),
  ];
  for (const legs of trips) {
    for (const [order, { signal, lost }] of legs.entries()) {
      const total = totals.get(signal);
      if (!total) continue;
      total.lost += lost;
      // A signal's offset decides about the leg after it as much as about the one before.
      total.affected += sumBy(legs, (leg, other) => {
        const between = other > order ? other - order - 1 : order - other;
        return FADING ** between * leg.lost;
      });
    }
  }
  const driving = sumBy(drives, ({ losses }) => sum(losses));
  const walking = weights.pedestrianWeight * sum(record.output.walkLosses);
  return { lost: driving + unplaced + walking, signals: [...totals.values()] };
}
