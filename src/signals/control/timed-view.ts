import { sum } from 'es-toolkit';
import * as z from 'zod';
import { CYCLE_ACTIONS } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import type { Observation } from './observation.ts';
import { hasGreen } from './lights.ts';
import {
  countsWithin,
  effectsOfSwitch,
  freeFlowTime,
  passingTimes,
  type SwitchEffect,
} from './right-of-way.ts';
import { count, cycleFacts, type View } from './view.ts';

const SYSTEM_MESSAGE = [
  'You control a traffic signal. Decide whether to extend the current green by 5 seconds or to switch to the next, so that all vehicles lose the least time.',
  '"phase" is the current one of the signal\'s "greens", "planned" its seconds in the fixed plan, and "elapsed" its seconds so far.',
  'Each list counts the vehicles that could pass within 3, 6, 10 and 16 seconds, and then all of them.',
  'A switch stops the "ending", makes the "slowed" give way, does nothing to the "staying", protects the "helped", lets the "next" go, and keeps the "later" waiting.',
  '"coming" are about to arrive at a green from the signal before, and "inside" are halted within the junction.',
  'Answer only {"extend": "yes"} or {"extend": "no"}.',
].join(' ');

/** In seconds. */
const WITHIN = [3, 6, 10, 16, Infinity];
const ARRIVING = 12;

const counts = z.array(count).length(WITHIN.length);

const timedState = z
  .strictObject({
    greens: count,
    phase: count,
    planned: count,
    coming: count,
    inside: count,
    staying: counts,
    helped: counts,
    slowed: counts,
    later: counts,
    next: counts,
    ending: counts,
    elapsed: count,
  })
  .refine(({ greens, phase }) => phase < greens, '"phase" is not below "greens"');

function stateOf(observation: Observation): z.infer<typeof timedState> {
  const { plan, phase, elapsed, links, upstream } = observation;
  const times = passingTimes(observation);
  const effects = effectsOfSwitch(observation);
  const countsOf = (effect: SwitchEffect): number[] =>
    countsWithin(times, WITHIN, (vehicle) => effects[vehicle] === effect);
  const { state, duration } = at(plan.greens, phase);
  const coming = upstream.link.filter(
    (link, v) =>
      hasGreen(state, link) &&
      !upstream.held[v] &&
      freeFlowTime(at(upstream.distance, v), at(upstream.speed, v)) <= ARRIVING,
  );
  return {
    greens: plan.greens.length,
    phase,
    planned: Math.round(duration),
    coming: coming.length,
    inside: sum(links.inside_halted),
    staying: countsOf('staying'),
    helped: countsOf('helped'),
    slowed: countsOf('slowed'),
    later: countsOf('later'),
    next: countsOf('next'),
    ending: countsOf('ending'),
    elapsed: Math.round(elapsed),
  };
}

/** Tells a language model when each vehicle could pass, and what a switch would do to it. */
export const timedView: View<z.infer<typeof timedState>> = {
  name: 'timed@1',
  rules: 'cycle',
  observability: 'full',
  systemMessage: SYSTEM_MESSAGE,
  state: timedState,
  stateOf,
  factsIn: ({ ending, next }) => cycleFacts(Math.max(...ending), Math.max(...next)),
  actionsIn: () => CYCLE_ACTIONS,
};
