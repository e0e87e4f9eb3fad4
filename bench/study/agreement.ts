// A study's measures beside what SUMO's own detectors give for the same run.
import { greatest, group, max, quantile, rollup, sum } from 'd3-array';
import { noop, uniq, uniqBy } from 'es-toolkit';
import { at } from '../../src/base/collections.ts';
import type { World } from '../../src/signals/episode/world.ts';
import type { ApproachMeasures } from '../../src/signals/study/approaches.ts';
import { type MeasuredRun, measureRun } from '../../src/signals/study/run.ts';
import { type Streets, streetsOf } from '../../src/signals/study/streets.ts';
import type { Span } from '../../src/sumo/scenario/demand.ts';
import { edgeOfLane } from '../../src/sumo/scenario/roads.ts';
import { readDetectors, type Readings, type Site, sitesOf } from './detectors.ts';

/** With fewer vehicles, a mean or a share says little. */
const FEWEST_VEHICLES = 30;

export const MEASURES = {
  vehicles: 'vehicles across the stop line (E1)',
  roadLost: 'seconds lost on a road (edgeData)',
  delay: 'control delay, s (E3)',
  queueMetres: '95% queue, m (E2)',
  queueVehicles: '95% queue, vehicles (E2)',
  onGreen: 'arrivals on green, % (advance E1)',
  failedGreens: 'failed greens (both E1)',
};

export interface Pair {
  readonly measure: keyof typeof MEASURES;
  readonly road: string;
  readonly study: number;
  readonly sumo: number;
}

interface Crossing {
  readonly vehicle: string | undefined;
  readonly time: number;
  readonly exit: string;
}

function crossingsAt({ connections }: Site, { stopLine }: Readings): Crossing[] {
  const all = connections.flatMap(({ via, to }) =>
    (stopLine.get(via) ?? []).map(({ vehID, time }) => ({
      vehicle: vehID,
      time: Number(time),
      exit: edgeOfLane(to),
    })),
  );
  // One that changes lanes over the loops trips two.
  return uniqBy(all, ({ vehicle }) => vehicle);
}

/** The greens towards an exit, each with the time at which it turned yellow and at which it turned red. */
function greensTo(exit: string, site: Site, { lights }: Readings): (Span & { yellow: number })[] {
  const links = site.connections.filter(({ to }) => edgeOfLane(to) === exit);
  const changes = lights.get(site.signal) ?? [];
  const letters = changes.map(({ state }) => {
    const letters = links.map(({ link }) => state[link]).join('');
    return /[GgsOo]/.test(letters) ? 'g' : /y/i.test(letters) ? 'y' : 'r';
  });
  const timeAt = (index: number): number => changes[index]?.time ?? Infinity;
  return [...letters.join('').matchAll(/(g(?:[gy]*g)?)y*/g)].map(
    ({ index, 0: all, 1: green = '' }) => ({
      begin: timeAt(index),
      yellow: timeAt(index + green.length),
      end: timeAt(index + all.length),
    }),
  );
}

/** By cycle, the 95th percentile of the most that the lanes' detectors show in one second. */
function jamOf(
  seconds: NonNullable<ReturnType<Readings['laneArea']['get']>>,
  ends: readonly number[],
  attribute: string,
  overLanes: (values: number[]) => number | undefined,
): number {
  const bySecond = rollup(
    seconds,
    (lanes) => overLanes(lanes.map((lane) => Number(lane[attribute]))),
    ({ begin }) => Number(begin),
  );
  const cycles = group(bySecond, ([time]) => ends.filter((end) => end <= time).length);
  return quantile([...cycles.values()], 0.95, (cycle) => max(cycle, ([, jam]) => jam)) ?? 0;
}

