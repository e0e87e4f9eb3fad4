import { group } from 'd3-array';
import { partition, range, sumBy } from 'es-toolkit';
import { at } from '../../../base/collections.ts';

/** How many vehicles should use a set of routes. */
export interface Target {
  readonly routes: readonly number[];
  readonly vehicles: number;
}

const ROUNDS = 300;

/** The usual measure of a modelled against a counted flow, both an hour. Below 5 is a good fit. */
export function geh(modelled: number, counted: number): number {
  return modelled === counted
    ? 0
    : Math.sqrt((2 * (modelled - counted) ** 2) / (modelled + counted));
}

/** Routes that pass the same counts. They keep their proportions, and are fitted as one. */
interface Bundle {
  /** Indices of targets, and of routes. */
  readonly counts: readonly number[];
  readonly routes: readonly number[];
  /** Vehicles on all its routes: before the fit, and by it. */
  readonly prior: number;
  flow: number;
}

function bundlesOf(prior: readonly number[], targets: readonly Target[]): Bundle[] {
  const passed = prior.map((): number[] => []);
  for (const [index, { routes }] of targets.entries())
    for (const route of routes) at(passed, route).push(index);
  const alike = group(range(prior.length), (route) => String(at(passed, route)));
  return [...alike.values()].map((routes) => {
    const total = sumBy(routes, (route) => at(prior, route));
    return { counts: at(passed, at(routes, 0)), routes, prior: total, flow: total };
  });
}

/**
 * Each round scales a bundle by the mean ratio of counted to fitted along it. That tends to the best
 * fit if counts are Poisson draws, so counts that contradict each other share the error.
 */
function scaleToTargets(bundles: readonly Bundle[], targets: readonly Target[]): void {
  const [counted, uncounted] = partition(bundles, ({ counts }) => counts.length > 0);
  for (let round = 0; round < ROUNDS; round++) {
    const fitted = new Float64Array(targets.length);
    for (const { counts, flow } of counted)
      for (const count of counts) fitted[count] = at(fitted, count) + flow;
    const ratios = targets.map(({ vehicles }, count) => vehicles / (fitted[count] || 1));
    for (const bundle of counted)
      bundle.flow *= sumBy(bundle.counts, (count) => at(ratios, count)) / bundle.counts.length;
  }
  // Where nobody counted, traffic falls with the counts, and never rises above the prior.
  const before = sumBy(counted, ({ prior }) => prior);
  const after = sumBy(counted, ({ flow }) => flow);
  for (const bundle of uncounted) bundle.flow *= Math.min(1, after / (before || Infinity));
}

/** Whole numbers of vehicles on routes that meet the targets, in proportions near those of `prior`. */
export function fitRoutes(prior: readonly number[], targets: readonly Target[]): number[] {
  const bundles = bundlesOf(prior, targets);
  scaleToTargets(bundles, targets);

  // Each rounding makes up for those before it on the same counts.
  const vehicles = prior.map(() => 0);
  const excess = new Float64Array(targets.length);
  const mostCountedFirst = bundles.toSorted((a, b) => b.counts.length - a.counts.length);
  for (const { counts, routes, prior: total, flow } of mostCountedFirst) {
    const wanted = flow - sumBy(counts, (count) => at(excess, count)) / (counts.length || 1);
    const whole = Math.min(Math.ceil(flow - 1e-3), Math.max(Math.floor(flow), Math.round(wanted)));
    for (const count of counts) excess[count] = at(excess, count) + whole - flow;
    let due = 0.5;
    for (const route of routes) {
      due += (whole * at(prior, route)) / (total || 1);
      vehicles[route] = Math.floor(due);
      due -= Math.floor(due);
    }
  }
  return vehicles;
}
