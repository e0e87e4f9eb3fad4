/** The choice among a search's last plans. */
import { minBy } from 'es-toolkit';
import type { Evaluation } from '../../../schemas/evaluations.ts';
import { mean } from '../../base/collections.ts';

/** Seconds each, as means over the validation seeds. */
export type Delays = Pick<Evaluation, 'personDelay' | 'delay' | 'busDelay' | 'pedestrianDelay'>;

export function delaysOf(runs: readonly Delays[]): Delays {
  const ofMode = (mode: 'busDelay' | 'pedestrianDelay'): number | null => {
    const delays = runs.flatMap((run) => run[mode] ?? []);
    return delays.length > 0 ? mean(delays) : null;
  };
  return {
    personDelay: mean(runs.map(({ personDelay }) => personDelay)),
    delay: mean(runs.map(({ delay }) => delay)),
    busDelay: ofMode('busDelay'),
    pedestrianDelay: ofMode('pedestrianDelay'),
  };
}

/**
 * The best plan that is better than the scenario's own for people, and no worse for vehicles. One that
 * is no worse for buses either goes before any that is.
 */
export function bestOf<Plan extends { readonly delays: Delays }>(
  plans: readonly Plan[],
  own: Delays,
): Plan | undefined {
  const better = plans.filter(
    ({ delays }) => delays.personDelay < own.personDelay && delays.delay <= own.delay,
  );
  const fair = better.filter(({ delays }) => (delays.busDelay ?? 0) <= (own.busDelay ?? 0));
  return minBy(fair.length > 0 ? fair : better, ({ delays }) => delays.personDelay);
}
