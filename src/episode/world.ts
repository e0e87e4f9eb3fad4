import { basename, dirname, resolve } from 'node:path';
import type { ScenarioManifest, SignalPlan } from '../../schemas/signals.ts';
import { GreenforkError } from '../base/errors.ts';
import { planOf } from '../signals/plan.ts';
import { hull, readContents, type ScenarioContents, UnreadableFile } from '../sumo/contents.ts';
import type { Span } from '../sumo/demand.ts';
import { locateConfigurations } from '../sumo/locate.ts';
import { manifestOf, readScenario, type Scenario, scenarioHash } from '../sumo/scenario.ts';
import { withSimulation } from '../sumo/simulation.ts';
import type { Simulation } from '../sumo/simulator.ts';
import type { Toolchain } from '../sumo/toolchain.ts';

export interface ControlledSignal {
  /** The simulator's index for it. */
  readonly index: number;
  readonly plan: SignalPlan;
  readonly position: { readonly x: number; readonly y: number };
}

/** A scenario that SUMO has accepted, with all that is needed to run it. It is plain data. */
export interface World {
  readonly toolchain: Toolchain;
  readonly scenario: Scenario;
  readonly manifest: ScenarioManifest;
  readonly hash: string;
  readonly isCustomised: boolean;
  readonly window: Span;
  /** From the first departure within the window to the last. */
  readonly demand: Span;
  readonly signals: readonly ControlledSignal[];
}

function controlledSignals(
  name: string,
  active: Simulation['signals'],
  { programs }: ScenarioContents,
): ControlledSignal[] {
  const signals = active.flatMap(({ id, program }, index) => {
    const phases = programs.findLast((p) => p.signalId === id && p.programId === program)?.phases;
    const plan = phases && planOf(id, phases);
    return plan ? [{ index, plan, position: { x: 0, y: 0 } }] : [];
  });
  if (signals.some(({ plan }) => plan.greens.some(({ min, max }) => min < max))) return signals;
  throw new GreenforkError(
    'no-signals',
    active.length === 0
      ? `${name} has no traffic signals, so there is nothing to control. Add some with netedit or \`netconvert --tls.guess\`.`
      : `No traffic signal of ${name} leaves anything to decide. A program needs two green phases, and one whose maxDur is above its minDur.`,
  );
}

/** Has SUMO check a scenario, and works out what running it needs. */
export async function worldOf(toolchain: Toolchain, scenario: Scenario): Promise<World> {
  const loadInSumo = (): Promise<Simulation['signals']> =>
    withSimulation({ toolchain, scenario }, { seed: 0 }, ({ signals }) => signals);
  let contents: ScenarioContents;
  try {
    contents = readContents(scenario);
  } catch (error) {
    // Where SUMO refuses the file too, its description is the one that users know.
    if (error instanceof UnreadableFile) await loadInSumo();
    throw error;
  }
  const signals = controlledSignals(scenario.name, await loadInSumo(), contents);
  const { window, departures } = contents;
  if (departures.length === 0) {
    throw new GreenforkError(
      'no-traffic',
      `${scenario.name} has no traffic in its time window: no vehicle departs from ${window.begin} s to ${window.end} s. Check the route files, and the begin and end in the .sumocfg.`,
    );
  }
  const manifest = manifestOf(scenario);
  const hash = scenarioHash(manifest);
  return {
    toolchain,
    scenario,
    manifest,
    hash,
    window,
    demand: hull(departures),
    signals,
    isCustomised: false,
  };
}

/** Loads and checks every scenario that the arguments name, before any work starts. */
export async function loadWorlds(toolchain: Toolchain, names: readonly string[]): Promise<World[]> {
  const loaded = new Map<string, World>();
  for (const name of names) {
    for (const configuration of await locateConfigurations(name)) {
      const scenario = await readScenario(toolchain.sumo, configuration);
      loaded.set(resolve(configuration), await worldOf(toolchain, scenario));
    }
  }
  // Some tools give every configuration the same name, so the folders have to tell them apart.
  const taken = [...loaded.values()].map(({ scenario }) => scenario.name);
  return [...loaded].map(([path, world]) => {
    const { name } = world.scenario;
    if (taken.indexOf(name) === taken.lastIndexOf(name)) return world;
    return {
      ...world,
      scenario: { ...world.scenario, name: `${basename(dirname(path))}/${name}` },
    };
  });
}
export const worldWithPlans = (t: Toolchain, s: Scenario, _: readonly SignalPlan[]) =>
  worldOf(t, s);
