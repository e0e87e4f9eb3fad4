import { range, sum } from 'es-toolkit';
import * as z from 'zod';
import type { Action, LinkObservation, RulesName } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { countsOf, type Observation } from './observation.ts';
import type { Observability } from './observability.ts';

/** How a model is asked. */
export interface Prompting {
  /** A change to the state or the system message needs a new version in the name. */
  readonly name: string;
  readonly rules: RulesName;
  readonly systemMessage: string;
  /** The user message for a state, where it is not the state's JSON. */
  inWords?(state: object): string;
}

/** What a model sees of a signal. */
export interface View<State extends object = object> extends Prompting {
  readonly observability: Observability;
  /** Parsing puts the keys in the order of the prompt. */
  readonly state: z.ZodType<State>;
  stateOf(observation: Observation): State;
  inWords?(state: State): string;
  /** For a rationale: a sentence that is true of a state. `best` is the place of the action to take. */
  factsIn(state: State, best: number): string;
  /** What may be answered to a state. */
  actionsIn(state: State): readonly Action[];
}

export const count = z.int().min(0).max(100_000);

/** For the states of `free` rules, which list the greens. */
export function inPhaseOrder<State extends { current: number; greens: { phase: number }[] }>(
  state: z.ZodType<State>,
): z.ZodType<State> {
  return state
    .refine(
      ({ greens }) => greens.every(({ phase }, index) => phase === index),
      '"greens" must have the phases 0, 1, 2 and so on, in that order',
    )
    .refine(({ current, greens }) => current < greens.length, '"current" is not in "greens"');
}

/** A number of vehicles, or words for one. */
type Vehicles = number | string;

export function cycleFacts(ending: Vehicles, next: Vehicles): string {
  return `A switch would end right of way for ${ending} and let ${next} go.`;
}

/** `served` counts the vehicles that a green lets go. */
export function freeFacts(
  current: number,
  best: number,
  served: (phase: number) => Vehicles,
): string {
  const showing = `Phase ${current} is green for ${served(current)}`;
  return best === current
    ? `${showing}.`
    : `${showing}, and phase ${best} would let ${served(best)} go.`;
}

/** The vehicles of some links together, in the order of `countsOf`. */
export function totalCounts(links: LinkObservation, belongs: (link: number) => boolean): number[] {
  const lists = range(links.blocked.length)
    .filter(belongs)
    .map((link) => countsOf(links, link));
  return range(6).map((column) => sum(lists.map((list) => at(list, column))));
}
