import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  bundledFile,
  realScenario,
  scenarioWith,
  temporaryFolder,
  worldOf,
} from '../../testing/fixtures.ts';
import { mean, sum } from '../base/collections.ts';
import { greedy } from '../signals/baselines.ts';
import type { Policy } from '../signals/policy.ts';
import { readTrips } from '../sumo/trips.ts';
import { evaluate } from './evaluation.ts';
import { following, Run } from './run.ts';
import { withSimulation } from '../sumo/simulation.ts';

const quiet = () => undefined;

test.for([
  ['cologne1', 56, 61],
  ['ingolstadt1', 38, 42],
] as const)(
  "the fixed plan on %s agrees with plain SUMO's trip output",
  async ([name, low, high], context) => {
    const folder = realScenario(name, context);
    const world = await worldOf(folder);
    const trips = join(temporaryFolder(), 'trips.xml');
    execFileSync(world.toolchain.sumo, [
      ...['-c', join(folder, `${name}.sumocfg`), '--seed', '101', '--time-to-teleport', '-1'],
      ...[
        '--xml-validation',
        'never',
        '--no-step-log',
        '--no-warnings',
        '--tripinfo-output',
        trips,
      ],
      ...['--tripinfo-output.write-unfinished', '--tripinfo-output.write-undeparted'],
    ]);
    const column = (attribute: string) =>
      [...readFileSync(trips, 'utf8').matchAll(new RegExp(` ${attribute}="([^"]+)"`, 'g'))].map(
        (m) => Number(m[1]),
      );
    const result = await evaluate(world, undefined, 101, quiet);
    expect(result.vehicles).toBe(column('timeLoss').length);
    expect(result.delay).toBeCloseTo(mean(column('timeLoss')) + mean(column('departDelay')), 2);
    expect(result.waitingTime).toBeCloseTo(mean(column('waitingTime')), 2);
    expect(result.throughput).toBe(column('arrival').filter((time) => time >= 0).length);
    if (world.toolchain.sumoVersion === '1.15.0') {
      expect(result.delay).toBeGreaterThan(low);
      expect(result.delay).toBeLessThan(high);
    }
  },
);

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
  const trips = await readTrips(tripFile);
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
  const result = await evaluate(world, undefined, 101, quiet);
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
  expect(result.delay).toBe((await evaluate(world, undefined, 101, quiet)).delay);
});