/** As a signal's own log gives them: a vehicle arrives when it would have, from the advance loop at the speed limit. */
function arrivalsAt(site: Site, readings: Readings): (Crossing & { arrival: number })[] {
  const seen = new Map(readings.advance.get(site.road)?.map(({ vehID, time }) => [vehID, time]));
  return crossingsAt(site, readings)
    .filter(({ vehicle }) => seen.has(vehicle))
    .map((one) => ({ ...one, arrival: Number(seen.get(one.vehicle)) + site.advanceSeconds }));
}

function pairsAt(site: Site, measures: ApproachMeasures, readings: Readings): Pair[] {
  const pair = (measure: Pair['measure'], study: number, sumo: number): Pair => ({
    measure,
    road: site.road,
    study,
    sumo,
  });
  const crossings = crossingsAt(site, readings);
  const volume = pair('vehicles', measures.crossed, crossings.length);
  // Detectors miss a queue that reaches back beyond them.
  if (measures.queueMetres >= site.covered || measures.crossed < FEWEST_VEHICLES) return [volume];

  const byExit = group(crossings, ({ exit }) => exit);
  const greens = new Map([...byExit.keys()].map((exit) => [exit, greensTo(exit, site, readings)]));
  const busiest = greatest(byExit, ([, same]) => same.length)?.[0] ?? '';
  const ends = (greens.get(busiest) ?? []).map(({ end }) => end).filter(Number.isFinite);
  const arrivals = arrivalsAt(site, readings);
  const onGreen = arrivals.filter(({ exit, arrival }) =>
    greens.get(exit)?.some(({ begin, yellow }) => begin <= arrival && arrival < yellow),
  );
  const failed = arrivals.flatMap(({ exit, arrival, time }) =>
    (greens.get(exit) ?? []).filter(({ begin, end }) => arrival < begin && end <= time),
  );
  const failedCycles = uniq(failed.map(({ end }) => ends.findIndex((cut) => end <= cut)));
  const jams = readings.laneArea.get(site.road) ?? [];
  return [
    volume,
    pair(
      'delay',
      measures.lost / measures.came,
      Number(readings.entryExit.get(site.road)?.[0]?.meanTimeLoss),
    ),
    pair('queueMetres', measures.queueMetres, jamOf(jams, ends, 'maxJamLengthInMeters', max)),
    pair('queueVehicles', measures.queueVehicles, jamOf(jams, ends, 'jamLengthInVehiclesSum', sum)),
    pair(
      'onGreen',
      (100 * measures.arrivalsOnGreen) / measures.arrivals,
      (100 * onGreen.length) / arrivals.length,
    ),
    pair('failedGreens', measures.failedGreens, failedCycles.filter((cycle) => cycle >= 0).length),
  ];
}

/**
 * `edgeData` knows nothing of the wait to enter, so roads on which vehicles enter are left out.
 * It counts a vehicle that stands across two edges on both, and a study where its front is.
 */
function roadPairs(
  { network, lanePlaces }: Streets,
  run: MeasuredRun,
  { edges }: Readings,
): Pair[] {
  const lanesOf = group(lanePlaces, ([, { road }]) => road);
  return network.roads.flatMap(({ id }, road): Pair[] => {
    const departed = Number(edges.get(id)?.[0]?.departed);
    if (departed > 0 || at(run.roadVehicles, road) < FEWEST_VEHICLES) return [];
    const parts = uniq((lanesOf.get(road) ?? []).map(([lane]) => edgeOfLane(lane)));
    const sumo = sum(parts, (edge) => Number(edges.get(edge)?.[0]?.timeLoss));
    return [{ measure: 'roadLost', road: id, study: at(run.roadLost, road), sumo }];
  });
}

export async function agreement(world: World, seed: number): Promise<Pair[]> {
  const streets = streetsOf(world.scenario);
  const run = await measureRun(world, 'fixed', seed, noop, { withPlayback: false });
  const readings = await readDetectors(world, streets, seed);
  return [
    ...sitesOf(streets).flatMap((site, index) =>
      pairsAt(site, at(run.approaches, index), readings),
    ),
    ...roadPairs(streets, run, readings),
  ];
}
