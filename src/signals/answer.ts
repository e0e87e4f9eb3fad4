import type { Action, CycleAction } from '../../schemas/signals.ts';

export type Answer =
  | { readonly format: 'strict' | 'partial'; readonly action: CycleAction }
  | { readonly format: 'invalid'; readonly action: undefined };

/** A pattern and not `JSON.parse`, which would hide a repeated key. The spaces are JSON's own. */
const STRICT = /^\{[ \t\r\n]*"extend"[ \t\r\n]*:[ \t\r\n]*"([yY][eE][sS]|[nN][oO])"[ \t\r\n]*\}$/;
const PAIR = /\bextend["'`]?\s*[:=]\s*["'`]?(yes|no)\b/gi;

function actionOf(word: string | undefined): CycleAction {
  return word?.toLowerCase() === 'yes' ? 'extend' : 'switch';
}

/** Reads a model's text. One that says both yes and no has not answered. */
export function readAnswer(text: string): Answer {
  const strict = STRICT.exec(text.trim());
  if (strict) return { format: 'strict', action: actionOf(strict[1]) };
  const [action, other] = new Set([...text.matchAll(PAIR)].map((pair) => actionOf(pair[1])));
  return action && !other
    ? { format: 'partial', action }
    : { format: 'invalid', action: undefined };
}

export function answerFor(action: Action): string {
  return `{"extend": "${action === 'extend' ? 'yes' : 'no'}"}`;
}
