import { RULE_NAMES, type RulesName } from '../../../schemas/signals.ts';
import { GreenforkError, refuse } from '../../base/errors.ts';
import { BRIEF_VIEWS } from './brief-views.ts';
import { cycleView } from './cycle-view.ts';
import { freeView } from './free-view.ts';
import { IMPORTED } from './imported-prompt.ts';
import type { Observation } from './observation.ts';
import { narrowed, OBSERVABILITIES } from './observability.ts';
import { withPeople } from './people-view.ts';
import { timedView } from './timed-view.ts';
import type { View } from './view.ts';

/** The views whose states are stored as the rows' prompts. */
export const VIEWS: Readonly<Record<RulesName, View>> = { cycle: cycleView, free: freeView };

const CAVEATS = {
  lanes: 'Vehicles are counted by their lanes, as their turns are not known.',
  queues: 'Only halted vehicles are counted, by their lanes, as their turns are not known.',
  detectors: 'Vehicles are estimated for each lane from induction loops, which can miss some.',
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
    detectors: narrowView(rules, 'detectors'),
    brief: BRIEF_VIEWS[rules],
    ...(rules === timedView.rules && { timed: timedView }),
  };
}

/** With `hasPeople`, the view also tells of buses and pedestrians. */
export function viewFor(rules: RulesName, choice: ViewChoice, hasPeople = false): View {
  const view =
    viewsUnder(rules)[choice] ??
    refuse(`The view ${choice} is for cycle rules. Under ${rules} rules, choose brief or full.`);
  return hasPeople ? withPeople(view) : view;
}

/** What `viewFor` needs to give the view of a name, if anything does. */
export function choiceOfView(
  rules: RulesName,
  name: string,
): { choice: ViewChoice; hasPeople: boolean } | undefined {
  return VIEW_CHOICES.filter((choice) => viewsUnder(rules)[choice])
    .flatMap((choice) => [false, true].map((hasPeople) => ({ choice, hasPeople })))
    .find(({ choice, hasPeople }) => viewFor(rules, choice, hasPeople).name === name);
}

/** `whose` begins the refusal of a name, as in "The row X has". */
export function viewNamed(name: unknown, whose: string): View | typeof IMPORTED {
  const views = RULE_NAMES.flatMap((rules) => Object.values(viewsUnder(rules)));
  const view = [...views, ...views.map(withPeople), IMPORTED].find((known) => known.name === name);
  if (view) return view;
  const message = `${whose} the view ${String(name)}, which this release of Greenfork does not know. Use the release that made it.`;
  throw new GreenforkError('newer-format', message);
}

/** The user message: the state as compact JSON. */
export function promptOf(observation: Observation, view = VIEWS[observation.rules.name]): string {
  return JSON.stringify(view.stateOf(observation));
}
