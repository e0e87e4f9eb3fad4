import { range, sum } from 'es-toolkit';
import * as z from 'zod';
import { MAX_GREENS } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { inWords } from '../../base/number-words.ts';
import { hasGreen } from './lights.ts';
import { narrowed } from './observability.ts';
import type { Observation } from './observation.ts';
import { isBus, ridersIn } from './people.ts';
import { count, type View } from './view.ts';

const byGreen = z.array(count).max(MAX_GREENS).default([]);

/** A list is empty where there is nobody, so a state without people is also one of the plain view. */
const people = z.looseObject({ buses: byGreen, riders: byGreen, pedestrians: byGreen });

const ORDERS = { cycle: 'from the current one on', free: 'by its number' };

function peopleIn(observation: Observation): z.infer<typeof people> {
  const { rules, plan, phase, links, vehicles } = observation;
  const first = rules.name === 'cycle' ? phase : 0;
  const states = range(plan.greens.length).map(
    (turn) => at(plan.greens, (first + turn) % plan.greens.length).state,
  );
  const served = (ownLinks: readonly number[], amountOf: (item: number) => number): number[] => {
    const totals = states.map((state) =>
      sum(ownLinks.map((link, item) => (hasGreen(state, link) ? amountOf(item) : 0))),
    );
    return sum(totals) > 0 ? totals : [];
  };
  return {
    buses: served(vehicles.link, (vehicle) => Number(isBus(observation, vehicle))),
    riders: served(vehicles.link, (vehicle) => ridersIn(observation, vehicle)),
    pedestrians: served(range(links.lane.length), (link) => at(links.pedestrians, link)),
  };
}

function parts(state: object): { own: Record<string, number[]>; plain: object } {
  const { buses, riders, pedestrians, ...plain } = state as z.infer<typeof people>;
  return { own: { buses, riders, pedestrians }, plain };
}

/** A view that also tells of buses, their riders and the people who wait to cross. */
export function withPeople(view: View): View {
  return {
    ...view,
    name: view.name.replace(/@1$/, '@2'),
    systemMessage: `"buses", their "riders" and waiting "pedestrians" are counted for each green, ${ORDERS[view.rules]}. Every person's time counts. ${view.systemMessage}`,
    state: people.transform((state, context) => {
      const { own, plain } = parts(state);
      const parsed = view.state.safeParse(plain);
      for (const { message, path } of parsed.error?.issues ?? [])
        context.addIssue({ code: 'custom', message, path });
      return { ...own, ...parsed.data };
    }),
    stateOf: (observation) => ({
      ...peopleIn(narrowed(observation, view.observability)),
      ...view.stateOf(observation),
    }),
    ...(view.inWords && {
      inWords(state: object): string {
        const { own, plain } = parts(state);
        const lines = Object.entries(own)
          .filter(([, counts]) => counts.length > 0)
          .map(([name, counts]) => [name, ...counts.map(inWords)].join(' '));
        return [...lines, view.inWords?.(plain)].join('\n');
      },
    }),
  };
}
