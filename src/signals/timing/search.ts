/** The search for a timing plan, apart from how its runs are done. It repeats exactly from its seed. */
import { range } from 'es-toolkit';
import { VALIDATION_SEEDS } from '../../../schemas/evaluations.ts';
import type { TimingOutcome } from '../../../schemas/retimings.ts';
import { at } from '../../base/collections.ts';
import { seededRandom, seedFrom } from '../../base/random.ts';
import { meanTiming, nextTiming, variationsOf } from './evolution.ts';
import { type Group, type GroupTiming, programsOf } from './groups.ts';
import type { FixedProgram } from './program.ts';
import { runsToScan, scanCycles } from './scan.ts';
import type { Counts } from './trial.ts';

export const FEWEST_RUNS = runsToScan(1);

/** The scan tries the usual number of cycles, or more if its share of the runs allows. */
const SCAN_SHARE = 0.1;
const USUAL_CYCLES = 4;
const MOST_CYCLES = 10;

/** More runs make larger generations, which keep more workers busy. */
const USUAL_GENERATIONS = 24;
const SMALLEST_GENERATION = 8;

const SETTLED_GENERATIONS = 16;

/** Steps shrink to this share of a full one. */
const LAST_STEP = 0.4;

export interface Schedule {
  readonly cycles: number;
  readonly generations: number;
  readonly size: number;
  /** In all. */
  readonly runs: number;
}

/** Shares out at most so many runs. */
export function scheduleOf(runs: number): Schedule {
  const most = Math.max(SCAN_SHARE * runs, Math.min(runs, runsToScan(USUAL_CYCLES)));
  const cycles = range(1, MOST_CYCLES + 1).findLast((count) => runsToScan(count) <= most) ?? 1;
  const left = runs - runsToScan(cycles);
  const size = Math.max(SMALLEST_GENERATION, 4 * Math.round(left / USUAL_GENERATIONS / 4));
  const generations = Math.floor(left / size);
  return { cycles, generations, size, runs: runsToScan(cycles) + generations * size };
}

/** The seed of a generation's traffic, which no test or validation has. The scan's is that of 0. */
export function trainingSeed(searchSeed: number, generation: number): number {
  return seedFrom(VALIDATION_SEEDS[1] + 1, seededRandom('retiming', searchSeed, generation)());
}

export interface Search {
  readonly groups: readonly Group[];
  /** Under the scenario's own programs, on the scan's traffic. */
  readonly counts: Counts;
  readonly schedule: Schedule;
  readonly seed: number;
}

export type SimulateOn = (
  plans: readonly (readonly FixedProgram[])[],
  seed: number,
) => Promise<TimingOutcome[]>;

/** Gives the plans that are worth validating. */
export async function searchTimings(
  { groups, counts, schedule, seed }: Search,
  simulate: SimulateOn,
): Promise<FixedProgram[][]> {
  const { cycles, generations, size } = schedule;
  const planOf = (timingOf: (group: number) => GroupTiming): FixedProgram[] =>
    groups.flatMap((group, index) => programsOf(group, timingOf(index)));

  const scan = { groups, movements: counts.movements, own: counts.outcome, cycles };
  const start = await scanCycles(scan, (plans) => simulate(plans, trainingSeed(seed, 0)));
  /** By group, its timing after the scan and after each generation. */
  const histories = start.map((timing) => [timing]);

  for (const generation of range(generations)) {
    const random = seededRandom('retiming steps', seed, generation);
    const step = LAST_STEP ** (generation / generations);
    const tried = histories.map((history) =>
      variationsOf(at(history, generation), size, step, random),
    );
    const plans = range(size).map((run) => planOf((group) => at(at(tried, group), run)));
    const outcomes = await simulate(plans, trainingSeed(seed, generation + 1));
    for (const [index, group] of groups.entries())
      at(histories, index).push(nextTiming(group, at(tried, index), outcomes));
  }

  const meanOfLast = (count: number): FixedProgram[] =>
    planOf((group) => meanTiming(at(groups, group), at(histories, group).slice(-count)));
  // A long search has settled by its middle, and a short one is still gaining at its end.
  const shares = generations >= SETTLED_GENERATIONS ? [1 / 2, 1 / 4, 0] : [1 / 4, 0];
  return shares.map((share) => meanOfLast(1 + Math.floor(share * generations)));
}
