/** The choice among a search's last plans. */
import { differenceBy, minBy, partition, uniq } from 'es-toolkit';
import type { Evaluation, Unsafe } from '../../../schemas/evaluations.ts';
import { mean } from '../../base/collections.ts';
import { shortList } from '../../base/format.ts';
import { meanOfMode } from '../episode/comparison.ts';

/** Seconds each, as means over the validation seeds. */
export type Delays = Pick<Evaluation, 'personDelay' | 'delay' | 'busDelay' | 'pedestrianDelay'>;

export function delaysOf(runs: readonly Delays[]): Delays {
  return {
    personDelay: mean(runs.map(({ personDelay }) => personDelay)),
    delay: mean(runs.map(({ delay }) => delay)),
    busDelay: meanOfMode(runs, 'busDelay'),
    pedestrianDelay: meanOfMode(runs, 'pedestrianDelay'),
  };
}

type Audited = Pick<Evaluation, 'unsafe'>;

/** The faults of the lights in some runs that those of the scenario's own programs lack. */
export function addedFaults(runs: readonly Audited[], ownPlanRuns: readonly Audited[]): Unsafe[] {
  return differenceBy(
    runs.flatMap(({ unsafe }) => unsafe),
    ownPlanRuns.flatMap(({ unsafe }) => unsafe),
    ({ signal, link, kind }) => JSON.stringify([signal, link, kind]),
  );
}

interface Judged {
  readonly delays: Delays;
  /** That the plan adds. */
  readonly faults: readonly Unsafe[];
}

function isSafe({ faults }: Judged): boolean {
  return faults.length === 0;
}

/**
 * The best safe plan that is better than the scenario's own for people, and no worse for vehicles. One
 * that is no worse for buses either goes before any that is.
 */
export function bestOf<Plan extends Judged>(
  plans: readonly Plan[],
  ownPlan: Delays,
): Plan | undefined {
  const better = plans
    .filter(isSafe)
    .filter(
      ({ delays }) => delays.personDelay < ownPlan.personDelay && delays.delay <= ownPlan.delay,
    );
  const fair = better.filter(({ delays }) => (delays.busDelay ?? 0) <= (ownPlan.busDelay ?? 0));
  return minBy(fair.length > 0 ? fair : better, ({ delays }) => delays.personDelay);
}

function inWords({ personDelay, delay }: Delays): string {
  return `${personDelay.toFixed(1)} s a person and ${delay.toFixed(1)} s a vehicle`;
}

const SIGNALS_NAMED = 5;

function signalsOf(faults: readonly Unsafe[]): string {
  return shortList(uniq(faults.map(({ signal }) => signal)), SIGNALS_NAMED);
}

/** Plans keep every yellow and crossing time, so only SUMO's rounding to its steps can cut one. */
function causesOf(faults: readonly Unsafe[]): string {
  const [longReds, cuts] = partition(faults, ({ kind }) => kind === 'long-red');
  const sentences = [
    'No plan was safe.',
    longReds.length > 0 &&
      `The least greens of ${signalsOf(longReds)} keep somebody at red for too long. Lower --green-limits, or raise --max-red.`,
    cuts.length > 0 &&
      `SUMO's step cut a yellow or a crossing of ${signalsOf(cuts)} short. Shorten step-length.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** Why none of some plans is the best. */
export function shortfall(plans: readonly Judged[], ownPlan: Delays): string {
  const nearest = minBy(plans.filter(isSafe), ({ delays }) => delays.personDelay);
  const reason = nearest
    ? `The best plan within the limits lost ${inWords(nearest.delays)}, against ${inWords(ownPlan)}. More --runs or wider limits may find a better one.`
    : causesOf(plans.flatMap(({ faults }) => faults));
  return `${reason} The scenario's own programs stay, even where they are outside the limits.`;
}
