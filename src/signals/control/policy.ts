import type { Action, SignalPlan } from '../../../schemas/signals.ts';
import type { Stretch, StretchReadings } from '../../../schemas/teams.ts';
import { at } from '../../base/collections.ts';
import type { Answer } from './answer.ts';
import type { Observation } from './observation.ts';

/** The whole network, at a time when some signal decides. */
export interface NetworkReading {
  /** Simulated seconds. */
  readonly time: number;
  /** The run's seed. */
  readonly seed: number;
  /** By signal id, the green that is showing. */
  readonly greens: ReadonlyMap<string, number>;
  readonly readings: StretchReadings;
  /** The decisions that are due now. */
  readonly decisions: () => readonly Situation[];
}

/**
 * Follows a run with a state of its own, such as a recurrent network's hidden state. A run holds only
 * the latest. A state must never be changed, since a branch goes on from the same one.
 */
export interface Tracker<State = unknown> {
  /** The stretches of lane that it reads. */
  readonly stretches: readonly Stretch[];
  next(network: NetworkReading, previous: State | undefined): State | Promise<State>;
}

export interface Situation {
  readonly observation: Observation;
  /** Simulated seconds. */
  readonly time: number;
  /** The run's seed. */
  readonly seed: number;
  /** Set in a branch, whose outcome must be the same each time that it is played. */
  readonly isInBranch?: boolean;
  /** In a simulator: a tracker's state at this decision. */
  readonly stateOf?: <State>(tracker: Tracker<State>) => State | undefined;
  /** In a simulator: the vehicle-seconds that are lost when an action is followed by a policy. */
  readonly tryAction?: (action: Action, then: Policy, seconds: number) => Promise<number>;
}

/** A rule has an action only. A language model also has a format, and perhaps no action. */
export type Choice = Answer | { readonly action: Action; readonly format?: undefined };

export interface Controllable {
  readonly plan: SignalPlan;
  /** By link, the lane that it starts from. Links that share a place count as the first of them. */
  readonly entryLanes: readonly string[];
}

/**
 * Every controller is a policy. Its choice must depend on the situation alone, randomness included:
 * a policy is asked in the main run and in branches, in no promised order, and about all the
 * decisions of a moment at once.
 */
export interface Policy {
  /** Changes whenever the choices might. It is part of an episode's id. */
  readonly id: string;
  /** The files that define it, which a store keeps with the episodes that it drove. */
  readonly blobs?: () => readonly Uint8Array[];
  /** Set if it is too slow to run every signal in every branch. */
  readonly isSlow?: true;
  /** Set if it branches the simulation itself, and so cannot run in a branch. */
  readonly branches?: true;
  /** How much of the machine's or the GPU's memory each process that runs it needs, if that is much. */
  readonly memoryShare?: number;
  /** Set if it needs more of the network, or of its past, than an observation holds. */
  readonly tracker?: Tracker;
  /** Set if it needs the record of the loops, which a run otherwise saves the time for. */
  readonly readsLoops?: boolean;
  /** Throws, before anything is simulated, if it cannot run these signals. */
  readonly checkFit?: ((signals: readonly Controllable[], scenario: string) => void) | undefined;
  /** How unsure it is of its choice, from 0 to 1, if it can tell. */
  uncertainty?(observation: Observation): number;
  decide(situation: Situation): Choice | Promise<Choice>;
  /** Frees the weights that it holds on a device. If it is asked again, it loads them again. */
  readonly close?: (() => Promise<void>) | undefined;
}

/** Without a usable answer, the signal keeps to the duration that its own program gives the green. */
export function actionOf({ action }: Choice, observation: Observation): Action {
  const { rules, plan, phase, elapsed } = observation;
  const keeps = elapsed < at(plan.greens, phase).duration;
  return action ?? rules.actionFor(keeps ? phase : (phase + 1) % plan.greens.length, phase);
}
