/** The thought that `--reasoning` teaches. It holds what the prompt shows and the teacher's estimate, and no outcome. */
import type { Action } from '../../../schemas/signals.ts';
import { at, indexOfMax } from '../../base/collections.ts';
import { answerFor } from './answer.ts';
import { phaseOf } from './free-rules.ts';
import type { View } from './view.ts';

/** A change to the wording needs a new version here, since it is part of a run's id. */
export const RATIONALE_NAME = 'rationale@1';

/** The longest reply has about 50 of SmolLM2's tokens. */
export const RATIONALE_TOKENS = 80;

/** The teacher's probability from which it is sure. */
const CLEARLY = 0.8;

function nameOf(action: Action): string {
  if (action === 'extend') return 'Extending';
  return action === 'switch' ? 'Switching' : `Phase ${phaseOf(action)}`;
}

/** A reply that reasons, and then gives the likeliest answer. `probabilities` go by action. */
export function reasonedReply<State extends object>(
  view: View<State>,
  state: State,
  probabilities: readonly number[],
): string {
  const best = indexOfMax(probabilities);
  const action = at(view.actionsIn(state), best);
  const margin = at(probabilities, best) >= CLEARLY ? 'clearly' : 'narrowly';
  const verdict = `${nameOf(action)} looks ${margin} best.`;
  const caveat = view.observability === 'queues' ? ' Only halted vehicles count.' : '';
  return `<think>${view.factsIn(state, best)}${caveat} ${verdict}</think>\n${answerFor(action)}`;
}
