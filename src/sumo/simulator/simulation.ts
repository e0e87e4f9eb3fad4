import type { Scenario } from '../scenario/scenario.ts';
import { type RunSettings, type Stage, stageScenario } from '../scenario/stage.ts';
import { startSimulation } from './fork-simulator.ts';
import { newerNetworkHint } from './newer-network.ts';
import type { Simulation } from './simulator.ts';
import type { Toolchain } from './toolchain.ts';
import { startTraciSimulation } from './traci/simulation.ts';

interface Runnable {
  readonly toolchain: Toolchain;
  readonly scenario: Scenario;
}

/** A fresh simulation, which the caller must dispose of. */
export async function openSimulation(
  { toolchain, scenario }: Runnable,
  settings: RunSettings,
): Promise<Simulation> {
  const staged = await stageScenario(scenario, settings);
  const stage: Stage = {
    ...staged,
    refusal: (printed) =>
      staged.refusal(printed, newerNetworkHint(toolchain.sumoVersion, scenario)),
  };
  try {
    return await (toolchain.backend === 'fork' && settings.gui === undefined
      ? startSimulation(toolchain, stage)
      : startTraciSimulation(toolchain.sumo, stage, settings.gui));
  } catch (error) {
    stage.remove();
    throw error;
  }
}

/** Runs `use` on a fresh simulation, and leaves nothing behind however it ends. */
export async function withSimulation<T>(
  runnable: Runnable,
  settings: RunSettings,
  use: (simulation: Simulation) => T | Promise<T>,
): Promise<T> {
  const simulation = await openSimulation(runnable, settings);
  try {
    return await use(simulation);
  } finally {
    await simulation.dispose();
  }
}
