/** The signals of a SUMO that the user has started, planned as `evaluate` plans them. */
import { at } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import type { Scenario } from '../../sumo/scenario/scenario.ts';
import { type RemoteSetup, withTimesOf } from '../../sumo/simulator/traci/remote-scenario.ts';
import { type SignalChoice, withChoice } from './signal-choice.ts';
import { type Survey, type SurveyedSignal, surveyLoaded } from './survey.ts';
import type { BorrowedSignal } from './takeover.ts';
import { controlledIn, noSignals } from './world.ts';

export interface RemoteWorld extends Pick<
  Survey,
  'scenario' | 'window' | 'ending' | 'isEndless' | 'hasRiders'
> {
  readonly demand: NonNullable<Survey['demand']>;
  readonly signals: readonly BorrowedSignal[];
}

function otherProgram(id: string, { name }: Scenario): GreenforkError {
  const message = `SUMO runs another program at the signal ${id} than the files of ${name} hold. Give SUMO's own files with --scenario, or leave that signal out with --signals.`;
  return new GreenforkError('bad-scenario', message);
}

/** A signal whose program the files lack would pass for one that is switched off, and be left alone. */
function checkKnown(setup: RemoteSetup, { signals, scenario }: Survey, choice: SignalChoice): void {
  for (const { id, index, skipped } of signals) {
    const isWanted = choice.signals?.includes(id) ?? true;
    const showsRed = at(setup.signals, index).states.some((state) => state.includes('r'));
    if (isWanted && skipped === 'off' && showsRed) throw otherProgram(id, scenario);
  }
}

/** `states` are those of the program that SUMO runs. Lights from another would let conflicting traffic go. */
function ownPhasesOf(
  { id, type, plan }: SurveyedSignal,
  states: readonly string[],
  scenario: Scenario,
): BorrowedSignal['ownPhases'] {
  // Its phases are those of single rings, and SUMO cannot set it to one.
  if (type === 'NEMA') return undefined;
  return plan?.greens.map(({ state, programPhases }) => {
    const last = programPhases.findLast((phase) => states[phase] === state);
    if (last === undefined) throw otherProgram(id, scenario);
    return last;
  });
}

/** A scenario without traffic is taken, since another client may bring it. */
export function remoteWorld(
  setup: RemoteSetup,
  scenario: Scenario,
  choice: SignalChoice,
): RemoteWorld {
  const survey = surveyLoaded(withTimesOf(setup, scenario), { ...setup, warnings: [] });
  checkKnown(setup, survey, choice);
  const chosen = at(withChoice([survey], choice), 0);
  const signals = controlledIn(chosen).map((signal) => {
    const { states } = at(setup.signals, signal.index);
    return {
      ...signal,
      ownPhases: ownPhasesOf(at(chosen.signals, signal.index), states, scenario),
    };
  });
  if (signals.length === 0) throw noSignals(chosen);
  const { window, demand = window, ending, isEndless, hasRiders } = survey;
  return { scenario, window, demand, ending, isEndless, hasRiders, signals };
}
