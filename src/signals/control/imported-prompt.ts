import { cycleView } from './cycle-view.ts';
import type { Prompting, View } from './view.ts';

/**
 * The view of a prompt that is not a state of ours, so that no simulation can produce it. Its system
 * message says nothing of the state's form, which is unknown.
 */
export const IMPORTED: Prompting = {
  name: 'imported',
  rules: 'cycle',
  systemMessage:
    'You control a traffic signal. Decide from its state whether to extend the current green or to switch to the next. Answer only {"extend": "yes"} or {"extend": "no"}.',
};

/** The state of a view that a text holds, if it holds one. */
export function stateIn<State extends object>(text: string, view: View<State>): State | undefined {
  try {
    // Pasted text may have no-break spaces, which JSON does not allow.
    return text.includes('"yielding"')
      ? view.state.parse(JSON.parse(text.replace(/\s/g, ' ')))
      : undefined;
  } catch {
    return undefined;
  }
}

/** A state of ours gets the spacing and key order that a simulation gives it. Other text is only trimmed. */
export function importedPrompt(text: string): { prompt: string; view: string } {
  const prompt = text.trim();
  const state = stateIn(prompt, cycleView);
  return state
    ? { prompt: JSON.stringify(state), view: cycleView.name }
    : { prompt, view: IMPORTED.name };
}
