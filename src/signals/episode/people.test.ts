/** Buses, riders, pedestrians and loops, from SUMO to the rows and the measures. */
import { sum } from 'es-toolkit';
import { expect, test } from 'vitest';
import { scenarioWith, worldOf } from '../../../testing/fixtures.ts';
import { crossingScenario } from '../../../testing/people.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';
import { withFaults } from '../control/detectors.ts';
import { FEATURE_COUNTS, featuresOf } from '../control/features.ts';
import { greedy } from '../control/greedy.ts';
import { narrowed } from '../control/observability.ts';
import type { Observation } from '../control/observation.ts';
import { DEFAULT_PEOPLE } from '../control/people.ts';
import { promptOf, viewFor, viewNamed } from '../control/prompt.ts';
import type { View } from '../control/view.ts';
import { districtsOf } from './districts.ts';
import { evaluate } from './evaluation.ts';
import { following, Run } from './run.ts';
import { equipmentOf, type World } from './world.ts';

const quiet = () => undefined;

/** Ten minutes under `greedy`, with every sensor. */
function observed(world: World) {
  return withSimulation(world, { seed: 1, equipment: equipmentOf(world, true) }, async (sumo) => {
    const sensing = { trackers: [], approaches: true, loops: true, riders: world.hasRiders };
    const run = Run.start(sumo, world.signals, 1, undefined, sensing);
    const observations: Observation[] = [];
    await run.play(600_000, (point) => {
      observations.push(point.observation);
      return following(greedy)(point);
    });
    return { observations, reading: run.reading };
  });
}

test('both back ends see the same people and loops, and the totals agree with the trips', async () => {
  const world = await worldOf(crossingScenario({ riders: true }));
  const { observations, reading } = await observed(world);
  const traci = { ...world, toolchain: { ...world.toolchain, backend: 'traci' as const } };
  expect(await observed(traci)).toEqual({ observations, reading });
  expect(observations.some(({ vehicles }) => vehicles.riders!.includes(5))).toBe(true);
  expect(observations.some(({ links }) => links.pedestrians[6]! > 1)).toBe(true);

  const { busDelay, pedestrianDelay } = await evaluate(world, greedy, 1, quiet);
  // A bus also waits a little to enter.
  expect(reading.busLost / (4 * busDelay!)).toBeGreaterThan(0.7);
  expect(reading.busLost).toBeLessThanOrEqual(4 * busDelay!);
  expect(reading.riderLost).toBeGreaterThan(0);
  // A walker also loses a little by dawdling.
  expect(reading.pedestrianLost / (10 * pedestrianDelay!)).toBeGreaterThan(0.8);
  expect(reading.pedestrianLost).toBeLessThan(10 * pedestrianDelay!);
});

test('personDelay weighs each mode by its people', async () => {
  const world = await worldOf(crossingScenario());
  const people = { carOccupancy: 2, busOccupancy: 50, riderWeight: 1, pedestrianWeight: 3 };
  const { delay, busDelay, pedestrianDelay, personDelay, vehicles } = await evaluate(
    world,
    'fixed',
    1,
    quiet,
    { people },
  );
  expect(vehicles).toBe(104);
  const inCars = 2 * (104 * delay - 4 * busDelay!);
  expect(personDelay).toBeCloseTo(
    (inCars + 200 * busDelay! + 30 * pedestrianDelay!) / (200 + 200 + 10),
  );

  // Simulated riders take the place of the assumed ones.
  const withRiders = await worldOf(crossingScenario({ riders: true }));
  const personDelayAt = async (busOccupancy: number) =>
    (await evaluate(withRiders, 'fixed', 1, quiet, { people: { ...DEFAULT_PEOPLE, busOccupancy } }))
      .personDelay;
  expect(await personDelayAt(5)).toBe(await personDelayAt(50));
});

test("a district's buses carry the riders that they had in the city", async (context) => {
  const city = await worldOf(crossingScenario({ riders: true }));
  context.skip(city.toolchain.sumoVersion === '1.15.0', 'its buses come out empty with this SUMO');
  const settings = {
    seed: 1,
    rules: 'cycle',
    exploration: 0,
    warmup: 0,
    duration: 200,
    horizons: [5],
    generators: 64,
    district: 'as written',
  };
  const [district] = await districtsOf(city, settings as never, greedy, quiet);
  const { observations } = await observed(district!.world);
  expect(observations.some(({ vehicles }) => vehicles.riders!.includes(5))).toBe(true);
});

test('people reach the features and the prompts, and leave those of earlier models as they were', async () => {
  const { observations } = await observed(await worldOf(crossingScenario()));
  const seen = observations.find(
    ({ links, vehicles, phase }) =>
      phase === 0 && links.pedestrians[6]! > 0 && vehicles.class.includes('bus'),
  )!;
  const nobody = {
    ...seen,
    links: { ...seen.links, pedestrians: seen.links.pedestrians.map(() => 0) },
    vehicles: { ...seen.vehicles, class: seen.vehicles.class.map(() => 'passenger') },
  };
  const earlier = FEATURE_COUNTS.get('prospects@1');
  expect(featuresOf(seen)).not.toEqual(featuresOf(nobody));
  expect(featuresOf(seen).slice(0, earlier)).toEqual(featuresOf(nobody).slice(0, earlier));
  expect(promptOf(seen)).toBe(promptOf(nobody));

  const view = viewNamed('brief@2', 'It has') as View;
  const state = view.stateOf(seen);
  expect(state).toMatchObject({
    buses: [1, 0],
    riders: [20, 0],
    pedestrians: [0, seen.links.pedestrians[6]],
  });
  expect(JSON.stringify(view.state.parse(state))).toBe(JSON.stringify(state));
  expect(view.inWords!(state)).toMatch(/^buses one zero\nriders .*\npedestrians zero .*\nGreen/);
  const plain = viewFor('cycle', 'brief');
  expect(view.inWords!(view.state.parse(plain.stateOf(seen)))).toBe(
    plain.inWords!(plain.stateOf(seen)),
  );
  expect(view.state.safeParse({ ...state, phase: 9 }).error?.message).toMatch(/not below/);
});

test('loops alone tell the queues, also with faults, and nothing else gets through', async () => {
  const { observations } = await observed(await worldOf(scenarioWith()));
  const queueIn = ({ vehicles }: Observation) =>
    vehicles.speed.filter((speed) => speed === 0).length;
  const errorOf = (faults: number) =>
    sum(
      observations.map((one) => {
        const faulty = withFaults(one, { deadLoops: faults, missedCounts: faults }, 1);
        return Math.abs(queueIn(narrowed(faulty, 'detectors')) - queueIn(one));
      }),
    ) / sum(observations.map(queueIn));
  expect(errorOf(0)).toBeLessThan(0.25);
  expect(errorOf(0.2)).toBeGreaterThan(errorOf(0));
  expect(errorOf(0.2)).toBeLessThan(0.5);
  expect(errorOf(1)).toBe(1);

  const early = observations[5]!;
  const late = observations.at(-1)!;
  const { lane, seconds_since_green } = late.links;
  const { vehicles, upstream } = early;
  const swapped = {
    ...late,
    vehicles,
    upstream,
    links: { ...early.links, lane, seconds_since_green },
  };
  const downstream = { ...late, links: { ...late.links, downstream_vehicles: lane.map(() => 3) } };
  const before = JSON.stringify(downstream);
  for (const other of [swapped, downstream])
    expect(narrowed(other, 'detectors')).toEqual(narrowed(late, 'detectors'));
  expect(JSON.stringify(downstream)).toBe(before);
});
