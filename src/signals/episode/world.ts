import { pick, range } from 'es-toolkit';
import type { ScenarioManifest, SignalPlan } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import { shortList } from '../../base/format.ts';
import { contentId } from '../../base/hash.ts';
import type { Span } from '../../sumo/scenario/demand.ts';
import type { Equipment, Kerb } from '../../sumo/scenario/equipment.ts';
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
import type { XmlElement } from '../../sumo/scenario/xml.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';
import type { Toolchain } from '../../sumo/simulator/toolchain.ts';
import { barePlan, type ExplainedGreen } from '../control/plan.ts';
import type { Controllable } from '../control/policy.ts';
import type { AuditedSignal } from './audit.ts';
import { type SignalChoice, withChoice } from './signal-choice.ts';
import {
  type Adjustments,
  SKIP_REASONS,
  type Survey,
  surveyAll,
  type SurveyedSignal,
  surveyOf,
} from './survey.ts';

export interface ControlledSignal extends Controllable, Pick<AuditedSignal, 'program' | 'links'> {
  /** The simulator's index for it. */
  readonly index: number;
  readonly position: SignalLayout['position'];
  readonly kerbs: readonly Kerb[];
  /** Its own `<tlLogic>`, and where the greens and their limits come from. A stored plan may have none. */
  readonly written: { logic: XmlElement; greens: readonly ExplainedGreen[] } | undefined;
}

/** A scenario that SUMO has accepted, with all that is needed to run it. It is plain data. */
export interface World extends Omit<Timeline, 'isEndless'> {
  readonly toolchain: Toolchain;
  readonly scenario: Scenario;
  readonly manifest: ScenarioManifest;
  readonly hash: string;
  readonly lanes: number;
  /** Whether SUMO simulates the people who ride in buses. */
  readonly hasRiders: boolean;
  /** The user's own limit on red, in seconds. */
  readonly maxRed?: number | undefined;
  readonly demand: Span;
  readonly warnings: readonly Warning[];
  readonly signals: readonly ControlledSignal[];
  /** The `<tlLogic>` of each other signal that keeps to a fixed cycle. */
  readonly otherPrograms: readonly XmlElement[];
  /** Whether its plans differ from those that the scenario alone gives. */
  readonly isCustomised: boolean;
}

export type ScenarioOptions = SignalChoice & Adjustments;

function controlled(
  { index, position, links, kerbs, phases, logic, plan: explained }: SurveyedSignal,
  plan: SignalPlan,
): ControlledSignal {
  const entryLanes = range(at(plan.greens, 0).state.length).map(
    (place) => links.find((link) => link.index === place)?.from ?? '',
  );
  return {
    index,
    plan,
    position,
    entryLanes,
    kerbs,
    written: logic && explained && { logic, greens: explained.greens },
    program: phases.map(({ state, duration }) => ({ state, duration })),
    links: links.map((link) => pick(link, ['index', 'crossing'])),
  };
}

export function controlledIn({ signals }: Survey): ControlledSignal[] {
  return signals.flatMap((signal) =>
    signal.plan && !signal.skipped ? [controlled(signal, barePlan(signal.plan))] : [],
  );
}

export function noSignals({ scenario: { name }, signals }: Survey): GreenforkError {
  const reasons = Object.entries(SKIP_REASONS).flatMap(([reason, text]) => {
    const ids = signals.filter(({ skipped }) => skipped === reason).map(({ id }) => id);
    return ids.length > 0 ? [`\n  ${shortList(ids, 1)}: ${text}`] : [];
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
  const plansId = (some: ControlledSignal[]): string => contentId(some.map(({ plan }) => plan));
  const isCustomised = plansId(signals) !== plansId(controlledIn(survey));
  const others = survey.signals.filter(
    ({ id, type }) => type === 'static' && !signals.some(({ plan }) => plan.id === id),
  );
  return {
    toolchain,
    scenario,
    manifest,
    hash,
    window,
    lanes: survey.lanes,
    hasRiders: survey.hasRiders,
    demand,
    writtenDemand,
    traffic,
    ending,
    warnings,
    signals,
    otherPrograms: others.flatMap(({ logic }) => logic ?? []),
    isCustomised,
  };
}

function worldsOf(toolchain: Toolchain, surveys: readonly Survey[], choice: SignalChoice): World[] {
  return withChoice(surveys, choice).map((chosen, index) => {
    const obstacle = obstacleTo(chosen);
    if (obstacle) throw obstacle;
    const world = assemble(toolchain, at(surveys, index), controlledIn(chosen));
    return { ...world, maxRed: choice.maxRed };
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
    // A district may end before a loop of its city.
    const loops = plan.loops?.filter(({ lane }) => survey.roads.lanes.has(lane));
    if (signal && fits) return controlled(signal, barePlan({ ...plan, loops }));
    const message = `The stored plan for the signal ${plan.id} does not fit ${scenario.name}. Generate the episode again.`;
    throw new GreenforkError('corrupt', message);
  });
  signals.sort((a, b) => a.index - b.index);
  return assemble(toolchain, survey, signals);
}

/** The sensors of the controlled signals. Loops slow SUMO a little, so a run has them only if it reads them. */
export function equipmentOf({ signals }: Pick<World, 'signals'>, withLoops = false): Equipment {
  return {
    kerbs: signals.flatMap(({ index, kerbs }) => kerbs.map((kerb) => ({ ...kerb, signal: index }))),
    loops: signals.flatMap(({ index, plan }) =>
      (withLoops ? (plan.loops ?? []) : []).map((loop) => ({ ...loop, signal: index })),
    ),
  };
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
