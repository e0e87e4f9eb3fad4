import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { expect } from 'vitest';
import { following, Run } from '../src/signals/episode/run.ts';
import type { ControlledSignal, World } from '../src/signals/episode/world.ts';
import type { Policy } from '../src/signals/control/policy.ts';
import { readContents } from '../src/sumo/scenario/contents.ts';
import { withSimulation } from '../src/sumo/simulator/simulation.ts';
import type { Simulation } from '../src/sumo/simulator/simulator.ts';
import { parseXml } from '../src/sumo/scenario/xml.ts';
import { temporaryFolder } from './fixtures.ts';
import { auditLights, type LightStep } from './light-audit.ts';

interface Command {
  readonly timeMs: number;
  readonly lights: ReadonlyMap<number, string>;
}

/** A simulation that notes the lights which it is told to show. */
function overheard(simulation: Simulation, commands: Command[]): Simulation {
  let { timeMs } = simulation.firstReading;
  return {
    ...simulation,
    async advance(request) {
      commands.push({ timeMs, lights: request.lights });
      const reading = await simulation.advance(request);
      timeMs = reading.timeMs;
      return reading;
    },
  };
}

/** The guards may hold a clearance in lights that the program lacks. `evaluate` audits those runs. */
const unguarded = (signal: ControlledSignal) => ({
  ...signal,
  plan: { ...signal.plan, guards: undefined },
});

/** Runs a policy in closed loop. Returns SUMO's own record of every signal's lights, by id. */
export async function recordLights(world: World, policy: Policy, seconds: number, seed = 1) {
  const lightsFile = join(temporaryFolder(), 'lights.xml');
  const commands: Command[] = [];
  const { signals, stepMs, firstReading } = await withSimulation(
    world,
    { seed, lightsFile },
    async (sumo) => {
      const run = Run.start(overheard(sumo, commands), world.signals.map(unguarded), seed);
      await run.play(sumo.firstReading.timeMs + seconds * 1000, following(policy));
      await sumo.finish();
      return sumo;
    },
  );
  const states = parseXml(readFileSync(lightsFile)).children.map(({ attributes }) => attributes);
  const recordOf = (id: string, index: number) => {
    const signalCommands = commands.filter(({ lights }) => lights.has(index));
    const changes = states.filter((state) => state.id === id);
    const { timeMs: beginMs } = firstReading;
    return range(Math.ceil((seconds * 1000) / stepMs)).map((step): LightStep => {
      const timeMs = beginMs + step * stepMs;
      const shown = changes.findLast(({ time }) => Math.round(Number(time) * 1000) <= timeMs)!;
      const told = signalCommands
        .findLast((command) => command.timeMs <= timeMs)
        ?.lights.get(index);
      return { timeMs, program: shown.programID!, state: shown.state!, told };
    });
  };
  const records = new Map(signals.map(({ id }, index) => [id, recordOf(id, index)]));
  return { signals, stepMs, records };
}

/**
 * Fails unless, by SUMO's own record, `policy` keeps every controlled signal to its program's order
 * and clearances and to the limits on its greens. Returns the record.
 */
export async function expectSafe(world: World, policy: Policy, seconds: number, seed = 1) {
  const contents = readContents(world.scenario, world.window.begin);
  const { signals, stepMs, records } = await recordLights(world, policy, seconds, seed);
  expect(world.signals).not.toEqual([]);
  for (const { index, plan } of world.signals) {
    const { phases } = contents.programs.findLast(
      ({ signalId, programId }) => signalId === plan.id && programId === signals[index]!.program,
    )!;
    const record = records.get(plan.id)!;
    const { links } = contents.layoutOf(plan.id);
    const rules = { phases, links, stepMs, greens: plan.greens, hasUserLimits: world.isCustomised };
    expect(auditLights(record, rules), `${policy.id} at ${plan.id}`).toEqual([]);
  }
  return records;
}
