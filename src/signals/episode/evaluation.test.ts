import { join } from 'node:path';
import { range, sum } from 'es-toolkit';
import { expect, test } from 'vitest';
import {
  bundledFile,
  scenarioAdding,
  junctionProgram,
  scenarioWith,
  temporaryFolder,
  worldOf,
} from '../../../testing/fixtures.ts';
import { rollout } from '../control/baselines.ts';
import { greedy } from '../control/greedy.ts';
import type { Policy } from '../control/policy.ts';
import { readTrips } from '../../sumo/simulator/trips.ts';
import { evaluate } from './evaluation.ts';
import { following, Run } from './run.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';

const quiet = () => undefined;

test("the totals behind the labels agree with SUMO's trip output, despite branches", async () => {
  // Three times the traffic, so that many vehicles wait to enter.
  const routes = bundledFile('junction.rou.xml').replace(
    /probability="([\d.]+)"/g,
    (_, p) => `probability="${3 * p}"`,
  );
  const world = await worldOf(scenarioWith({ 'a.rou.xml': routes }));
  const tripFile = join(temporaryFolder(), 'trips.xml');
  const reading = await withSimulation(world, { seed: 1, tripFile }, async (simulation) => {
    const run = Run.start(simulation, world.signals, 1);
    await run.play(300_000, following(greedy));
    await run.branch((copy) => copy.play(900_000, following(greedy)));
    await run.play(600_000, following(greedy));
    await simulation.finish();
    return run.reading;
  });
  const { trips } = await readTrips(tripFile);
  const waitingToEnter = sum(trips.map((trip) => trip.departDelay));
  const lost = sum(trips.map((trip) => trip.timeLoss)) + waitingToEnter;
  expect(waitingToEnter / lost).toBeGreaterThan(0.1);
  expect(reading.timeLost / lost).toBeCloseTo(1, 2);
  expect(reading.signals[0]!.passed).toBeGreaterThanOrEqual(
    trips.filter((trip) => trip.arrived).length,
  );
  expect(reading.signals[0]!.passed).toBeLessThan(trips.filter((trip) => trip.entered).length);
});

test('vehicles that never get in count towards the delay', async () => {
  const flow = '<flow id="f" from="from_north" to="to_south" begin="0" end="600" period="1"/>';
  const world = await worldOf(scenarioWith({ 'a.rou.xml': `<routes>${flow}</routes>` }));
  const result = await evaluate(world, 'fixed', 101, quiet);
  expect(result.vehicles).toBe(600);
  expect(result.neverEntered).toBeGreaterThan(400);
  expect(result.delay).toBeGreaterThan(200);
});

test("invalid answers are counted, and the signal then keeps to its program's greens", async () => {
  const net = bundledFile('junction.net.xml').replace(
    /duration="(32|12|18|8)" /g,
    'duration="15" ',
  );
  const world = await worldOf(scenarioWith({ 'a.net.xml': net }));
  const babbler: Policy = {
    id: 'babbler',
    decide: () => ({ action: undefined, format: 'invalid' }),
  };
  const result = await evaluate(world, babbler, 101, quiet);
  expect(result.decisions).toBeGreaterThan(50);
  expect(result.answers).toEqual({ strict: 0, partial: 0, invalid: result.decisions });
  expect(result.delay).toBe((await evaluate(world, 'fixed', 101, quiet)).delay);
});

test('buses, people on foot and the waits on each approach are measured apart', async () => {
  // The north has red for the first 100 s, and the one that comes at the end never gets green.
  const routes = `<routes><vType id="b" vClass="bus"/>
    <trip id="bus" type="b" from="from_north" to="to_south" depart="0"/>
    <flow id="f" from="from_west" to="to_east" begin="0" end="40" number="4"/>
    <person id="p" depart="50"><walk edges="to_north"/></person>
    <trip id="late" from="from_south" to="to_north" depart="125"/></routes>`;
  const program = junctionProgram(['GGr 100', 'rrG 20', 'GGr 480']);
  const world = await worldOf(scenarioAdding(program, '', { 'a.rou.xml': routes }));
  const result = await evaluate(world, 'fixed', 101, quiet);
  const on = (approach: string) => result.approaches.find((own) => own.approach === approach)!;
  expect(on('from_west')).toEqual({
    signal: 'centre',
    approach: 'from_west',
    vehicles: 4,
    p95: 0,
    longest: 0,
  });
  expect(on('from_north').longest + on('from_south').longest).toBeCloseTo(6 * result.waitingTime);
  expect(on('from_south').longest).toBeGreaterThan(400);
  expect(result.busDelay! - on('from_north').longest).toBeGreaterThan(0);
  expect(result.busDelay! - on('from_north').longest).toBeLessThan(20);
  expect(result.pedestrianDelay).toBeGreaterThan(0);
  expect(result).toMatchObject({ vehicles: 6, unfinished: 1, neverEntered: 0 });
});

test("actuated is SUMO's own, resampling changes the trips, and rollout beats its greedy", async () => {
  const phases = [
    'GGr 40 minDur="5" maxDur="60"',
    'yyr 3',
    'rrG 40 minDur="5" maxDur="60"',
    'rry 3',
  ];
  const settings = Object.entries({ 'max-gap': 3, 'jam-threshold': 5, 'detector-gap': 0.5 })
    .map(([key, value]) => `<param key="${key}" value="${value}"/>`)
    .join('');
  const worldWith = (type: string) =>
    worldOf(scenarioAdding(junctionProgram(phases, `type="${type}"`).replace('>', `>${settings}`)));
  const world = await worldWith('static');
  const delay = async (
    ...[on, control, more]: [typeof world, Parameters<typeof evaluate>[1], object?]
  ) => (await evaluate(on, control, 1000, quiet, more)).delay;
  const actuated = await delay(world, 'actuated');
  expect(actuated).toBeLessThan(await delay(world, 'fixed'));
  expect(actuated).toBe(await delay(await worldWith('actuated'), 'fixed'));
  const delayBased = await delay(world, 'delay-based');
  expect(delayBased).toBe(await delay(await worldWith('delay_based'), 'fixed'));
  expect(delayBased).not.toBe(actuated);
  expect(await delay(world, rollout)).toBeLessThan(await delay(world, greedy));

  const trips = range(40).map(
    (n) => `<trip id="${n}" from="from_west" to="to_east" depart="${10 * n}"/>`,
  );
  const listed = await worldOf(scenarioWith({ 'a.rou.xml': `<routes>${trips.join('')}</routes>` }));
  expect(await delay(listed, 'fixed', { resample: true })).not.toBe(await delay(listed, 'fixed'));
});
