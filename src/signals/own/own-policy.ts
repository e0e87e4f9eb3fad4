/** Makes a `Policy` of a user's code, wherever that runs. */
import { GreenforkError } from '../../base/errors.ts';
import type { Action } from '../../../schemas/signals.ts';
import type { Observation } from '../control/observation.ts';
import type { Policy, Situation, Tracker } from '../control/policy.ts';
import { publicSituation } from '../control/public-situation.ts';
import type { Ask, Question } from './messages.ts';

/** One question in this many in the branches is put again later. */
const REPEAT_EVERY = 13;

/** Of the packed form. It travels with every question. */
const MAX_MEMORY_CHARACTERS = 2 ** 22;

const LONGEST_QUOTE = 200;

export interface OwnCode {
  /** For messages: its file, as the user gave it, or its object's name. */
  readonly name: string;
  readonly id: string;
  readonly remembers: boolean;
  readonly ask: Ask;
}

/** One decision of a signal, with what the policy remembered before it. */
interface Turn {
  readonly situation: Situation;
  readonly memory: string | undefined;
}

interface Outcome {
  readonly action: Action;
  readonly memory: string | undefined;
}

/** By signal id, its latest turn. */
type Turns = ReadonlyMap<string, Turn>;

export function policyFault(message: string): GreenforkError {
  return new GreenforkError('bad-policy', message);
}

function faultAt(name: string, situation: Situation, fault: string): GreenforkError {
  const { observation, time, seed, isInBranch } = situation;
  const { plan, phase, elapsed } = observation;
  const details = `seed ${seed}, green ${phase} for ${elapsed} s${isInBranch ? ', in a branch' : ''}`;
  return policyFault(`At signal ${plan.id}, time ${time} s (${details}), ${name} ${fault}`);
}

function notAllowed(shown: string, actions: readonly Action[]): string {
  const quoted = shown.length > LONGEST_QUOTE ? `${shown.slice(0, LONGEST_QUOTE)}…` : shown;
  const cure = /^\d+$/.test(shown)
    ? `To choose by position, return actions[${shown}].`
    : "Return one of the situation's actions.";
  return `answered ${quoted}, which is not among the allowed actions: ${actions.join(', ')}. ${cure}`;
}

async function outcomeOf({ name, ask }: OwnCode, { situation, memory }: Turn): Promise<Outcome> {
  const question: Question = { situation: publicSituation(situation), memory };
  const reply = await ask(JSON.stringify(question));
  if ('failure' in reply) throw faultAt(name, situation, reply.failure);
  const { actions } = question.situation;
  const action = actions.find((allowed) => allowed === reply.action);
  if (action === undefined) {
    const shown = reply.other ?? JSON.stringify(reply.action);
    throw faultAt(name, situation, notAllowed(shown, actions));
  }
  if ((reply.memory?.length ?? 0) > MAX_MEMORY_CHARACTERS)
    throw faultAt(name, situation, 'left over 3 MiB in its memory. Keep less of the past there.');
  return { action, memory: reply.memory };
}

/**
 * A label is exact only if the policy that ran its branch would run it so again. State in a global
 * variable and unseeded randomness break that silently, so a sample of its answers is checked.
 */
function repeating(code: OwnCode): (turn: Turn, action: Action) => Promise<void> {
  let count = 0;
  let kept: { turn: Turn; action: Action } | undefined;
  return async (turn, action) => {
    if (count++ % REPEAT_EVERY !== 0) return;
    const earlier = kept;
    kept = { turn, action };
    if (earlier === undefined) return;
    const again = await outcomeOf(code, earlier.turn);
    if (again.action === earlier.action) return;
    throw faultAt(
      code.name,
      earlier.turn.situation,
      `answered ${earlier.action}, and ${again.action} when it was asked again, so its labels would not be exact. Keep its state in the situation's memory, and seed its randomness from the situation. Or let it only drive, with --continuation greedy.`,
    );
  };
}

export function ownPolicy(code: OwnCode, notify: (message: string) => void): Policy {
  const check = repeating(code);
  const checkedOutcome = async (turn: Turn): Promise<Outcome> => {
    const outcome = await outcomeOf(code, turn);
    if (turn.situation.isInBranch) await check(turn, outcome.action);
    return outcome;
  };

  // The driver, the continuation and the tracker may all need the answer to one decision.
  const known = new WeakMap<Turn | Observation, Promise<Outcome>>();
  const once = (key: Turn | Observation, turn: Turn): Promise<Outcome> => {
    const outcome = known.get(key) ?? checkedOutcome(turn);
    known.set(key, outcome);
    return outcome;
  };

  // A signal's memory must not depend on which of its decisions the policy was asked to take. So
  // when the next one comes, it is told of one that it missed, as to exploration or in a replay.
  const tracker: Tracker<Turns> = {
    stretches: [],
    async next({ decisions }, previous) {
      const turns = new Map(previous);
      for (const situation of decisions()) {
        const { id } = situation.observation.plan;
        const last = turns.get(id);
        turns.set(id, { situation, memory: last && (await once(last, last)).memory });
      }
      return turns;
    },
  };

  return {
    id: code.id,
    // Any code may read them, and must find them in the branches as it does in the main run.
    readsLoops: true,
    ...(code.remembers && { tracker }),
    async decide(situation) {
      const { observation, time, stateOf } = situation;
      if (code.remembers && stateOf === undefined)
        notify(
          `${code.name} keeps a memory, and a stored row has no past. It is asked about each with its initial memory.`,
        );
      const turn = stateOf?.(tracker)?.get(observation.plan.id);
      const key = turn?.situation.time === time ? turn : observation;
      const { action } = await once(key, { situation, memory: turn?.memory });
      return { action };
    },
  };
}
