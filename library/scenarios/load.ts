import {
  checkDemand,
  loadWorlds,
  type ScenarioOptions,
  type World,
} from '../../src/signals/episode/world.ts';
import {
  APPROXIMATE_LABELS,
  type Backend,
  prepareToolchain,
} from '../../src/sumo/simulator/toolchain.ts';
import type { Reporter } from '../reporter.ts';

type LoadOptions = ScenarioOptions & { readonly backend?: Backend | undefined };

/** Finds SUMO, and has it check the scenarios that some paths or bundled names stand for. */
export async function loadScenarios(
  scenarios: readonly string[],
  options: LoadOptions,
  report: Reporter,
): Promise<World[]> {
  const toolchain = await prepareToolchain(report, options.backend);
  const worlds = await loadWorlds(toolchain, scenarios, options);
  for (const { scenario, warnings } of worlds) report.warn(scenario.name, warnings);
  report.signal.throwIfAborted();
  return worlds;
}

/** As `loadScenarios`, for episodes whose labels depend on the back end. */
export async function loadScenariosToLabel(
  scenarios: readonly string[],
  options: LoadOptions,
  report: Reporter,
): Promise<World[]> {
  const worlds = await loadScenarios(scenarios, options, report);
  for (const world of worlds) await checkDemand(world);
  if (options.backend === 'traci')
    report.notify(`${APPROXIMATE_LABELS} --backend fork gives exact ones.`);
  return worlds;
}
