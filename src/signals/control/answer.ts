import type { Action } from '../../../schemas/signals.ts';
import { finalAnswerOf } from '../../base/thinking.ts';
import { phaseOf } from './free-rules.ts';

export type Answer =
  | { readonly format: 'strict' | 'partial'; readonly action: Action }
  | { readonly format: 'invalid'; readonly action: undefined };

/** How actions are said. Both patterns capture the value. */
interface Wording {
  /** A pattern and not `JSON.parse`, which would hide a repeated key. The spaces are JSON's own. */
  readonly strict: RegExp;
  readonly pair: RegExp;
  read(value: string): string;
  write(action: Action): string;
}

const EXTEND: Wording = {
  strict: /^\{[ \t\r\n]*"extend"[ \t\r\n]*:[ \t\r\n]*"([yY][eE][sS]|[nN][oO])"[ \t\r\n]*\}$/,
  pair: /\bextend["'`]?\s*[:=]\s*["'`]?(yes|no)\b/gi,
  read: (word) => (word.toLowerCase() === 'yes' ? 'extend' : 'switch'),
  write: (action) => `{"extend": "${action === 'extend' ? 'yes' : 'no'}"}`,
};

const PHASE: Wording = {
  strict: /^\{[ \t\r\n]*"phase"[ \t\r\n]*:[ \t\r\n]*(0|[1-9]\d*)[ \t\r\n]*\}$/,
  // A sign and decimals are read too, so that −1 and 1.5 name a phase that no signal has.
  pair: /\bphase["'`]?\s*[:=]\s*["'`]?(-?\d+(?:\.\d+)?)(?!\.?\d|\w)/gi,
  read: (digits) => `phase-${Number(digits)}`,
  write: (action) => `{"phase": ${phaseOf(action)}}`,
};

function wordingOf(action: Action | undefined): Wording {
  return action?.startsWith('phase-') ? PHASE : EXTEND;
}

/**
 * Reads a model's reply, without its thinking. One that names two actions, or none of `actions`, has
 * not answered.
 */
export function readAnswer(reply: string, actions: readonly Action[]): Answer {
  const text = finalAnswerOf(reply);
  const wording = wordingOf(actions[0]);
  const strict = wording.strict.exec(text.trim());
  const matches = strict ? [strict] : [...text.matchAll(wording.pair)];
  const named = new Set(matches.map(([, value = '']) => wording.read(value)));
  const action = named.size === 1 ? actions.find((each) => named.has(each)) : undefined;
  return action
    ? { format: strict ? 'strict' : 'partial', action }
    : { format: 'invalid', action: undefined };
}

export function answerFor(action: Action): string {
  return wordingOf(action).write(action);
}
