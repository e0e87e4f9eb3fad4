import { sumBy } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { APPROACH_RANGE } from '../../simulator/simulator.ts';
import { type CityNetwork, type Road, VEHICLE_SPACE } from './city-network.ts';
import { crowdedTimes, type Journey, roadsReached, type Stay } from './journeys.ts';

/** Junctions up to this many metres after a signal are kept, since a queue at one reaches back to it. */
const EXIT_RANGE = 100;

/** In metres. What a signal does takes longer than a horizon to be felt further away than this. */
const LONGEST_CORRIDOR = 800;

/** A queue that covers this share of the way between two signals is taken to reach the first. */
const REACHING_SHARE = 0.5;

/** A vehicle that takes this many seconds from one signal to the next was in a lock. */
const LOCKED_SECONDS = 300;

/** A row's cost grows with its district. A lock spans more signals than a queue does. */
const MAX_SIGNALS = 3;
const MAX_SIGNALS_AROUND_LOCK = 6;

/** The part of a city that a district covers. */
export interface Extent {
  readonly signals: readonly string[];
  /** These are kept whole, with every road that meets them. */
  readonly junctions: ReadonlySet<string>;
  /** How often a vehicle came up to one of its signals. */
  readonly approaches: number;
}

/** The traffic from one signal straight to another. */
interface Corridor {
  readonly signals: readonly [string, string];
  readonly junctions: Set<string>;
  readonly stays: Stay[];
  /** The vehicles that fit on the shortest way. */
  room: number;
}

/** What the vehicles that came up to a signal used of the city. */
interface Catchment {
  readonly junctions: Set<string>;
  approaches: number;
}

/** The junctions that a way passes within `metres`, before any signal. `end` is a road's far end. */
function junctionsAlong(
  network: CityNetwork,
  way: readonly Road[],
  end: 'from' | 'to',
  metres: number,
): string[] {
  const junctions: string[] = [];
  let distance = 0;
  for (const road of way) {
    distance += road.length;
    if (distance >= metres || network.signalAt.has(road[end])) break;
    junctions.push(road[end]);
  }
  return junctions;
}

function surveyTraffic(
  network: CityNetwork,
  journeys: readonly Journey[],
  signals: readonly string[],
): { catchments: Map<string, Catchment>; corridors: Corridor[] } {
  const catchments = new Map<string, Catchment>(
    signals.map((id) => [id, { junctions: new Set(), approaches: 0 }]),
  );
  for (const [junction, signal] of network.signalAt)
    catchments.get(signal)?.junctions.add(junction);

  const corridors = new Map<string, Corridor>();
  for (const journey of journeys.filter(({ isWalk }) => !isWalk)) {
    const { roads, times } = journey;
    let previous: { signal: string; index: number } | undefined;
    // The last road of a route leads through no junction.
    for (let index = 0; index < Math.min(roadsReached(journey), roads.length - 1); index++) {
      const signal = network.signalAt.get(at(roads, index).to);
      if (signal === undefined) continue;
      const catchment = catchments.get(signal);
      if (catchment) {
        const before = roads.slice(0, index + 1).reverse();
        const near = [
          ...junctionsAlong(network, before, 'from', APPROACH_RANGE),
          ...junctionsAlong(network, roads.slice(index + 1, -1), 'to', EXIT_RANGE),
        ];
        for (const junction of near) catchment.junctions.add(junction);
        catchment.approaches++;
      }
      const between = previous ? roads.slice(previous.index + 1, index + 1) : [];
      if (previous && sumBy(between, ({ length }) => length) <= LONGEST_CORRIDOR) {
        const key = JSON.stringify([previous.signal, signal]);
        const corridor: Corridor = corridors.get(key) ?? {
          signals: [previous.signal, signal],
          junctions: new Set(),
          stays: [],
          room: Infinity,
        };
        corridors.set(key, corridor);
        for (const { to } of between) corridor.junctions.add(to);
        corridor.stays.push({ from: at(times, previous.index + 1), until: at(times, index + 1) });
        const room = sumBy(between, ({ length, lanes }) => length * lanes) / VEHICLE_SPACE;
        corridor.room = Math.min(corridor.room, Math.max(1, room));
      }
      previous = { signal, index };
    }
  }
  return { catchments, corridors: [...corridors.values()] };
}

/**
 * Shares out `signals` among districts. Those whose queues reached each other, in a run that ended at
 * `end` seconds, come together, the fullest corridor first, for as long as a district has room.
 */
export function groupSignals(
  network: CityNetwork,
  journeys: readonly Journey[],
  signals: readonly string[],
  end: number,
): Extent[] {
  const { catchments, corridors } = surveyTraffic(network, journeys, signals);
  const secondsOf = ({ from, until }: Stay): number => Math.min(until, end) - from;
  const filled = corridors
    .filter(({ stays, room }) => crowdedTimes(stays, REACHING_SHARE * room).length > 0)
    .map((corridor) => ({ corridor, fullness: sumBy(corridor.stays, secondsOf) / corridor.room }))
    .sort((one, other) => other.fullness - one.fullness);

  const groupOf = new Map(signals.map((id) => [id, [id]]));
  for (const { corridor } of filled) {
    const [one, other] = corridor.signals.map((id) => groupOf.get(id));
    if (!one || !other || one === other) continue;
    const isLocked = corridor.stays.some((stay) => secondsOf(stay) >= LOCKED_SECONDS);
    const joined = [...one, ...other];
    if (joined.length > (isLocked ? MAX_SIGNALS_AROUND_LOCK : MAX_SIGNALS)) continue;
    for (const id of joined) groupOf.set(id, joined);
  }

  return [...new Set(groupOf.values())].map((members) => {
    const memberCatchments = members.flatMap((id) => catchments.get(id) ?? []);
    const within = corridors.filter((corridor) =>
      corridor.signals.every((id) => groupOf.get(id) === members),
    );
    return {
      signals: members.toSorted(),
      junctions: new Set(
        [...memberCatchments, ...within].flatMap(({ junctions }) => [...junctions]),
      ),
      approaches: sumBy(memberCatchments, ({ approaches }) => approaches),
    };
  });
}
