import { join } from 'node:path';
import { expect } from 'vitest';
import { locateConfigurations } from '../src/sumo/scenario/locate.ts';
import { readScenario } from '../src/sumo/scenario/scenario.ts';
import type { RunSettings } from '../src/sumo/scenario/stage.ts';
import { withSimulation } from '../src/sumo/simulator/simulation.ts';
import type { Simulation } from '../src/sumo/simulator/simulator.ts';
import { type Backend, prepareToolchain, withBackend } from '../src/sumo/simulator/toolchain.ts';
import { readTrips } from '../src/sumo/simulator/trips.ts';
import { temporaryFolder } from './fixtures.ts';

export const toolchain = await prepareToolchain({ notify: () => undefined }, 'fork');

export async function simulate<T>(
  backend: Backend,
  use: (simulation: Simulation) => Promise<T>,
  folder = 'junction',
  settings: Partial<RunSettings> = {},
) {
  const scenario = await readScenario(toolchain.sumo, (await locateConfigurations(folder))[0]!);
  const world = { toolchain: withBackend(toolchain, backend), scenario };
  return withSimulation(world, { seed: 1, ...settings }, use);
}

export async function expectEqualRuns(folder: string, seconds: number) {
  const play = async (backend: Backend) => {
    const tripFile = join(temporaryFolder(), 'trips.xml');
    const run = async (simulation: Simulation) => {
      const { signals, firstReading } = simulation;
      const observe = signals.map((_, index) => index);
      const readings = [firstReading];
      for (let elapsed = 7; elapsed < seconds; elapsed += 7) {
        const untilMs = firstReading.timeMs + elapsed * 1000;
        // The first signal is taken over half way, and shows its links green in turns.
        const links = readings.at(-1)!.approaches[0]?.exitOccupancy ?? [];
        const state = links.map((_, link) => ((link + (elapsed >> 4)) % 3 ? 'r' : 'g')).join('');
        const lights = new Map(elapsed > seconds / 2 ? [[0, state]] : []);
        readings.push(await simulation.advance({ untilMs, lights, observe }));
      }
      return { signals, readings, waits: await simulation.finish() };
    };
    const seen = await simulate(backend, run, folder, { tripFile });
    return { ...seen, ...(await readTrips(tripFile)) };
  };
  const exact = await play('fork');
  expect(exact.readings.at(-1)!.signals[0]!.passed).toBeGreaterThan(0);
  expect(await play('traci')).toEqual(exact);
  return exact.readings;
}
