import type { RulesName } from '../../schemas/signals.ts';
import { GreenforkError } from '../base/errors.ts';
import { cycleView } from './cycle-view.ts';
import { freeView } from './free-view.ts';
import { IMPORTED } from './imported-prompt.ts';
import type { Observation } from './observation.ts';
import type { Prompting, View } from './view.ts';

export const VIEWS: Readonly<Record<RulesName, View>> = { cycle: cycleView, free: freeView };

/** `whose` begins the refusal of a name, as in "The row X has". */
export function viewNamed(name: unknown, whose: string): Prompting {
  const view = [...Object.values(VIEWS), IMPORTED].find((known) => known.name === name);
  if (view) return view;
  const message = `${whose} the view ${String(name)}, which this release of Greenfork does not know. Use the release that made it.`;
  throw new GreenforkError('newer-format', message);
}

/** The user message: the state as compact JSON. */
export function promptOf(observation: Observation): string {
  return JSON.stringify(VIEWS[observation.rules.name].stateOf(observation));
}
