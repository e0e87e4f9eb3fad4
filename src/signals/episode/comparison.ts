import { group } from 'd3-array';
import { sum } from 'es-toolkit';
import type { ApproachWaits, Evaluation, Lock, Unsafe } from '../../../schemas/evaluations.ts';
import { at, mean } from '../../base/collections.ts';
import { type Estimate, estimateOf } from '../../base/statistics.ts';

export interface EvaluatedRun extends Evaluation {
  readonly scenario: string;
  readonly policy: string;
  readonly seed: number;
}

const AVERAGED = [
  'personDelay',
  'travelTime',
  'waitingTime',
  'queue',
  'throughput',
  'unfinished',
  'teleports',
] as const;

/** A policy on a scenario. Measures are means over the seeds, but for the longest times and the answers. */
export interface Summary extends Pick<
  EvaluatedRun,
  | 'scenario'
  | 'policy'
  | (typeof AVERAGED)[number]
  | 'busDelay'
  | 'pedestrianDelay'
  | 'approaches'
  | 'answers'
  | 'longestRed'
> {
  readonly seeds: number[];
  readonly delay: Estimate;
  /** Those of all the seeds. */
  readonly locks: (Lock & { readonly seed: number })[];
  readonly unsafe: (Unsafe & { readonly seed: number })[];
  readonly worst: { readonly seed: number; readonly delay: number };
  /** Its delay less that of the scenario's first policy, seed by seed. Null for that policy. */
  readonly difference: (Estimate & { readonly from: string }) | null;
}

/** `runs` and `others` must have the same seeds. */
function pairedDifference(
  runs: readonly EvaluatedRun[],
  others: readonly EvaluatedRun[],
): Estimate {
  const otherDelays = new Map(others.map(({ seed, delay }) => [seed, delay]));
  return estimateOf(runs.map(({ seed, delay }) => delay - (otherDelays.get(seed) ?? NaN)));
}

function approachesOver(runs: readonly EvaluatedRun[]): ApproachWaits[] {
  const all = runs.flatMap(({ approaches }) => approaches);
  const byPlace = group(all, ({ signal, approach }) => JSON.stringify([signal, approach]));
  return [...byPlace.values()].map((atPlace) => ({
    ...at(atPlace, 0),
    vehicles: Math.round(sum(atPlace.map(({ vehicles }) => vehicles)) / runs.length),
    p95: mean(atPlace.map(({ p95 }) => p95)),
    longest: Math.max(...atPlace.map(({ longest }) => longest)),
  }));
}

type ModeDelay = 'busDelay' | 'pedestrianDelay';

/** Over the runs that had any buses, or any pedestrians. */
export function meanOfMode(
  runs: readonly Pick<Evaluation, ModeDelay>[],
  mode: ModeDelay,
): number | null {
  const delays = runs.flatMap((run) => run[mode] ?? []);
  return delays.length > 0 ? mean(delays) : null;
}

function summaryOf(runs: readonly EvaluatedRun[], first: readonly EvaluatedRun[]): Summary {
  const { scenario, policy } = at(runs, 0);
  const { seed, delay } = runs.reduce((worst, run) => (run.delay > worst.delay ? run : worst));
  const count = (format: keyof Evaluation['answers']): number =>
    sum(runs.map((run) => run.answers[format]));
  const means = AVERAGED.map((measure) => [measure, mean(runs.map((run) => run[measure]))]);
  return {
    scenario,
    policy,
    seeds: runs.map((run) => run.seed),
    delay: estimateOf(runs.map((run) => run.delay)),
    worst: { seed, delay },
    difference:
      runs === first ? null : { ...pairedDifference(runs, first), from: at(first, 0).policy },
    ...(Object.fromEntries(means) as Pick<Summary, (typeof AVERAGED)[number]>),
    busDelay: meanOfMode(runs, 'busDelay'),
    pedestrianDelay: meanOfMode(runs, 'pedestrianDelay'),
    approaches: approachesOver(runs),
    longestRed: Math.max(...runs.map((run) => run.longestRed)),
    locks: runs.flatMap((run) => run.locks.map((lock) => ({ seed: run.seed, ...lock }))),
    unsafe: runs.flatMap((run) => run.unsafe.map((fault) => ({ seed: run.seed, ...fault }))),
    answers: { strict: count('strict'), partial: count('partial'), invalid: count('invalid') },
  };
}

/** One for each scenario and policy, in the order in which they first appear. */
export function summariesOf(runs: readonly EvaluatedRun[]): Summary[] {
  return [...group(runs, ({ scenario }) => scenario).values()].flatMap((scenarioRuns) => {
    const byPolicy = [...group(scenarioRuns, ({ policy }) => policy).values()];
    return byPolicy.map((each) => summaryOf(each, at(byPolicy, 0)));
  });
}
