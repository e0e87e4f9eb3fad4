import { clamp, sum } from 'es-toolkit';
import { GOLDEN, seededRandom } from '../../base/random.ts';
import { countsOf, type Observation } from './observation.ts';
import type { Policy, Situation } from './policy.ts';

/** No decision's probability is below this fraction of the share, so that weighting by it stays sound. */
const MIN_FRACTION = 0.1;

/** A shortfall or an excess is made up over about this many decisions. */
const CATCH_UP = 50;

/** The gap between two actions grows about in step with the vehicles on a signal's approaches. */
function vehicleLoadOf({ links }: Observation): number {
  return 1 + sum(links.blocked.flatMap((_, link) => countsOf(links, link)));
}

/** A policy can be sure and wrong, so this is added to its uncertainty. */
const MIN_UNCERTAINTY = 0.05;

export interface Draw {
  readonly isPicked: boolean;
  /** The probability that the decision had of being picked. */
  readonly rate: number;
}

/**
 * Picks about `share` of an episode's decisions, which it must be shown in order, favouring those
 * at busy junctions, and those that `policy` is unsure of.
 */
export function sampler(share: number, policy?: Policy): (situation: Situation) => Draw {
  let seen = 0;
  let totalWeight = 0;
  let shortfall = 0;
  let moment: { time: number; draw: number } | undefined;
  return ({ seed, time, observation }) => {
    if (share >= 1) return { isPicked: true, rate: 1 };
    const uncertainty = policy?.uncertainty?.(observation);
    const weight =
      uncertainty === undefined
        ? vehicleLoadOf(observation)
        : Math.sqrt(vehicleLoadOf(observation)) * (MIN_UNCERTAINTY + uncertainty);
    seen += 1;
    totalWeight += weight;
    const wanted = ((share + shortfall / CATCH_UP) * weight * seen) / totalWeight;
    const probability = Number(clamp(wanted, share * MIN_FRACTION, 1).toPrecision(3));
    shortfall += share - probability;
    // One draw for a moment, so that the decisions picked come together and can share branches.
    if (moment?.time !== time)
      moment = { time, draw: moment ? (moment.draw + GOLDEN) % 1 : seededRandom('sample', seed)() };
    return { isPicked: moment.draw < probability, rate: probability };
  };
}
