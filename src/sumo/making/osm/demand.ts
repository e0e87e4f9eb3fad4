import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { range, sum } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import type { OnProgress } from '../../../base/process-pool.ts';
import { between, type Random } from '../../../base/random.ts';
import { hull, type Span } from '../../scenario/demand.ts';
import { parseXml } from '../../scenario/xml.ts';
import type { ScenarioFiles } from '../folder.ts';
import type { Tools } from '../tools.ts';
import { arrivalTimes, checkVehicleCount, type Trip } from '../traffic.ts';
import type { Count } from './counts/merge.ts';
import { slicesOf } from './counts/read.ts';
import { fitRoutes } from './fit.ts';
import { keysOf, type RoadNetwork, turnKey } from './network.ts';
import { indexRoutes, type Route } from './routes.ts';

const keysOfCount = ({ places }: Count): string[] =>
  places.map(([from = '', to]) => (to === undefined ? from : turnKey(from, to)));

export interface Demand {
  readonly span: Span;
  readonly departures: readonly Pick<Trip, 'depart' | 'edges'>[];
  /** By count, the vehicles that are sent past it. */
  readonly fitted: readonly number[];
}

/** `flows` are vehicles an hour, by route. */
export function randomDemand(
  routes: readonly Route[],
  flows: readonly number[],
  duration: number,
  random: Random,
): Demand {
  checkVehicleCount((sum(flows) * duration) / 3600, 'Lower --duration or --load.');
  const departures = routes.flatMap(({ edges }, route) =>
    arrivalTimes(at(flows, route), duration, random).map((depart) => ({ depart, edges })),
  );
  return { span: { begin: 0, end: duration }, departures, fitted: [] };
}

/** Fits each interval on its own. `prior` is vehicles an hour, by route. */
export async function fitDemand(
  routes: readonly Route[],
  prior: readonly number[],
  counts: readonly Count[],
  network: RoadNetwork,
  random: Random,
): Promise<Demand> {
  const passing = indexRoutes(routes.map(({ edges }) => keysOf(edges)));
  const routesPast = counts.map((count) =>
    keysOfCount(count).flatMap((key) => passing.get(key) ?? []),
  );
  const countedEdges = new Set(counts.flatMap(({ places }) => places.map(([id]) => id)));
  // A vehicle sets out early by the time that it needs to reach its first count.
  const leads = routes.map(({ edges }) => {
    const before = edges.slice(0, edges.findIndex((id) => countedEdges.has(id)) + 1);
    return sum(before.map((id) => network.edges.get(id)?.seconds ?? 0));
  });
  const departures: Pick<Trip, 'depart' | 'edges'>[] = [];
  const fitted = counts.map(() => 0);
  for (const { begin, end } of slicesOf(counts)) {
    const active = [...counts.entries()].filter(
      ([, count]) => count.begin <= begin && end <= count.end,
    );
    const targets = active.map(([index, count]) => ({
      routes: at(routesPast, index),
      vehicles: (count.vehicles * (end - begin)) / (count.end - count.begin),
    }));
    const vehicles = fitRoutes(
      prior.map((hourly) => (hourly * (end - begin)) / 3600),
      targets,
    );
    checkVehicleCount(departures.length + sum(vehicles), 'Give counts for a shorter time.');
    for (const [index] of active)
      fitted[index] =
        at(fitted, index) + sum(at(routesPast, index).map((route) => at(vehicles, route)));
    for (const [route, { edges }] of routes.entries()) {
      for (const time of range(at(vehicles, route)).map(() => between(begin, end, random)))
        departures.push({
          depart: time < at(leads, route) ? time : time - at(leads, route),
          edges,
        });
    }
    await yieldToEvents();
  }
  const { begin, end } = hull(counts);
  const first = departures.reduce((earliest, { depart }) => Math.min(earliest, depart), begin);
  return { span: { begin: Math.floor(first), end }, departures, fitted };
}

/** By count, the vehicles that leave its edge in its interval, under the network's own programs. */
export async function simulateCounts(
  tools: Tools,
  { network, routes, window }: ScenarioFiles,
  counts: readonly Count[],
  onProgress: OnProgress,
): Promise<number[]> {
  const driven = await tools({
    tool: 'sumo',
    inputs: { 'net-file': network, 'route-files': routes },
    output: 'vehroute-output',
    watch(tail) {
      const time = Number(/arrival="([\d.]+)"/.exec(tail)?.[1]);
      if (time) onProgress((time - window.begin) / (window.end - window.begin));
    },
    options: [
      '--begin',
      String(window.begin),
      '--end',
      String(window.end),
      '--no-step-log',
      '--vehroute-output.exit-times',
      '--vehroute-output.write-unfinished',
      '--time-to-teleport',
      '-1',
    ],
  });
  const countsAt = indexRoutes(counts.map(keysOfCount));
  const simulated = counts.map(() => 0);
  for (const { children } of parseXml(Buffer.from(driven), ['vehicle']).children) {
    const { edges = '', exitTimes = '' } = at(children, 0).attributes;
    const exits = exitTimes.split(' ').map(parseFloat);
    // Keys alternate between an edge and the turn that leaves it.
    for (const [position, key] of keysOf(edges.split(' ')).entries()) {
      const time = exits[position >> 1] ?? NaN;
      for (const index of countsAt.get(key) ?? []) {
        const { begin, end } = at(counts, index);
        if (begin <= time && time < end) simulated[index] = at(simulated, index) + 1;
      }
    }
  }
  return simulated;
}
