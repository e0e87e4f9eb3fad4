import { loadWorlds, type World } from '../src/episode/world.ts';
import { type Backend, BACKENDS, prepareToolchain } from '../src/sumo/toolchain.ts';
import { choice, optional } from './options.ts';
import { notify } from './progress.ts';

export const backendFlag = optional(
  choice(...BACKENDS),
  'how SUMO is run (default: fork where its helper can be built, else traci)',
);

/** Finds SUMO, and has it check the scenarios that the arguments name. */
export async function loadScenarios(names: readonly string[], backend?: Backend): Promise<World[]> {
  return loadWorlds(await prepareToolchain(notify, backend), names);
}
