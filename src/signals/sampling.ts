import { clamp, sum } from '../base/collections.ts';
import { seededRandom } from '../base/random.ts';
import { countsOf, type Observation } from './observation.ts';
import type { Situation } from './policy.ts';

/** No decision's chance is below this part of the share, so that weighting by it stays sound. */
const LEAST_PART = 0.1;

/** A shortfall or an excess is made up over about this many decisions. */
const CATCH_UP = 50;

/** The gap between two actions grows about in step with the vehicles on a signal's approaches. */
function stakesOf({ links }: Observation): number {
  return 1 + sum(links.blocked.flatMap((_, link) => countsOf(links, link)));
}

/**
 * Picks about `share` of an episode's decisions, which it must be shown in order, favouring those
 * with much at stake. It returns the chance that a picked decision had, and nothing for the others.
 */
export function sampler(share: number): (situation: Situation) => number | undefined {
  let [seen, allStakes, shortfall] = [0, 0, 0];
  return ({ seed, time, observation }) => {
    if (share >= 1) return 1;
    const stakes = stakesOf(observation);
    seen += 1;
    allStakes += stakes;
    const wanted = ((share + shortfall / CATCH_UP) * stakes * seen) / allStakes;
    const chance = Number(clamp(wanted, share * LEAST_PART, 1).toPrecision(3));
    shortfall += share - chance;
    return seededRandom('sample', seed, time, observation.plan.id)() < chance ? chance : undefined;
  };
}
