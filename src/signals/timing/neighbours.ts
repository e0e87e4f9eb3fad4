/** Which signals send how much traffic to which. */
import { group } from 'd3-array';
import { sumBy } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import type { CityNetwork, Road } from '../../sumo/making/districts/city-network.ts';

/** In metres. A platoon has dispersed by the time that it has gone further. */
const LONGEST_TIE = 800;

/** Vehicles an hour in both directions, for each metre between two signals, from which coordination pays. */
const LEAST_COUPLING = 1;

/** From one road to another, over a signal's stop line. It has a link for each pair of lanes. */
export interface Turn {
  readonly signal: string;
  readonly links: readonly number[];
  /** By link, the lane that it starts from. */
  readonly lanes: readonly string[];
}

/** The way from a turn at one signal to the stop line of the next. */
export interface Way extends Turn {
  readonly roads: readonly string[];
  readonly metres: number;
  /** At the speed limits. */
  readonly seconds: number;
}

/** The traffic that takes a turn, and has come the same way. */
export interface Movement extends Turn {
  /** An hour. */
  readonly vehicles: number;
  readonly people: number;
  /** Null where the signal before is not near. */
  readonly from: Way | null;
}

/** A turn on a route. It is at the end of `roads[place]`. */
export interface Pass {
  readonly turn: Turn;
  readonly place: number;
}

export type PassesOn = (roads: readonly Road[]) => Pass[];

/** Prepares to find where routes pass some signals. */
export function passesAt({ partsOf }: CityNetwork, signals: readonly string[]): PassesOn {
  const connections = [...partsOf.values()]
    .flat()
    .map(({ attributes }) => attributes)
    .filter(({ tl }) => tl !== undefined && signals.includes(tl));
  const turns = new Map<string, Turn>();
  for (const [key, between] of group(connections, ({ from = '', to = '' }) => `${from} ${to}`))
    turns.set(key, {
      signal: at(between, 0).tl ?? '',
      links: between.map(({ linkIndex }) => Number(linkIndex)),
      lanes: between.map(({ from = '', fromLane = '' }) => `${from}_${fromLane}`),
    });
  return (roads) =>
    roads.slice(1).flatMap((next, place) => {
      const turn = turns.get(`${at(roads, place).id} ${next.id}`);
      return turn ? [{ turn, place }] : [];
    });
}

/** A route, and the vehicles and people an hour that it stands for. */
export interface RouteFlow extends Pick<Movement, 'vehicles' | 'people'> {
  readonly roads: readonly Road[];
}

function wayFrom({ turn, place }: Pass, roads: readonly Road[], to: Pass): Way | null {
  const between = roads.slice(place + 1, to.place + 1);
  const metres = sumBy(between, ({ length }) => length);
  if (metres > LONGEST_TIE || turn.signal === to.turn.signal) return null;
  const seconds = sumBy(between, ({ length, speed }) => length / speed);
  return { ...turn, roads: between.map(({ id }) => id), metres, seconds };
}

export function movementsOf(flows: readonly RouteFlow[], passesOn: PassesOn): Movement[] {
  const single = flows.flatMap(({ roads, vehicles, people }) =>
    passesOn(roads).map((pass, order, passes): Movement => {
      const previous = passes[order - 1];
      const from = previous ? wayFrom(previous, roads, pass) : null;
      return { ...pass.turn, vehicles, people, from };
    }),
  );
  const keyOf = ({ signal, links, lanes, from }: Movement): string =>
    JSON.stringify([signal, links, lanes, from]);
  return [...group(single, keyOf).values()].map((same) => ({
    ...at(same, 0),
    vehicles: sumBy(same, ({ vehicles }) => vehicles),
    people: sumBy(same, ({ people }) => people),
  }));
}

/** Two signals that should be coordinated. */
export interface Tie {
  readonly signals: readonly [string, string];
  /** Vehicles an hour in both directions, for each metre between them. */
  readonly coupling: number;
}

/** The closest first. */
export function tiesOf(movements: readonly Movement[]): Tie[] {
  const single = movements.flatMap(({ signal, vehicles, from }): Tie[] => {
    if (!from) return [];
    const signals = [from.signal, signal].sort() as [string, string];
    return [{ signals, coupling: vehicles / Math.max(1, from.metres) }];
  });
  return [...group(single, ({ signals }) => JSON.stringify(signals)).values()]
    .map((same) => ({ ...at(same, 0), coupling: sumBy(same, ({ coupling }) => coupling) }))
    .filter(({ coupling }) => coupling >= LEAST_COUPLING)
    .sort((one, other) => other.coupling - one.coupling);
}
