import { range, sum } from 'es-toolkit';
import * as z from 'zod';
import { CYCLE_ACTIONS, MAX_GREENS } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { type Observation } from './observation.ts';
import { hasGreen, isProtected } from './lights.ts';
import { staysGreen } from './plan.ts';
import { count, cycleFacts, totalCounts, type View } from './view.ts';

const SYSTEM_MESSAGE = [
  'You control a traffic signal. Decide whether to extend the current green by 5 seconds or to switch to the next, so that all vehicles lose the least time.',
  '"order" lists the greens, "phase" is the current one, and "elapsed", "min" and "max" are its seconds.',
  'Each list of six counts vehicles: halted within 40, 100 and 200 m, then moving within 40, 100 and 200 m.',
  '"ending" have right of way and lose it at a switch, "staying" have it and also go in the next green, "yielding" may go but must give way, "next" wait for the next green, and "later" for each one after it.',
  '"blocked" vehicles have green but stand behind one that has red.',
  'Answer only {"extend": "yes"} or {"extend": "no"}.',
].join(' ');

const counts = z.array(count).length(6);

/**
 * The key order is the order in the prompt. The lists of varying length come first, so that the
 * rest is at the same distance from the answer at every junction.
 */
const cycleState = z
  .strictObject({
    order: z.array(count).min(2).max(MAX_GREENS),
    later: z.array(counts).max(MAX_GREENS - 2),
    next: counts,
    yielding: counts,
    staying: counts,
    ending: counts,
    blocked: count,
    phase: count,
    min: count,
    max: count,
    elapsed: count,
  })
  .refine(({ order, phase }) => order.includes(phase), '"phase" is not in "order"')
  .refine(
    ({ order, later }) => later.length === order.length - 2,
    '"later" needs a list for each green after the next',
  );

function stateOf({ plan, phase, elapsed, links }: Observation): z.infer<typeof cycleState> {
  const { greens } = plan;
  const current = at(greens, phase);
  const upcoming = range(greens.length).map((turn) => at(greens, (phase + turn) % greens.length));
  const allLinks = range(links.blocked.length);
  const total = (belongs: (link: number) => boolean): number[] => totalCounts(links, belongs);
  const turnOf = allLinks.map((link) => upcoming.findIndex(({ state }) => hasGreen(state, link)));
  const servedAtTurn = (turn: number): number[] => total((link) => turnOf[link] === turn);
  return {
    order: range(greens.length),
    later: range(greens.length).slice(2).map(servedAtTurn),
    next: servedAtTurn(1),
    yielding: total((link) => turnOf[link] === 0 && !isProtected(current.state, link)),
    staying: total((link) => isProtected(current.state, link) && staysGreen(plan, phase, link)),
    ending: total((link) => isProtected(current.state, link) && !staysGreen(plan, phase, link)),
    blocked: sum(links.blocked),
    phase,
    min: Math.round(current.min),
    max: Math.round(current.max),
    elapsed: Math.round(elapsed),
  };
}

export const cycleView: View<z.infer<typeof cycleState>> = {
  name: 'full@1',
  rules: 'cycle',
  observability: 'full',
  systemMessage: SYSTEM_MESSAGE,
  state: cycleState,
  stateOf,
  factsIn: ({ ending, next }) => cycleFacts(sum(ending), sum(next)),
  actionsIn: () => CYCLE_ACTIONS,
};
