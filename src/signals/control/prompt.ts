import { RULE_NAMES, type RulesName } from '../../../schemas/signals.ts';
import { GreenforkError, refuse } from '../../base/errors.ts';
import { BRIEF_VIEWS } from './brief-views.ts';
import { cycleView } from './cycle-view.ts';
import { freeView } from './free-view.ts';
import { IMPORTED } from './imported-prompt.ts';
import type { Observation } from './observation.ts';
import { narrowed, OBSERVABILITIES } from './observability.ts';
import { timedView } from './timed-view.ts';
import type { View } from './view.ts';

/** The views whose states are stored as the rows' prompts. */
export const VIEWS: Readonly<Record<RulesName, View>> = { cycle: cycleView, free: freeView };

const CAVEATS = {
  lanes: 'Vehicles are counted by their lanes, as their turns are not known.',
  queues: 'Only halted vehicles are counted, by their lanes, as their turns are not known.',
};

export const VIEW_CHOICES = [...OBSERVABILITIES, 'timed', 'brief'] as const;
export type ViewChoice = (typeof VIEW_CHOICES)[number];

function narrowView(rules: RulesName, observability: keyof typeof CAVEATS): View {
  const full = VIEWS[rules];
  return {
    ...full,
    name: rules === 'cycle' ? `${observability}@1` : `phases-${observability}@1`,
    observability,
    systemMessage: `${CAVEATS[observability]} ${full.systemMessage}`,
    stateOf: (observation) => full.stateOf(narrowed(observation, observability)),
  };
}

function viewsUnder(rules: RulesName): Partial<Record<ViewChoice, View>> {
  return {
    full: VIEWS[rules],
    lanes: narrowView(rules, 'lanes'),
    queues: narrowView(rules, 'queues'),
    brief: BRIEF_VIEWS[rules],
    ...(rules === timedView.rules && { timed: timedView }),
  };
}

export function viewFor(rules: RulesName, choice: ViewChoice): View {
  return (
    viewsUnder(rules)[choice] ??
    refuse(`The view ${choice} is for cycle rules. Under ${rules} rules, choose brief or full.`)
  );
}

/** The choice that gives the view of a name, if one does. */
export function choiceOfView(rules: RulesName, name: string): ViewChoice | undefined {
  return VIEW_CHOICES.find((choice) => viewsUnder(rules)[choice]?.name === name);
}

/** `whose` begins the refusal of a name, as in "The row X has". */
export function viewNamed(name: unknown, whose: string): View | typeof IMPORTED {
  const views = RULE_NAMES.flatMap((rules) => Object.values(viewsUnder(rules)));
  const view = [...views, IMPORTED].find((known) => known.name === name);
  if (view) return view;
  const message = `${whose} the view ${String(name)}, which this release of Greenfork does not know. Use the release that made it.`;
  throw new GreenforkError('newer-format', message);
}

/** The user message: the state as compact JSON. */
export function promptOf(observation: Observation, view = VIEWS[observation.rules.name]): string {
  return JSON.stringify(view.stateOf(observation));
}
