import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { EpisodeSettings } from '../../../schemas/signals.ts';
import { withScratch } from '../../base/scratch.ts';
import { readContents } from '../../sumo/scenario/contents.ts';
import { isDefinition } from '../../sumo/scenario/demand.ts';
import type { Program } from '../../sumo/scenario/programs.ts';
import { loadsRoutesUpFront, withOptions } from '../../sumo/scenario/scenario.ts';
import { parseScenarioFile } from '../../sumo/scenario/scenario-file.ts';
import { preparedFor } from '../../sumo/scenario/stage.ts';
import { formatXml } from '../../sumo/scenario/xml.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';
import type { Simulator } from '../../sumo/simulator/simulator.ts';
import {
  loadableState,
  unreadAfter,
  withDefaultGenerators,
  withLights,
  withoutReadingTime,
} from '../../sumo/simulator/state-file.ts';
import { runSettingsOf } from './replay.ts';
import type { Run } from './run.ts';
import type { World } from './world.ts';

/** Whether the row with this index among its episode's labelled rows is stored with a state file. */
export function hasSnapshot({ snapshot_every }: EpisodeSettings, labelIndex: number): boolean {
  return snapshot_every > 0 && labelIndex % snapshot_every === 0;
}

const knownPrograms = new WeakMap<World, readonly Program[]>();

function programsOf(world: World): readonly Program[] {
  const programs =
    knownPrograms.get(world) ?? readContents(world.scenario, world.window.begin).programs;
  knownPrograms.set(world, programs);
  return programs;
}

function savedState(simulator: Simulator): Promise<string> {
  return withScratch(async (folder) => {
    const path = join(folder, 'state.xml');
    await simulator.saveState(path);
    return loadableState(await readFile(path, 'utf8'));
  });
}

/** A state holds only the traffic that SUMO has read. So it loads the state with the rest, and saves both. */
async function withAllDemand(world: World, settings: EpisodeSettings, run: Run): Promise<string> {
  const state = await savedState(run.simulator);
  const prepared = preparedFor(world.scenario, runSettingsOf(world, settings));
  if (loadsRoutesUpFront(prepared)) return state;
  const unread = prepared.files
    .filter(({ option }) => option === 'route-files')
    .map((file) => ({ file, routes: unreadAfter(state)(parseScenarioFile(file)) }));
  if (unread.every(({ routes }) => routes.children.every(isDefinition))) return state;
  const files = [
    ...prepared.files.filter(({ option }) => option !== 'route-files' && option !== 'load-state'),
    ...unread.map(({ file, routes }) => ({ ...file, bytes: Buffer.from(formatXml(routes)) })),
    { option: 'load-state', path: 'state.xml', bytes: Buffer.from(withoutReadingTime(state)) },
  ];
  const options = { begin: run.reading.timeMs / 1000, 'route-steps': 0 };
  const scenario = withOptions({ ...prepared, files }, options);
  const { seed, generators } = settings;
  return withSimulation({ ...world, scenario }, { seed, generators }, savedState);
}

/** A SUMO state file of an episode's run as it is now, from which the signals' own programs go on. */
export async function snapshotOf(
  world: World,
  settings: EpisodeSettings,
  run: Run,
): Promise<Buffer> {
  const lights = new Map(
    world.signals.map(({ index, plan }) => [plan.id, run.lights.get(index) ?? '']),
  );
  const state = withDefaultGenerators(await withAllDemand(world, settings, run));
  return Buffer.from(withLights(state, programsOf(world), lights, run.reading.timeMs));
}
