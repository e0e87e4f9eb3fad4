/** The first stage of retiming: tries cycles from the shortest to the longest, with guessed splits and offsets. */
import { minBy, range, sumBy, uniq } from 'es-toolkit';
import type { TimingOutcome } from '../../../schemas/retimings.ts';
import { at } from '../../base/collections.ts';
import { type Adjustable, canRun, inProportion, ownGreens, withGreens } from './adjustable.ts';
import { cyclesOf, type Group, type GroupTiming, programsOf, timingOf } from './groups.ts';
import type { Movement } from './neighbours.ts';
import { offsetsForTraffic } from './offsets.ts';
import { cycleTime, type FixedProgram } from './program.ts';
import { splitsForTraffic } from './splits.ts';

/** A signal's splits are for its traffic or as it has them, or for its traffic in half the cycle. */
const VARIANTS = ['traffic', 'own', 'twice'] as const;
type Variant = (typeof VARIANTS)[number];

export const RUNS_PER_CYCLE = VARIANTS.length;

/** Runs plans on the same traffic. */
export type Simulate = (plans: readonly (readonly FixedProgram[])[]) => Promise<TimingOutcome[]>;

export function signalIn(
  outcome: TimingOutcome,
  { id }: FixedProgram,
): TimingOutcome['signals'][0] {
  return at(
    outcome.signals,
    outcome.signals.findIndex((signal) => signal.id === id),
  );
}

export function lostIn(outcome: TimingOutcome, group: Group): number {
  return sumBy(group, (member) => signalIn(outcome, member).lost);
}

/** Cycles that are evenly spread in ratio. They are even where possible, so that they have a half. */
function cyclesToTry(group: Group, count: number): number[] {
  const all = cyclesOf(group);
  const even = all.filter((cycle) => cycle % 2 === 0);
  const shortest = at(all, 0);
  const ratio = at(all, all.length - 1) / shortest;
  return range(count).map((step) => {
    const wanted = shortest * ratio ** ((step + 1) / count);
    return minBy(even, (cycle) => Math.abs(cycle - wanted)) ?? shortest;
  });
}

function guess(
  group: Group,
  cycle: number,
  variants: readonly Variant[],
  movements: readonly Movement[],
): GroupTiming {
  const programOf = (member: Adjustable, variant: Variant): FixedProgram => {
    const wantsTwice = variant === 'twice' && group.length > 1 && canRun(member, cycle / 2);
    const own = wantsTwice || !canRun(member, cycle) ? cycle / 2 : cycle;
    const traffic = movements.filter(({ signal }) => signal === member.id);
    const greens =
      variant === 'own' || traffic.length === 0
        ? inProportion(member, own, ownGreens(member))
        : splitsForTraffic(member, own, traffic);
    return { id: member.id, offset: 0, phases: withGreens(member, greens) };
  };
  const programs = group.map((member, index) => programOf(member, at(variants, index)));
  const offsets = offsetsForTraffic(programs, cycle, movements);
  const placed = programs.map((program, index) => ({ ...program, offset: at(offsets, index) }));
  return timingOf(group, placed, Math.max(...programs.map(cycleTime)));
}

/** The group's own programs, if they are coordinated and within the limits of a cycle. */
function ownTiming(group: Group): GroupTiming | undefined {
  const cycles = uniq(group.map(cycleTime));
  const cycle = Math.max(...cycles);
  const isCommon = cycles.every((own) => own === cycle || own === cycle / 2);
  const fits = group.every((member) => canRun(member, cycleTime(member)));
  return isCommon && fits ? timingOf(group, group, cycle) : undefined;
}

export interface Scan {
  readonly groups: readonly Group[];
  readonly movements: readonly Movement[];
  /** Of the scenario's own programs, on the traffic that `simulate` has. */
  readonly own: TimingOutcome;
  /** How many to try for each group. */
  readonly cycles: number;
}

/** Every run tries a cycle for each group at once. Gives the timing to start from, by group. */
export async function scanCycles(scan: Scan, simulate: Simulate): Promise<GroupTiming[]> {
  const { groups, movements, own } = scan;
  const cycles = groups.map((group) => cyclesToTry(group, scan.cycles));
  const planOf = (step: number, variant: Variant): FixedProgram[] =>
    groups.flatMap((group, index) => {
      const variants = group.map(() => variant);
      return programsOf(group, guess(group, at(at(cycles, index), step), variants, movements));
    });
  const outcomes = await simulate(
    range(scan.cycles).flatMap((step) => VARIANTS.map((variant) => planOf(step, variant))),
  );

  return groups.map((group, index) => {
    const options = at(cycles, index).map((cycle, step) => {
      const runs = VARIANTS.map((variant, place) => ({
        variant,
        outcome: at(outcomes, step * RUNS_PER_CYCLE + place),
      }));
      const picks = group.map((member) => {
        const results = runs.map((run) => ({ ...run, ...signalIn(run.outcome, member) }));
        return minBy(results, ({ affected }) => affected) ?? at(results, 0);
      });
      const variants = picks.map(({ variant }) => variant);
      return { cycle, variants, lost: sumBy(picks, ({ lost }) => lost) };
    });
    const best = minBy(options, ({ lost }) => lost) ?? at(options, 0);
    const kept = lostIn(own, group) <= best.lost ? ownTiming(group) : undefined;
    return kept ?? guess(group, best.cycle, best.variants, movements);
  });
}
