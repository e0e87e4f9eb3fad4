import { range, sum, sumBy } from 'es-toolkit';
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

/**
 * Whole numbers of vehicles on routes that meet the targets, in proportions near those of `prior`.
 * Each round scales a route by the mean ratio of counted to fitted along it. That tends to the best
 * fit if counts are Poisson draws, so counts that contradict each other share the error.
 */
export function fitRoutes(prior: readonly number[], targets: readonly Target[]): number[] {
  const passed = prior.map((): number[] => []);
  for (const [index, { routes }] of targets.entries())
    for (const route of routes) at(passed, route).push(index);
  // Routes that pass the same counts keep their proportions, and are fitted as one.
  const bundles = new Map<
    string,
    { counts: number[]; routes: number[]; prior: number; flow: number }
  >();
  for (const [route, counts] of passed.entries()) {
    const bundle = bundles.get(String(counts)) ?? { counts, routes: [], prior: 0, flow: 0 };
    bundles.set(String(counts), bundle);
    bundle.routes.push(route);
    bundle.flow = bundle.prior += at(prior, route);
  }
  const counted = [...bundles.values()].filter(({ counts }) => counts.length > 0);
  for (let round = 0; round < ROUNDS; round++) {
    const fitted = new Float64Array(targets.length);
    for (const { counts, flow } of counted)
      for (const count of counts) fitted[count] = at(fitted, count) + flow;
    const ratios = targets.map(({ vehicles }, count) => vehicles / (fitted[count] || 1));
    for (const bundle of counted)
      bundle.flow *= sumBy(bundle.counts, (count) => at(ratios, count)) / bundle.counts.length;
  }
  // Where nobody counted, traffic falls with the counts, and never rises above the prior.
  const unseen = bundles.get('');
  if (unseen)
    unseen.flow *= Math.min(
      1,
      sum(counted.map(({ flow }) => flow)) / (sum(counted.map((b) => b.prior)) || Infinity),
    );

  // Each rounding makes up for those before it on the same counts.
  const vehicles = range(prior.length).fill(0);
  const excess = new Float64Array(targets.length);
  for (const { counts, routes, prior: total, flow } of [...bundles.values()].sort(
    (a, b) => b.counts.length - a.counts.length,
  )) {
    const wanted = flow - sum(counts.map((count) => at(excess, count))) / (counts.length || 1);
    const whole = Math.min(Math.ceil(flow - 1e-3), Math.max(Math.floor(flow), Math.round(wanted)));
    for (const count of counts) excess[count] = at(excess, count) + whole - flow;
    let due = 0.5;
    for (const route of routes) {
      due += (whole * at(prior, route)) / (total || 1);
      due -= vehicles[route] = Math.floor(due);
    }
  }
  return vehicles;
}
