import { secondsIn } from '../../sumo/simulator/watchdog.ts';
import type { Failure } from './messages.ts';

const VARIABLE = 'GREENFORK_POLICY_SECONDS';
const DEFAULT_SECONDS = 30;

/** Importing a framework and reading weights take longer than a decision. */
export const LOADING_FACTOR = 4;

/** How long a user's policy may take over one decision. */
export function decisionSeconds(): number {
  return secondsIn(VARIABLE, DEFAULT_SECONDS);
}

export function hungFor(seconds: number): Failure {
  return { failure: `gave no answer within ${seconds} s. If it is only slow, raise ${VARIABLE}.` };
}
