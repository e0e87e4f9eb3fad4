import type { Action } from '../../../schemas/signals.ts';
import { refuse } from '../../base/errors.ts';
import { contentId } from '../../base/hash.ts';
import type { Policy } from './policy.ts';

export const AGENT_ID_PREFIX = 'actions:';

/** An agent that stepped an environment is known only by what it did. */
export function agentId(actions: readonly Action[]): string {
  return AGENT_ID_PREFIX + contentId(actions);
}

/** Stands for such an agent in its episode, which replays from its actions and never asks. */
export function absentAgent(id: string): Policy {
  return {
    id,
    decide: () =>
      refuse(
        'The episode was recorded from an environment, and its agent cannot be asked again. Record it anew.',
      ),
  };
}
