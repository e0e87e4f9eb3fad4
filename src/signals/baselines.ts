import type { Action } from '../../schemas/signals.ts';
import { at, range, sum } from '../base/collections.ts';
import { pick, seededRandom } from '../base/random.ts';
import { phaseAction } from './free-rules.ts';
import { countsOf, type Observation } from './observation.ts';
import { hasGreen, staysGreen } from './plan.ts';
import type { Policy, Situation } from './policy.ts';

/** What a vehicle counts for, in the order of `countsOf`. A far one will not get there in time. */
const BAND_WEIGHTS = [1, 0.5, 0.1, 1, 0.5, 0.1];

/** A link that must give way lets about this share of its vehicles through. */
const YIELDING_SHARE = 0.5;

/**
 * Extends while a vehicle moves within 40 m of a protected green that a switch would end, or nobody
 * waits elsewhere. Counting links that also go in the next green would hold a turn phase for as long
 * as the main road flows.
 */
function extendWhileFlowing({ plan, phase, links }: Observation): Action {
  const { state } = at(plan.greens, phase);
  const allLinks = range(state.length);
  const isFlowing = allLinks.some(
    (link) =>
      state[link] === 'G' && !staysGreen(plan, phase, link) && at(links.moving_near, link) > 0,
  );
  const othersWait = allLinks.some(
    (link) =>
      state[link] !== 'G' &&
      at(links.halted_near, link) + at(links.halted_mid, link) + at(links.halted_far, link) > 0,
  );
  return isFlowing || !othersWait ? 'extend' : 'switch';
}

/** The green that serves the most vehicles. A tie keeps the green that is showing. */
function busiestGreen({ plan, phase, links }: Observation): Action {
  const demand = links.blocked.map((blocked, link) => {
    const counts = countsOf(links, link);
    const unblocked = 1 - blocked / Math.max(1, sum(counts));
    return unblocked * sum(counts.map((count, band) => count * at(BAND_WEIGHTS, band)));
  });
  const served = plan.greens.map(({ state }) =>
    sum(
      demand.map((vehicles, link) =>
        hasGreen(state, link) ? vehicles * (state[link] === 'G' ? 1 : YIELDING_SHARE) : 0,
      ),
    ),
  );
  const most = Math.max(...served);
  return phaseAction(served[phase] === most ? phase : served.indexOf(most));
}

export const greedy: Policy = {
  id: 'greedy',
  decide: ({ observation }) => ({
    action: (observation.rules.name === 'cycle' ? extendWhileFlowing : busiestGreen)(observation),
  }),
};

export const random: Policy = {
  id: 'random',
  decide: ({ seed, time, observation: { rules, plan } }) => ({
    action: pick(rules.actions(plan), seededRandom('random policy', seed, time, plan.id)),
  }),
};

/** With probability `rate` a random action, to take in place of a policy's. */
export function exploration(situation: Situation, rate: number): Action | undefined {
  const { seed, time, observation } = situation;
  const { rules, plan } = observation;
  const draw = seededRandom('exploration', seed, time, plan.id);
  return draw() < rate ? pick(rules.actions(plan), draw) : undefined;
}
