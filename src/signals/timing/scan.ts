/** The first stage of retiming: tries cycles from the shortest to the longest, with guessed splits and offsets. */
import { minBy, range, sortBy, sumBy, uniq } from 'es-toolkit';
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

/** The runs in which a group's members have different variants. */
const MIXES = 2;

export function runsToScan(cycles: number): number {
  return cycles * VARIANTS.length + MIXES;
}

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
  { cycle, variants }: Choice,
  movements: readonly Movement[],
): GroupTiming {
  const programOf = (member: Adjustable, variant: Variant): FixedProgram => {
    if (member.isPinned) return member;
    const wantsTwice = variant === 'twice' && group.length > 1 && canRun(member, cycle / 2);
    const signalCycle = wantsTwice || !canRun(member, cycle) ? cycle / 2 : cycle;
    const traffic = movements.filter(({ signal }) => signal === member.id);
    const greens =
      variant === 'own' || traffic.length === 0
        ? inProportion(member, signalCycle, ownGreens(member))
        : splitsForTraffic(member, signalCycle, traffic);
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
  const isCommon = cycles.every(
    (signalCycle) => signalCycle === cycle || signalCycle === cycle / 2,
  );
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

/** A group's timing, and the run that tried it. */
interface Tried {
  readonly cycle: number;
  readonly variants: readonly Variant[];
  readonly timing: GroupTiming;
  readonly outcome: TimingOutcome;
}

type Choice = Pick<Tried, 'cycle' | 'variants'>;

/** At the cycles that did best, each member with the variant that did best for its own traffic. */
function mixesOf(group: Group, tried: readonly Tried[]): Choice[] {
  const ranked = sortBy(tried, [({ outcome }) => lostIn(outcome, group)]);
  const cycles = uniq(ranked.map(({ cycle }) => cycle));
  return range(MIXES).map((rank) => {
    const cycle = cycles[rank] ?? at(cycles, 0);
    const runs = ranked.filter((run) => run.cycle === cycle);
    const variants = group.map((member, index) => {
      const best = minBy(runs, ({ outcome }) => signalIn(outcome, member).affected) ?? at(runs, 0);
      return at(best.variants, index);
    });
    return { cycle, variants };
  });
}

/** Every run tries a choice for each group at once. Gives the timing to start from, by group. */
export async function scanCycles(scan: Scan, simulate: Simulate): Promise<GroupTiming[]> {
  const { groups, movements, own } = scan;
  const tryOut = async (choices: readonly Choice[][]): Promise<Tried[][]> => {
    const guessed = groups.map((group, index) =>
      at(choices, index).map((choice) => ({ ...choice, timing: guess(group, choice, movements) })),
    );
    const plans = at(guessed, 0).map((_, run) =>
      groups.flatMap((group, index) => programsOf(group, at(at(guessed, index), run).timing)),
    );
    const outcomes = await simulate(plans);
    return guessed.map((runs) => runs.map((one, run) => ({ ...one, outcome: at(outcomes, run) })));
  };

  const plain = await tryOut(
    groups.map((group) =>
      cyclesToTry(group, scan.cycles).flatMap((cycle) =>
        VARIANTS.map((variant) => ({ cycle, variants: group.map(() => variant) })),
      ),
    ),
  );
  // What suits one signal may back traffic up into another, so a mix has to prove itself.
  const mixed = await tryOut(groups.map((group, index) => mixesOf(group, at(plain, index))));
  return groups.map((group, index) => {
    const tried = [...at(plain, index), ...at(mixed, index)];
    const best = minBy(tried, ({ outcome }) => lostIn(outcome, group)) ?? at(tried, 0);
    const isOwnBetter = lostIn(own, group) <= lostIn(best.outcome, group);
    return (isOwnBetter ? ownTiming(group) : undefined) ?? best.timing;
  });
}
