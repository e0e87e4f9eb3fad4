import { startSimulation } from './fork-simulator.ts';
import type { Scenario } from './scenario.ts';
import type { Simulation } from './simulator.ts';
import { type RunSettings, stageScenario } from './stage.ts';
import { helperOf, type Toolchain } from './toolchain.ts';
import { startTraciSimulation } from './traci/simulation.ts';

/** Runs `use` on a fresh simulation, and leaves nothing behind however it ends. */
export async function withSimulation<T>(
  { toolchain, scenario }: { readonly toolchain: Toolchain; readonly scenario: Scenario },
  settings: RunSettings,
  use: (simulation: Simulation) => T | Promise<T>,
): Promise<T> {
  const stage = await stageScenario(scenario, settings);
  const simulation = await (toolchain.backend === 'fork' && settings.gui === undefined
    ? startSimulation(helperOf(toolchain), stage)
    : startTraciSimulation(toolchain.sumo, stage, settings.gui));
  try {
    return await use(simulation);
  } finally {
    await simulation.dispose();
  }
}
