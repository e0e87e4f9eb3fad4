import { sum } from 'es-toolkit';
import * as z from 'zod';
import { MAX_GREENS } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { phaseAction, DEFAULT_PACE } from './free-rules.ts';
import type { Observation } from './observation.ts';
import { isProtected } from './lights.ts';
import { linkRightOfWay, YIELDING } from './right-of-way.ts';
import { count, freeFacts, inPhaseOrder, totalCounts, type View } from './view.ts';

const SYSTEM_MESSAGE = [
  `You control a traffic signal. Choose the green for the next ${DEFAULT_PACE.interval} seconds, so that all vehicles lose the least time. A change begins with ${DEFAULT_PACE.yellow} seconds of yellow.`,
  '"current" is the green that is showing. In "greens", "phase" is the number of a green, and "elapsed" the seconds for which it has been showing, or 0.',
  '"protected" are the vehicles that it gives right of way, and "yielding" those that it lets go if they give way.',
  'Each list counts vehicles: halted, moving within 100 m, and moving within 200 m.',
  'Answer only {"phase": N}.',
].join(' ');

const counts = z.array(count).length(3);

/**
 * The key order is the order in the prompt. Every green has the same form and ends with its number.
 * So a model can weigh each green at that token, in one way at every junction, and copy the best.
 */
const freeState = inPhaseOrder(
  z.strictObject({
    current: count,
    greens: z
      .array(z.strictObject({ yielding: counts, protected: counts, elapsed: count, phase: count }))
      .min(2)
      .max(MAX_GREENS),
  }),
);

function stateOf({ plan, phase: current, elapsed, links }: Observation): z.infer<typeof freeState> {
  const total = (belongs: (link: number) => boolean): number[] => {
    const bands = totalCounts(links, belongs);
    return [bands.slice(0, 3), bands.slice(3, 5), bands.slice(5)].map(sum);
  };
  return {
    current,
    greens: plan.greens.map(({ state }, phase) => ({
      yielding: total((link) => linkRightOfWay(state, link) === YIELDING),
      protected: total((link) => isProtected(state, link)),
      elapsed: phase === current ? Math.round(elapsed) : 0,
      phase,
    })),
  };
}

export const freeView: View<z.infer<typeof freeState>> = {
  name: 'phases@1',
  rules: 'free',
  observability: 'full',
  systemMessage: SYSTEM_MESSAGE,
  state: freeState,
  stateOf,
  factsIn: ({ current, greens }, best) =>
    freeFacts(current, best, (phase) => {
      const green = at(greens, phase);
      return sum(green.protected) + sum(green.yielding);
    }),
  actionsIn: ({ greens }) => greens.map(({ phase }) => phaseAction(phase)),
};
