import { mean } from '../../base/collections.ts';
import type { CalibratedSite, Measure } from '../engine.ts';
import { RAW_COST_UNIT, rewardOf } from '../objective.ts';
import type { Tally } from './queues.ts';

/** A zero divisor gives 1. */
function ratio(value: number, largest = 0): number {
  return largest === 0 ? 1 : value / largest;
}

/** As `ratio`, but zero stays zero. */
export function scaled(value: number, largest?: number): number {
  return value === 0 ? 0 : ratio(value, largest);
}

/** Of the indices from `start` up to `end`. With none, it is 0. */
function meanOver(start: number, end: number, of: (index: number) => number): number {
  let total = 0;
  for (let index = start; index < end; index++) total += of(index);
  return end > start ? total / (end - start) : 0;
}

/** The mean of the four tiers, each the mean of its owners' components. */
function costOf({ sizes, extremes }: CalibratedSite, { cost }: Tally): number {
  const { clients, firstEdge, cloud } = sizes;
  const part = (name: keyof typeof cost, index: number): number =>
    ratio(cost[name][index] ?? 0, extremes.cost[name][index]);
  const pair = (name: 'power' | 'haul', owner: number): number =>
    part(name, 2 * owner) + part(name, 2 * owner + 1);
  return mean([
    meanOver(0, clients, (client) => (pair('power', client) + part('busy', client)) / 3),
    meanOver(clients, firstEdge, (server) => part('busy', server)),
    meanOver(firstEdge, cloud, (edge) => (pair('haul', edge - firstEdge) + part('busy', edge)) / 3),
    part('busy', cloud),
  ]);
}

/** The mean of the five families: delay, lc, vc, ec and cc. */
function driftOf({ sizes, extremes: { rise, fall } }: CalibratedSite, { drift }: Tally): number {
  const { clients, firstEdge, cloud } = sizes;
  const family = (name: keyof typeof drift, start: number, end: number): number =>
    meanOver(start, end, (owner) => {
      const value = drift[name][owner] ?? 0;
      return scaled(Math.abs(value), (value > 0 ? rise : fall)[name][owner]);
    });
  return mean([
    family('delay', 0, clients),
    family('computing', 0, clients),
    family('computing', clients, firstEdge),
    family('computing', firstEdge, cloud),
    family('computing', cloud, cloud + 1),
  ]);
}

export function measuresOf(
  site: CalibratedSite,
  tally: Tally,
): Record<Exclude<Measure, 'backlog'>, number> {
  const cost = costOf(site, tally);
  const drift = driftOf(site, tally);
  const admitted = tally.tasks === 0 ? 0 : tally.admitted / tally.tasks;
  const reward = rewardOf(admitted, cost, drift, site.parameters);
  const watts = tally.cost.power.reduce((total, power) => total + power, 0);
  return { reward, cost, rawCost: watts + RAW_COST_UNIT * tally.work, drift, admitted };
}
