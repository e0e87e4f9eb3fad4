/**
 * The second stage of retiming: an evolution strategy. Each run varies every signal at once, and each
 * signal moves towards the runs in which its own traffic lost least. So the runs that a search needs
 * grow only slowly with the number of signals.
 */
import { clamp, range, sum, sumBy } from 'es-toolkit';
import type { TimingOutcome } from '../../../schemas/retimings.ts';
import { at, mean } from '../../base/collections.ts';
import { type Random, standardNormal } from '../../base/random.ts';
import { type Adjustable, inProportion } from './adjustable.ts';
import { feasibleCycle, type Group, type GroupTiming, type SignalTiming } from './groups.ts';
import { lostIn, signalIn } from './scan.ts';

/**
 * Standard deviations of a full step: of a cycle's logarithm, of a green over the root of its
 * seconds, and of a centre as a share of the cycle.
 */
const CYCLE_STEP = 0.08;
const GREEN_STEP = 0.8;
const CENTRE_STEP = 0.1;

/** Pairs of timings on opposite sides of one, so that both meet the same luck. `size` is 1 for a full step. */
export function variationsOf(
  timing: GroupTiming,
  count: number,
  size: number,
  random: Random,
): GroupTiming[] {
  return range(count / 2).flatMap(() => {
    const draw = (): number => size * standardNormal(random);
    const cycle = draw();
    const steps = timing.signals.map(({ weights }) => ({
      weights: weights.map(draw),
      centre: draw(),
    }));
    return [1, -1].map((sign) => ({
      cycle: timing.cycle * Math.exp(sign * CYCLE_STEP * cycle),
      signals: timing.signals.map((signal, index) => {
        const step = at(steps, index);
        const moved = (seconds: number, green: number): number =>
          seconds * Math.exp((sign * GREEN_STEP * at(step.weights, green)) / Math.sqrt(seconds));
        const centre = signal.centre + sign * CENTRE_STEP * step.centre;
        return { ...signal, weights: signal.weights.map(moved), centre };
      }),
    }));
  });
}

/** Shares that sum to 1 over the better half, the most for the least loss. Equal losses get the same. */
function sharesByRank(losses: readonly number[]): number[] {
  const middle = (losses.length + 1) / 2;
  const raw = losses.map((loss) => {
    const first = losses.filter((other) => other < loss).length + 1;
    const last = losses.filter((other) => other <= loss).length;
    return mean(range(first, last + 1).map((rank) => Math.max(0, Math.log(middle / rank))));
  });
  return raw.map((share) => share / sum(raw));
}

function geometricMean(values: readonly number[], shares: readonly number[]): number {
  return Math.exp(sumBy(values, (value, index) => at(shares, index) * Math.log(value)));
}

function blend(timings: readonly SignalTiming[], shares: readonly number[]): SignalTiming {
  const first = at(timings, 0);
  const weightOf = (green: number): number =>
    geometricMean(
      timings.map(({ weights }) => at(weights, green)),
      shares,
    );
  return {
    ...first,
    weights: range(first.weights.length).map(weightOf),
    centre: sumBy(timings, ({ centre }, index) => at(shares, index) * centre),
  };
}

/**
 * Scales weights to the seconds that they stand for. One may stay a second past its limit, so that
 * most steps keep a green there, and some still try it further in.
 */
function inSeconds(member: Adjustable, cycle: number, timing: SignalTiming): SignalTiming {
  const { weights, runsTwice } = timing;
  const lengths = inProportion(member, runsTwice ? cycle / 2 : cycle, weights);
  const all = range(weights.length);
  const free = all.filter((green) => {
    const { min, max } = at(member.greens, green);
    return min < at(lengths, green) && at(lengths, green) < max;
  });
  const telling = free.length > 0 ? free : all;
  const scale =
    sumBy(telling, (green) => at(lengths, green)) / sumBy(telling, (green) => at(weights, green));
  const seconds = member.greens.map(({ min, max }, green) =>
    clamp(scale * at(weights, green), Math.max(1, min - 1), max + 1),
  );
  return { ...timing, weights: seconds };
}

/** Blends timings. `cycleShares` are for the group, and `sharesOf` gives each member its own. */
function blendGroup(
  group: Group,
  timings: readonly GroupTiming[],
  cycleShares: readonly number[],
  sharesOf: (member: Adjustable) => readonly number[],
): GroupTiming {
  const cycles = timings.map(({ cycle }) => cycle);
  const cycle = geometricMean(cycles, cycleShares);
  const feasible = feasibleCycle(group, { ...at(timings, 0), cycle }) ?? cycle;
  const signals = group.map((member, index) => {
    const signalTimings = timings.map((timing) => at(timing.signals, index));
    return inSeconds(member, feasible, blend(signalTimings, sharesOf(member)));
  });
  return { cycle: clamp(cycle, feasible - 2, feasible + 2), signals };
}

/** The timing to vary next, from some variations and the outcome of each. */
export function nextTiming(
  group: Group,
  tried: readonly GroupTiming[],
  outcomes: readonly TimingOutcome[],
): GroupTiming {
  const cycleShares = sharesByRank(outcomes.map((outcome) => lostIn(outcome, group)));
  return blendGroup(group, tried, cycleShares, (member) =>
    sharesByRank(outcomes.map((outcome) => signalIn(outcome, member).affected)),
  );
}

/** Each generation follows the luck of its own traffic a little, and their mean does not. */
export function meanTiming(group: Group, timings: readonly GroupTiming[]): GroupTiming {
  const shares = timings.map(() => 1 / timings.length);
  return blendGroup(group, timings, shares, () => shares);
}
