import { range, sum } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { scenarioWith, worldOf } from '../../testing/fixtures.ts';
import { BENCHMARK_RULES, gridWith, shortCorridor } from '../../testing/teams.ts';
import { mean } from '../base/collections.ts';
import { evaluate } from '../signals/episode/evaluation.ts';
import type { World } from '../signals/episode/world.ts';
import { freeRules, phaseAction } from '../signals/control/free-rules.ts';
import type { Policy } from '../signals/control/policy.ts';
import { withBackend } from '../sumo/simulator/toolchain.ts';
import { SumoEnvironment, type Step } from './environment.ts';
import { objectiveNamed } from './state.ts';
import { BenchmarkObserver } from './benchmark-observer.ts';
import { teamOf } from './team.ts';

const shortGrid = () =>
  worldOf(
    gridWith((grid) => (grid.endSeconds = 150)),
    BENCHMARK_RULES,
  );

function open(world: World) {
  const environment = new SumoEnvironment(world, teamOf(world), objectiveNamed('combined'));
  onTestFinished(() => environment.close());
  return environment;
}

const phaseAt = (time: number, phases: number) => Math.floor(time / 20) % phases;

async function play(world: World, seeds: number[]) {
  const environment = open(world);
  const steps: Step[] = [await environment.reset(seeds)];
  for (let last = steps[0]!; !last.done; steps.push(last)) {
    const actions = environment.team.agents.map(({ phases }) => phaseAt(last.time, phases.length));
    last = await environment.step(seeds.map(() => actions));
  }
  return steps;
}

test('a teacher is asked about each signal as it is, and does not change the traffic', async () => {
  const world = await worldOf(shortCorridor(60), { ...BENCHMARK_RULES, unguarded: true });
  const environment = open(world);
  const { agents } = environment.team;
  const [, ...plain] = await play(world, [3]);
  let step = await environment.reset([3], ({ plan, phase, time }) => [
    agents.findIndex(({ id }) => id === plan.id),
    phase,
    time,
  ]);
  for (const expected of plain) {
    step = await environment.step([agents.map(({ phases }) => phaseAt(step.time, phases.length))]);
    const advice = [expected.states[0]!.map(({ phase }, agent) => [agent, phase, expected.time])];
    expect(step).toEqual({ ...expected, advice });
  }
});

test('on the grid, agents hear north, east, south and west, and detect 50 m', async () => {
  const { agents, stretches } = teamOf(await shortGrid());
  const named = (id: string) => agents.find((agent) => agent.id === id)!;
  const sidesOf = (id: string) =>
    named(id).neighbours.map((one) => one !== null && agents[one]!.id);
  expect(sidesOf('c2r2')).toEqual(['c2r3', 'c3r2', 'c2r1', 'c1r2']);
  expect(sidesOf('c0r0')).toEqual(['c0r1', 'c1r0', false, false]);
  const inputs = agents.map(
    ({ neighbours }) => 12 * (1 + neighbours.filter((one) => one !== null).length),
  );
  expect([36, 48, 60].map((count) => inputs.filter((own) => own === count).length)).toEqual([
    4, 12, 9,
  ]);
  const { detectors, onward } = named('c2r2');
  expect(stretches[detectors[5]!.stretches[0]!]).toEqual({
    lane: 'c3r2-c2r2_1',
    start: expect.closeTo(135, -1),
  });
  // Straight on from the north, traffic comes to the north approach of the signal to the south.
  expect(onward[1]).toEqual({ agent: agents.indexOf(named('c2r1')), links: [0, 1, 2] });
  expect(named('c2r0').onward[1]).toBeNull();
});

test('any scenario is a team, with neighbours along its roads or with none', async () => {
  const corridor = teamOf(await worldOf(shortCorridor(), BENCHMARK_RULES));
  expect(
    corridor.agents.map(({ neighbours }) => neighbours.filter((one) => one !== null).length).sort(),
  ).toEqual([1, 1, 2]);
  const alone = await worldOf(scenarioWith(), BENCHMARK_RULES);
  expect(teamOf(alone).agents).toMatchObject([{ neighbours: [null] }]);
  expect((await play(alone, [1])).length).toBe(120);
});

test('episodes side by side are those played one by one, on both back ends', async () => {
  const world = await worldOf(shortCorridor(), BENCHMARK_RULES);
  const together = await play(world, [7, 8]);
  const ofEpisode = (steps: Step[], episode: number) =>
    steps.map(({ states, rewards }) => [states[episode], rewards[episode]]);
  expect(together.map(({ time }) => time)).toEqual(range(40).map((step) => 5 * (step + 1)));
  expect(ofEpisode(together, 0)).not.toEqual(ofEpisode(together, 1));
  expect(ofEpisode(await play(world, [8]), 0)).toEqual(ofEpisode(together, 1));
  const portable = { ...world, toolchain: withBackend(world.toolchain, 'traci') };
  expect(ofEpisode(await play(portable, [7]), 0)).toEqual(ofEpisode(together, 0));
});

test("the harness measures the environment's rewards, and waits that SUMO's trips bear out", async () => {
  const world = await shortGrid();
  const rotating: Policy = {
    id: 'rotating',
    decide: ({ time }) => ({ action: phaseAction(phaseAt(time, 5)) }),
  };
  const measured = async (own: World) => {
    const observer = new BenchmarkObserver(teamOf(own), own.window);
    return evaluate(own, rotating, 3, () => undefined, { rules: freeRules, observer });
  };
  const { benchmark, waitingTime, vehicles } = await measured(world);
  const rewards = (await play(world, [3])).map((step) => sum(step.rewards[0]!));
  expect(mean(rewards)).toBeLessThan(-50);
  expect(benchmark!.queue_reward + 0.2 * benchmark!.delay_reward).toBeCloseTo(mean(rewards), 6);
  // A lane feeds up to 3 of the 300 links, and nearly every halt is on one that feeds 2 or 3.
  const linksPerHalt = (benchmark!.link_queue * 300 * 150) / (waitingTime * vehicles);
  expect(linksPerHalt).toBeGreaterThan(1.8);
  expect(linksPerHalt).toBeLessThan(3);
  expect(benchmark!.intersection_delay).toBeGreaterThan(1);
  const portable = await measured({ ...world, toolchain: withBackend(world.toolchain, 'traci') });
  expect(portable.benchmark).toEqual(benchmark);
});

test('wrong actions and calls are refused, and the episode goes on', async () => {
  const environment = open(await worldOf(scenarioWith(), BENCHMARK_RULES));
  await expect(environment.step([[0]])).rejects.toThrow('Call reset');
  await expect(environment.reset([])).rejects.toThrow('1 to 64 seeds');
  await environment.reset([1]);
  await expect(environment.step([[0, 0]])).rejects.toThrow(
    '1 lists, one for each episode, of 1 actions',
  );
  for (const action of [4, -1, 0.5, NaN])
    await expect(environment.step([[action]])).rejects.toThrow(
      `centre has the phases 0 to 3, and was given ${action}`,
    );
  const first = environment.step([[1]]);
  await expect(environment.step([[1]])).rejects.toThrow('Await it first');
  expect(await first).toMatchObject({ time: 10, states: [[{ phase: 1 }]] });
});
