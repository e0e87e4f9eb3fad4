import type { Action } from '../../../schemas/signals.ts';
import { messageOf } from '../../base/errors.ts';
import { actionOf, type Policy, type Situation } from './policy.ts';

/** Why a policy has lost a signal. */
export interface Lapse {
  readonly cause: 'failed' | 'late';
  readonly message: string;
}

/**
 * A policy's action, unless it fails or takes over `seconds` by the clock on the wall. Undefined if
 * `signal` cancels the wait. The policy itself cannot be stopped, and what it says later is ignored.
 */
export function timelyAnswer(
  policy: Policy,
  situation: Situation,
  seconds: number,
  signal: AbortSignal,
): Promise<Action | Lapse | undefined> {
  const { observation } = situation;
  const late: Lapse = { cause: 'late', message: `It gave no answer within ${seconds} s.` };
  const answer = async (): Promise<Action | Lapse> => {
    const askedAt = performance.now();
    const deciding = policy.decide(situation);
    // No timer fires while a policy computes in this thread.
    const blockedMs = performance.now() - askedAt;
    const action = actionOf(await deciding, observation);
    if (blockedMs > seconds * 1000) return late;
    const allowed = observation.rules.actions(observation.plan);
    if (allowed.includes(action)) return action;
    throw new Error(`It answered ${JSON.stringify(action)}, and not one of ${allowed.join(', ')}.`);
  };
  return new Promise((resolve) => {
    const settle = (outcome?: Action | Lapse): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', cancel);
      resolve(outcome);
    };
    const cancel = (): void => settle();
    const timer = setTimeout(settle, seconds * 1000, late);
    signal.addEventListener('abort', cancel);
    answer().then(settle, (error: unknown) =>
      settle({ cause: 'failed', message: messageOf(error) }),
    );
  });
}
