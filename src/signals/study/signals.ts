/** A study's signals and their approaches, from the runs of all its policies. */
import { sumBy, uniq } from 'es-toolkit';
import type { ApproachResult, StudyApproach, StudySignal } from '../../../schemas/studies.ts';
import { at, mean } from '../../base/collections.ts';
import { estimateOf } from '../../base/statistics.ts';
import type { SignalLayout } from '../../sumo/scenario/layout.ts';
import type { ApproachMeasures, Counts } from './approaches.ts';
import { levelOf } from './levels.ts';
import { placeOn } from './playback.ts';
import { HOUR, type MeasuredRun } from './run.ts';
import type { Streets } from './streets.ts';

/** By policy, and then by seed. */
type Runs = readonly (readonly MeasuredRun[])[];

/** Anticlockwise from the east, the side that traffic with each heading comes from. */
const SIDES = ['W', 'SW', 'S', 'SE', 'E', 'NE', 'N', 'NW'] as const;

function servicesOf(runs: Runs, countsIn: (run: MeasuredRun) => Counts): StudySignal['results'] {
  const baseline = at(runs, 0).map(countsIn);
  return runs.map((policyRuns, policy) => {
    const counts = policyRuns.map(countsIn);
    const came = sumBy(counts, (one) => one.came);
    const delay = came > 0 ? sumBy(counts, ({ lost }) => lost) / came : null;
    const saved = counts.map(({ lost }, seed) => (at(baseline, seed).lost - lost) / HOUR);
    return {
      volume: mean(
        policyRuns.map(({ seconds }, seed) => (HOUR * at(counts, seed).crossed) / seconds),
      ),
      lostHours: mean(counts.map(({ lost }) => lost / HOUR)),
      savedHours: policy === 0 ? null : estimateOf(saved),
      delay,
      level: delay === null ? null : levelOf(delay),
    };
  });
}

function approachResults(runs: Runs, approach: number): ApproachResult[] {
  const measuresIn = (run: MeasuredRun): ApproachMeasures => at(run.approaches, approach);
  return servicesOf(runs, measuresIn).map((service, policy) => {
    const measures = at(runs, policy).map(measuresIn);
    const meanOf = (name: Exclude<keyof ApproachMeasures, 'forSignal'>): number =>
      mean(measures.map((one) => one[name]));
    const arrivals = meanOf('arrivals');
    return {
      ...service,
      queueMetres: meanOf('queueMetres'),
      queueVehicles: meanOf('queueVehicles'),
      arrivalsOnGreen: arrivals > 0 ? meanOf('arrivalsOnGreen') / arrivals : null,
      greens: meanOf('greens'),
      failedGreens: meanOf('failedGreens'),
    };
  });
}

function approachOf({ network, approaches }: Streets, runs: Runs, index: number): StudyApproach {
  const { road } = at(approaches, index);
  const lane = network.lanes.findLast((one) => one.road === road);
  const heading = lane ? placeOn(lane, lane.length).heading : 0;
  const side = (Math.round(heading / (Math.PI / 4)) + SIDES.length) % SIDES.length;
  const results = approachResults(runs, index);
  return { ...at(network.roads, road), road, from: at(SIDES, side), results };
}

function linksOf({ roads, laneIndex }: Streets, { links }: SignalLayout): StudySignal['links'] {
  return links.map(({ index, from, to, crossing }) => {
    const turn = roads.leaving.get(from)?.find((connection) => connection.to === to)?.via;
    const across = [from, to].find((id) => roads.lanes.get(id)?.use === 'crossing');
    return {
      index,
      lane: crossing === undefined ? (laneIndex.get(from) ?? null) : null,
      via: laneIndex.get(across ?? turn ?? '') ?? null,
    };
  });
}

/** The one that loses most under the baseline is first. */
function ranked<Item extends Pick<StudySignal, 'results'>>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => at(b.results, 0).lostHours - at(a.results, 0).lostHours);
}

export function signalsOf(streets: Streets, runs: Runs): StudySignal[] {
  const signals = [...streets.signals].map(([id, layout]): StudySignal => {
    const signalApproaches = streets.approaches.flatMap(({ signal }, index) =>
      signal === id ? [index] : [],
    );
    const results = servicesOf(runs, (run) => {
      const parts = signalApproaches.map((index) => at(run.approaches, index).forSignal);
      return {
        came: sumBy(parts, ({ came }) => came),
        crossed: sumBy(parts, ({ crossed }) => crossed),
        lost: sumBy(parts, ({ lost }) => lost),
      };
    });
    const approaches = signalApproaches.map((index) => approachOf(streets, runs, index));
    const names = uniq(approaches.flatMap(({ name }) => name ?? [])).sort();
    const { lostHours, level } = at(results, 0);
    return {
      id,
      name: names.join(' / ') || null,
      position: layout.position,
      lostHours,
      level,
      results,
      approaches: ranked(approaches),
      links: linksOf(streets, layout),
    };
  });
  return ranked(signals);
}
