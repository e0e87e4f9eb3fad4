import { sum } from 'es-toolkit';
import type { Action, LinkObservation } from '../../../schemas/signals.ts';
import { at, mean } from '../../base/collections.ts';
import { refuse } from '../../base/errors.ts';
import { pick, seededRandom } from '../../base/random.ts';
import { bestGreen } from './free-rules.ts';
import { greedy } from './greedy.ts';
import { countsOf } from './observation.ts';
import { actionOf, type Policy, type Situation } from './policy.ts';
import { linkRightOfWay } from './right-of-way.ts';

/**
 * By right of way, a link's saturation flow as a share of a protected one's. Under `free` rules a
 * lower one would hold a turn's own green for ever where that turn waits behind other traffic.
 */
const FLOWS = { cycle: [0, 0.5, 1], free: [0, 1, 1] };

/** How far `rollout` looks ahead, in seconds. */
const LOOK_AHEAD = { cycle: 60, free: 40 };

/** A link's pressure is its vehicles, less those on the links that they take at the next signal. */
export function linkPressures(links: LinkObservation): number[] {
  return links.downstream_vehicles.map((downstream, link) =>
    Math.max(0, sum(countsOf(links, link)) - downstream),
  );
}

/** Varaiya's rule. A green's pressure is the sum over its links, weighted by their flows. */
export const maxPressure: Policy = {
  id: 'max-pressure',
  decide({ observation: { rules, plan, phase, links } }) {
    const byLink = linkPressures(links);
    const pressures = plan.greens.map(({ state }) =>
      sum(
        byLink.map(
          (pressure, link) => pressure * at(FLOWS[rules.name], linkRightOfWay(state, link)),
        ),
      ),
    );
    if (rules.name === 'free') return { action: bestGreen(pressures, phase) };
    // A cycle cannot jump to the highest pressure, and leaving for it at once starves long queues.
    return { action: at(pressures, phase) >= mean(pressures) ? 'extend' : 'switch' };
  },
};

/** Plays each action out under `greedy`, in the run's own future, and takes the cheapest. */
export const rollout: Policy = {
  id: 'rollout',
  isSlow: true,
  branches: true,
  async decide(situation) {
    const { observation, tryAction } = situation;
    const { rules, plan } = observation;
    if (tryAction === undefined)
      refuse(
        'rollout decides by simulating, so it can only run in a simulation. Give scenarios in place of --offline.',
      );
    // It goes first, and so keeps a tie.
    const greedyAction = actionOf(await greedy.decide(situation), observation);
    let best = { action: greedyAction, lost: Infinity };
    for (const action of new Set([greedyAction, ...rules.actions(plan)])) {
      const lost = await tryAction(action, greedy, LOOK_AHEAD[rules.name]);
      if (lost < best.lost) best = { action, lost };
    }
    return { action: best.action };
  },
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
