/**
 * The default prompts of a pretrained model. A step's time grows with the tokens, so they keep only
 * the numbers that explain most of the teacher's choices, and leave out every group that is empty.
 */
import { sum } from 'es-toolkit';
import * as z from 'zod';
import { CYCLE_ACTIONS, MAX_GREENS, type RulesName } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { inWords, LAST_EXACT } from '../../base/number-words.ts';
import { phaseAction } from './free-rules.ts';
import type { Observation } from './observation.ts';
import {
  countsWithin,
  effectsOfSwitch,
  passingTimes,
  PROTECTED,
  rightOfWayByGreen,
  STOPPED,
  type SwitchEffect,
  YIELDING,
} from './right-of-way.ts';
import { overdueSeconds, wouldStrand } from './safeguards.ts';
import { count, cycleFacts, freeFacts, inPhaseOrder, type View } from './view.ts';

/** In seconds. Those within the first mostly pass in the yellow, and the second are an extension's gain. */
const FINE = [2, 6, 10, Infinity];
const COARSE = [10, Infinity];

const fine = z.array(count).length(FINE.length);
const coarse = z.array(count).length(COARSE.length);

/** A name and its counts for each group that is not empty. */
function groupsInWords(groups: Readonly<Record<string, number | readonly number[]>>): string[] {
  return Object.entries(groups).flatMap(([name, counts]) => {
    const all = [counts].flat();
    return sum(all) > 0 ? [name, ...all.map(inWords)] : [];
  });
}

/** The total of some counts, as far as their words tell it. */
function totalShown(...counts: number[]): string {
  const total = sum(counts.map((count) => Math.min(count, LAST_EXACT)));
  return counts.some((count) => count >= LAST_EXACT) ? `at least ${total}` : String(total);
}

const cycleState = z
  .strictObject({
    greens: count,
    phase: count,
    elapsed: count,
    inside: count,
    staying: coarse,
    helped: coarse,
    later: coarse,
    next: coarse,
    slowed: fine,
    ending: fine,
  })
  .refine(({ greens, phase }) => phase < greens, '"phase" is not below "greens"');

const cycleBrief: View<z.infer<typeof cycleState>> = {
  name: 'brief@1',
  rules: 'cycle',
  observability: 'full',
  systemMessage: [
    'You run a traffic light. A switch stops the vehicles "ending", makes the "slowed" yield, and lets the "next" go.',
    'Counts are of those within 2, 6 and 10 seconds, or just 10, and then of all.',
    'Answer {"extend": "yes"} to keep the green, or {"extend": "no"} to switch.',
  ].join(' '),
  state: cycleState,
  stateOf(observation) {
    const { plan, phase, elapsed, links } = observation;
    const times = passingTimes(observation);
    const effects = effectsOfSwitch(observation);
    const counts = (effect: SwitchEffect, limits: readonly number[]): number[] =>
      countsWithin(times, limits, (vehicle) => effects[vehicle] === effect);
    return {
      greens: plan.greens.length,
      phase,
      elapsed: Math.round(elapsed),
      inside: sum(links.inside_halted),
      staying: counts('staying', COARSE),
      helped: counts('helped', COARSE),
      later: counts('later', COARSE),
      next: counts('next', COARSE),
      slowed: counts('slowed', FINE),
      ending: counts('ending', FINE),
    };
  },
  inWords: ({ greens, phase, elapsed, ...groups }) =>
    [
      `Green ${inWords(phase + 1)} of ${inWords(greens)} seconds ${inWords(elapsed)}`,
      ...groupsInWords(groups),
    ].join(' '),
  factsIn: ({ ending, next }) =>
    cycleFacts(totalShown(Math.max(...ending)), totalShown(Math.max(...next))),
  actionsIn: () => CYCLE_ACTIONS,
};

/** In seconds: about what passes in one interval, and in half of it. */
const PROTECTED_WITHIN = [6, 13, Infinity];
const YIELDING_WITHIN = [13, Infinity];

const freeState = inPhaseOrder(
  z.strictObject({
    current: count,
    elapsed: count,
    greens: z
      .array(
        z.strictObject({
          phase: count,
          protected: z.array(count).length(PROTECTED_WITHIN.length),
          yielding: z.array(count).length(YIELDING_WITHIN.length),
          halted: count,
          overdue: count,
          unsafe: z.boolean(),
        }),
      )
      .min(2)
      .max(MAX_GREENS),
  }),
);

function freeStateOf(observation: Observation): z.infer<typeof freeState> {
  const { speed } = observation.vehicles;
  const times = passingTimes(observation);
  return {
    current: observation.phase,
    elapsed: Math.round(observation.elapsed),
    greens: rightOfWayByGreen(observation).map((rightsOfWay, phase) => {
      const counts = (rightOfWay: number, limits: readonly number[]): number[] =>
        countsWithin(times, limits, (vehicle) => rightsOfWay[vehicle] === rightOfWay);
      return {
        phase,
        protected: counts(PROTECTED, PROTECTED_WITHIN),
        yielding: counts(YIELDING, YIELDING_WITHIN),
        halted: rightsOfWay.filter(
          (rightOfWay, vehicle) => rightOfWay !== STOPPED && speed[vehicle] === 0,
        ).length,
        overdue: Math.round(overdueSeconds(observation, phase)),
        unsafe: wouldStrand(observation, phase),
      };
    }),
  };
}

const freeBrief: View<z.infer<typeof freeState>> = {
  name: 'phases-brief@1',
  rules: 'free',
  observability: 'full',
  systemMessage: [
    'You run a traffic light. Each line is a phase, with the vehicles that it lets go.',
    'Counts are of those within 6 and 13 seconds, or just 13, and then of all. Never choose an "unsafe" phase.',
    'Answer {"phase": N} with the phase to show next.',
  ].join(' '),
  state: freeState,
  stateOf: freeStateOf,
  inWords: ({ current, elapsed, greens }) =>
    greens
      .map(({ phase, unsafe, ...groups }) =>
        [
          phase,
          ...(phase === current ? ['green', inWords(elapsed)] : []),
          ...groupsInWords(groups),
          ...(unsafe ? ['unsafe'] : []),
        ].join(' '),
      )
      .join('\n'),
  factsIn: ({ current, greens }, best) =>
    freeFacts(current, best, (phase) => {
      const green = at(greens, phase);
      return totalShown(Math.max(...green.protected), Math.max(...green.yielding));
    }),
  actionsIn: ({ greens }) => greens.map(({ phase }) => phaseAction(phase)),
};

export const BRIEF_VIEWS: Readonly<Record<RulesName, View>> = {
  cycle: cycleBrief,
  free: freeBrief,
};
