import { type Action, ACTIONS } from '../../schemas/signals.ts';
import { at, range, sum } from '../base/collections.ts';
import { pick, seededRandom } from '../base/random.ts';
import { countsOf } from './observation.ts';
import { staysGreen } from './plan.ts';
import type { Policy, Situation } from './policy.ts';

/**
 * Extends while a vehicle moves within 40 m of a protected green that a switch would end, or nobody
 * waits elsewhere. Counting links that also go in the next green would hold a turn phase for as long
 * as the main road flows.
 */
export const greedy: Policy = {
  id: 'greedy',
  decide({ observation: { plan, phase, links } }) {
    const { state } = at(plan.greens, phase);
    const allLinks = range(state.length);
    const isFlowing = allLinks.some(
      (link) =>
        state[link] === 'G' && !staysGreen(plan, phase, link) && at(links.moving_near, link) > 0,
    );
    const othersWait = allLinks.some(
      (link) => state[link] !== 'G' && sum(countsOf(links, link).slice(0, 3)) > 0,
    );
    return { action: isFlowing || !othersWait ? 'extend' : 'switch' };
  },
};

export const random: Policy = {
  id: 'random',
  decide: ({ seed, time, observation }) => ({
    action: pick(ACTIONS, seededRandom('random policy', seed, time, observation.plan.id)),
  }),
};

/** With probability `rate` a random action, to take in place of a policy's. */
export function exploration(situation: Situation, rate: number): Action | undefined {
  const { seed, time, observation } = situation;
  const draw = seededRandom('exploration', seed, time, observation.plan.id);
  return draw() < rate ? pick(ACTIONS, draw) : undefined;
}
