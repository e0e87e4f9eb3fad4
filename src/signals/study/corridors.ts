/** Finds corridors: chains of coordinated signals, along the roads that most of their traffic takes. */
import { greatest, group } from 'd3-array';
import { sumBy } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import type { RouteCount } from './run.ts';
import { courseOf, type Streets } from './streets.ts';

/** A corridor goes on past a signal where at least this share of its traffic does. */
const LEAST_THROUGH_SHARE = 0.25;

/** Metres of road before the first signal and after the last that belong to a corridor. */
export const MARGIN = 150;

/** From one signal to the next. Its first road is an approach of the one, and its last of the other. */
interface Leg extends RouteCount {
  readonly from: string;
  readonly to: string;
}

export interface Chain {
  readonly signals: readonly string[];
  /** The roads through the signals, in their order and against it. */
  readonly outbound: readonly number[];
  readonly inbound: readonly number[] | undefined;
  /** From one signal to the next, in both directions, as a mean over the chain. */
  readonly vehicles: number;
}

export const pairKey = (signals: readonly string[]): string => JSON.stringify(signals.toSorted());

const pairOf = ({ from, to }: Leg): string => pairKey([from, to]);
const firstRoad = ({ roads }: RouteCount): number => at(roads, 0);
const lastRoad = ({ roads }: RouteCount): number => at(roads, roads.length - 1);
const vehiclesOn = (routes: readonly RouteCount[]): number => sumBy(routes, (one) => one.vehicles);

/** The busiest is first. */
function legsOf(streets: Streets, routes: readonly RouteCount[]): Leg[] {
  const single = routes.flatMap(({ roads, vehicles }) => {
    const lines = courseOf(streets, roads).stopLines.filter(
      ({ movement }, index, all) => movement.signal !== all[index - 1]?.movement.signal,
    );
    return lines.slice(1).map((line, index): Leg => {
      const { movement, place } = at(lines, index);
      const between = roads.slice(place, line.place + 1);
      return { from: movement.signal, to: line.movement.signal, roads: between, vehicles };
    });
  });
  return [...group(single, ({ roads }) => roads.join()).values()]
    .map((same) => ({ ...at(same, 0), vehicles: vehiclesOn(same) }))
    .sort((a, b) => b.vehicles - a.vehicles);
}

const signalsOn = (legs: readonly Leg[]): string[] => [
  at(legs, 0).from,
  ...legs.map(({ to }) => to),
];

/**
 * Adds the busiest of the `open` legs at either end, for as long as enough of the traffic goes through.
 * A two-way street does not grow into a one-way street, as its diagram would lose a direction.
 */
function grown(seed: Leg, open: readonly Leg[], all: readonly Leg[]): Leg[] {
  const chain = [seed];
  const isNew = (signal: string): boolean =>
    !chain.some(({ from, to }) => signal === from || signal === to);
  const goesThrough = (leg: Leg): boolean => {
    const arriving = all.filter((one) => lastRoad(one) === firstRoad(leg));
    return leg.vehicles >= LEAST_THROUGH_SHARE * vehiclesOn(arriving);
  };
  const isTwoWay = (legs: readonly Leg[]): boolean =>
    legsThrough(signalsOn(legs).reverse(), all) !== undefined;
  const fits = (legs: readonly Leg[]): boolean => isTwoWay(legs) || !isTwoWay(chain);
  for (;;) {
    const first = at(chain, 0);
    const last = at(chain, chain.length - 1);
    const after = open.find((leg) => firstRoad(leg) === lastRoad(last) && isNew(leg.to));
    const before = open.find((leg) => lastRoad(leg) === firstRoad(first) && isNew(leg.from));
    if (after && goesThrough(after) && fits([...chain, after])) chain.push(after);
    else if (before && goesThrough(first) && fits([before, ...chain])) chain.unshift(before);
    else return chain;
  }
}

/** The busiest legs that join up and pass the signals in their order, if any do. */
function legsThrough(
  [from, ...onward]: readonly string[],
  legs: readonly Leg[],
  start?: number,
): Leg[] | undefined {
  if (onward.length === 0) return [];
  for (const leg of legs) {
    if (leg.from !== from || leg.to !== onward[0]) continue;
    if (start !== undefined && firstRoad(leg) !== start) continue;
    const rest = legsThrough(onward, legs, lastRoad(leg));
    if (rest) return [leg, ...rest];
  }
  return undefined;
}

/** The roads of some legs, with those that most of their traffic comes from and goes on to. */
function pathOf(
  { lengths }: Streets,
  legs: readonly Leg[],
  routes: readonly RouteCount[],
): number[] {
  const path = [firstRoad(at(legs, 0)), ...legs.flatMap(({ roads }) => roads.slice(1))];
  /** The road that most routes have beyond two consecutive ones, in the direction of `step`. */
  const beyond = (inner: number, outer: number, step: number): number | undefined => {
    const byRoad = group(routes, ({ roads }) => {
      const place = roads.indexOf(outer);
      return place >= 0 && roads[place - step] === inner ? roads[place + step] : undefined;
    });
    const known = [...byRoad].filter(([road]) => road !== undefined && !path.includes(road));
    return greatest(known, ([, same]) => vehiclesOn(same))?.[0];
  };
  for (let metres = at(lengths, at(path, 0)); metres < MARGIN;) {
    const road = beyond(at(path, 1), at(path, 0), -1);
    if (road === undefined) break;
    path.unshift(road);
    metres += at(lengths, road);
  }
  for (let metres = 0; metres < MARGIN;) {
    const road = beyond(at(path, path.length - 2), at(path, path.length - 1), 1);
    if (road === undefined) break;
    path.push(road);
    metres += at(lengths, road);
  }
  return path;
}

/** `ties` has the `pairKey` of each two signals that should be coordinated. Each is in one chain. */
export function chainsOf(
  streets: Streets,
  routes: readonly RouteCount[],
  ties: ReadonlySet<string>,
): Chain[] {
  const legs = legsOf(streets, routes);
  const chains: Chain[] = [];
  let open = legs.filter((leg) => ties.has(pairOf(leg)));
  while (open.length > 0) {
    const outbound = grown(at(open, 0), open, legs);
    const signals = signalsOn(outbound);
    const inbound = legsThrough(signals.toReversed(), legs);
    const pairs = new Set(outbound.map(pairOf));
    chains.push({
      signals,
      outbound: pathOf(streets, outbound, routes),
      inbound: inbound && pathOf(streets, inbound, routes),
      vehicles: vehiclesOn(legs.filter((leg) => pairs.has(pairOf(leg)))) / pairs.size,
    });
    open = open.filter((leg) => !pairs.has(pairOf(leg)));
  }
  return chains;
}
