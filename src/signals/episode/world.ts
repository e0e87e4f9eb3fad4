import { range } from 'es-toolkit';
import type { ScenarioManifest, SignalPlan } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import { contentId } from '../../base/hash.ts';
import type { Span } from '../../sumo/scenario/demand.ts';
import type { SignalLayout } from '../../sumo/scenario/layout.ts';
import { locateAll } from '../../sumo/scenario/locate.ts';
import {
  manifestOf,
  scaled,
  type Scenario,
  scenarioHash,
  withOptions,
} from '../../sumo/scenario/scenario.ts';
import type { Timeline } from '../../sumo/scenario/timeline.ts';
import type { Warning } from '../../sumo/scenario/warnings.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';
import type { Toolchain } from '../../sumo/simulator/toolchain.ts';
import { barePlan } from '../control/plan.ts';
import type { Controllable } from '../control/policy.ts';
import { type SignalChoice, withChoice } from './signal-choice.ts';
import {
  type Adjustments,
  SKIP_REASONS,
  type Survey,
  surveyAll,
  type SurveyedSignal,
  surveyOf,
} from './survey.ts';

export interface ControlledSignal extends Controllable {
  /** The simulator's index for it. */
  readonly index: number;
  readonly position: SignalLayout['position'];
}

/** A scenario that SUMO has accepted, with all that is needed to run it. It is plain data. */
export interface World extends Omit<Timeline, 'isEndless'> {
  readonly toolchain: Toolchain;
  readonly scenario: Scenario;
  readonly manifest: ScenarioManifest;
  readonly hash: string;
  readonly lanes: number;
  readonly demand: Span;
  readonly warnings: readonly Warning[];
  readonly signals: readonly ControlledSignal[];
  /** Whether its plans differ from those that the scenario alone gives. */
  readonly isCustomised: boolean;
}

export type ScenarioOptions = SignalChoice & Adjustments;

function controlled(
  { index, position, links }: SurveyedSignal,
  plan: SignalPlan,
): ControlledSignal {
  const entryLanes = range(at(plan.greens, 0).state.length).map(
    (place) => links.find((link) => link.index === place)?.from ?? '',
  );
  return { index, plan, position, entryLanes };
}

function controlledIn({ signals }: Survey): ControlledSignal[] {
  return signals.flatMap((signal) =>
    signal.plan && !signal.skipped ? [controlled(signal, barePlan(signal.plan))] : [],
  );
}

function noSignals({ scenario: { name }, signals }: Survey): GreenforkError {
  const reasons = Object.entries(SKIP_REASONS).flatMap(([reason, text]) => {
    const [first, ...rest] = signals.filter(({ skipped }) => skipped === reason);
    const others = rest.length > 0 ? ` and ${rest.length} more` : '';
    return first ? [`\n  ${first.id}${others}: ${text}`] : [];
  });
  return new GreenforkError(
    'no-signals',
    signals.length === 0
      ? `${name} has no traffic signals, so there is nothing to control. Add some with netedit or \`netconvert --tls.guess\`.`
      : `No traffic signal of ${name} leaves anything to decide.${reasons.join('')}`,
  );
}

function noTraffic({ scenario: { name }, window, counts }: Survey): GreenforkError {
  const hasVehicles = counts.trips + counts.flows > 0;
  return new GreenforkError(
    'no-traffic',
    !hasVehicles && counts.persons > 0
      ? `${name} has only people on foot, and Greenfork measures the delay of vehicles. Add some vehicles to its route files.`
      : `${name} has no traffic in its time window: no vehicle departs from ${window.begin} s to ${window.end} s. ${hasVehicles ? 'Check the route files, and the begin and end in the .sumocfg.' : 'Give a .sumocfg whose route files hold some trips or flows.'}`,
  );
}

/** Why a scenario cannot be run, if it cannot. */
export function obstacleTo(survey: Survey): GreenforkError | undefined {
  if (controlledIn(survey).length === 0) return noSignals(survey);
  return survey.demand ? undefined : noTraffic(survey);
}

/** `survey` is the scenario as it is written, whatever chose the `signals`. */
function assemble(toolchain: Toolchain, survey: Survey, signals: ControlledSignal[]): World {
  const { scenario, window, demand, writtenDemand, traffic, ending, warnings } = survey;
  if (!demand) throw noTraffic(survey);
  const manifest = manifestOf(scenario);
  const hash = scenarioHash(manifest);
  const isCustomised = contentId(signals) !== contentId(controlledIn(survey));
  return {
    toolchain,
    scenario,
    manifest,
    hash,
    window,
    lanes: survey.lanes,
    demand,
    writtenDemand,
    traffic,
    ending,
    warnings,
    signals,
    isCustomised,
  };
}

function worldsOf(toolchain: Toolchain, surveys: readonly Survey[], choice: SignalChoice): World[] {
  return withChoice(surveys, choice).map((chosen, index) => {
    const obstacle = obstacleTo(chosen);
    if (obstacle) throw obstacle;
    return assemble(toolchain, at(surveys, index), controlledIn(chosen));
  });
}

/** A world that controls exactly the signals of some stored plans, by those plans. */
export async function worldWithPlans(
  toolchain: Toolchain,
  scenario: Scenario,
  plans: readonly SignalPlan[],
): Promise<World> {
  const survey = await surveyOf(toolchain, scenario);
  const signals = plans.map((plan, place) => {
    const signal = survey.signals.find(({ id }) => id === plan.id);
    const states = plan.greens.flatMap((green) => [green, ...green.clearance]);
    const fits =
      plans.findIndex(({ id }) => id === plan.id) === place &&
      states.length > 0 &&
      states.every(({ state }) => signal?.links.every(({ index }) => index < state.length));
    if (signal && fits) return controlled(signal, barePlan(plan));
    const message = `The stored plan for the signal ${plan.id} does not fit ${scenario.name}. Generate the episode again.`;
    throw new GreenforkError('corrupt', message);
  });
  signals.sort((a, b) => a.index - b.index);
  return assemble(toolchain, survey, signals);
}

/** The same world with `factor` times its demand. */
export function withDemand(world: World, factor: number): World {
  const scenario = scaled(world.scenario, factor);
  const manifest = manifestOf(scenario);
  return { ...world, scenario, manifest, hash: scenarioHash(manifest) };
}

/** Has SUMO read at once all that an episode may meet, so that a bad trip is found before any labelling. */
export async function checkDemand(world: World): Promise<void> {
  const scenario = withOptions(world.scenario, { 'route-steps': 0 });
  const settings = { seed: 0, varyWithin: world.demand, tripsUntil: world.window.end };
  await withSimulation({ ...world, scenario }, settings, () => undefined);
}

/** Loads and checks every scenario that the arguments name, before any work starts. */
export async function loadWorlds(
  toolchain: Toolchain,
  names: readonly string[],
  options: ScenarioOptions = {},
): Promise<World[]> {
  const surveys = await surveyAll(toolchain, await locateAll(names), options);
  return worldsOf(toolchain, surveys, options);
}
