import { loadWorlds, type World } from '../src/episode/world.ts';
import { prepareToolchain } from '../src/sumo/toolchain.ts';
import { notify } from './progress.ts';

/** Finds SUMO, and has it check the scenarios that the arguments name. */
export async function loadScenarios(names: readonly string[]): Promise<World[]> {
  return loadWorlds(await prepareToolchain(notify), names);
}
