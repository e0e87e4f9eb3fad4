import { range, sum } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { testModelOn } from '../../testing/contracts/edge-model.ts';
import { handSite, handSlot, near, OPTION, siteWith } from '../../testing/edge.ts';
import { mean } from '../base/collections.ts';
import { seededRandom } from '../base/random.ts';
import { limitsFor, poisson, poissonBounds } from './demand.ts';
import { Dispatcher } from './dispatcher.ts';
import { emptyQueues } from './engine.ts';
import { geometriesOf, type Geometry } from './geometry.ts';
import { replay } from './mobility.ts';
import { parametersOf } from './parameters.ts';
import { fitPca } from './pca.ts';
import { BASELINES } from './policies.ts';
import { drawSlot } from './slots.ts';
import { weightsOf } from './weights.ts';

const site = await handSite();

test('the site that is worked by hand is as its fixture says', () => {
  expect(site.sizes).toMatchObject({
    clients: 3,
    servers: 1,
    edges: 2,
    options: 9,
    places: { client: 1, server: 4, edge: 1, cloud: 1 },
  });
});

describe.each(['loops', 'wasm'] as const)('%s', testModelOn);

test.each([0, 0.75, 20])('arrivals at a rate of %d have that mean and that variance', (rate) => {
  const random = seededRandom('arrivals');
  const counts = range(40_000).map(() => poisson(rate, random));
  expect(Math.abs(mean(counts) - rate)).toBeLessThanOrEqual(4 * Math.sqrt(rate / counts.length));
  expect(Math.abs(mean(counts.map((count) => (count - rate) ** 2)) - rate)).toBeLessThanOrEqual(
    0.04 * rate,
  );
});

test.each([0, 0.75, 20])('at a rate of %d, the bounds count what `poisson` does', (rate) => {
  const bounds = poissonBounds(rate, 60);
  for (const draw of range(1000).map(seededRandom('bounds')))
    expect(bounds.filter((bound) => draw > bound)).toHaveLength(poisson(rate, () => draw));
});

test("a slot has its clients' rates of tasks, and fading with a mean square of 2", async () => {
  const typical = await siteWith({ slots: 5 });
  const roomy = {
    ...typical,
    sizes: { ...typical.sizes, tasksPerClient: 40, offloading: 40 * typical.sizes.clients },
  };
  const { tasks, gains, geometry } = drawSlot(roomy, range(200), 0);
  const expected = 200 * sum(typical.sources.flat().map(({ rate }) => rate));
  expect(Math.abs(tasks.megabits.filter(Boolean).length - expected)).toBeLessThan(
    4 * Math.sqrt(expected),
  );
  const fading = [...gains].map(
    (gain, link) => gain / geometry.pathGains[link % geometry.pathGains.length]!,
  );
  expect(mean(fading.filter(Number.isFinite))).toBeCloseTo(2, 1);
});

test('limits follow from the mean and the largest counts', () => {
  // A draw of 0.5 gives the median, which at a whole rate is that rate: 10 and 30 a slot.
  const sources = [10, 30].map((rate) => [{ rate, intensity: 1, megabits: [1, 1] as const }]);
  expect(limitsFor(sources, 4, () => 0.5)).toEqual({
    tasksPerClient: Math.floor((2 * 20 + 30) / 3),
    places: { client: 10, server: 40, edge: 4, cloud: 8 },
  });
});

test('principal components are centred, not whitened, and point to their largest entry', () => {
  // Around (1, 1), ±10 along (0.6, −0.8) and ±5 along (0.8, 0.6).
  const samples = [
    [7, -7],
    [-5, 9],
    [5, 4],
    [-3, -2],
  ].map((own) => Float64Array.from(own));
  expect(samples.map(fitPca(samples, 3))).toEqual(
    [
      [-10, 0, 0],
      [10, 0, 0],
      [0, 5, 0],
      [0, -5, 0],
    ].map(near),
  );
});

test('a client reaches the servers in range in their order, and uploads by the first edge node in range', () => {
  const along = (...xs: number[]) => xs.map((x) => [x, 0] as const);
  const positions = {
    clients: along(0, 900),
    servers: along(101, 100, 0.5),
    edges: along(200, 10, 2),
  };
  const [{ receivers, pathGains, edgesInRange }] = geometriesOf(
    () => positions,
    parametersOf({ slots: 1 }),
  ) as [Geometry];
  expect([...receivers]).toEqual([3, 4, -1, -1, -1, 6, -1, -1, -1, -1, -1, -1]);
  expect([0, 1, 5].map((link) => 1 / pathGains[link]!)).toEqual(near([1e6, 1, 1000]));
  expect(edgesInRange).toEqual([[1, 2], []]);
});

test('a wire of 100 Mbit/s carries 100 ÷ (1 + half its metres)', async () => {
  const { metres, megabits } = (await siteWith({ vehicles: 4, slots: 1 })).wires[0]![1]!;
  expect(metres).toBeGreaterThan(1);
  expect(megabits).toBeCloseTo(100 / (1 + metres / 2), 9);
});

test.each([
  ['shortest-queue', 0, [OPTION.local, OPTION.server]],
  ['shortest-queue', 1000, [OPTION.local, OPTION.nearEdge]],
])('%s, with %d megabits at the server, sends two tasks to %j', (name, backlog, expected) => {
  const twice: [number, number][] = [
    [0, 10],
    [0, 10],
  ];
  const { slot } = handSlot(site, [{ gain: 1, tasks: twice }]);
  const queues = emptyQueues(site.sizes, 1);
  queues.computing[3] = backlog;
  const dispatcher = new Dispatcher(site, weightsOf(site), slot, queues, 0, undefined);
  const policy = BASELINES.find((one) => one.name === name)!;
  const options = dispatcher.turns().map(({ facts }) => {
    const option = policy.choose(facts, dispatcher, seededRandom(0));
    dispatcher.commit(facts, option);
    return option;
  });
  expect(options).toEqual(expected);
});

test('the longest traces are replayed, with their gaps filled', () => {
  const traces = [
    { seconds: [0], xs: [500], ys: [500] },
    { seconds: [1, 4], xs: [10, 40], ys: [0, 3] },
  ];
  const source = { origin: { mobility: 'town', warmup: 0, scale: 1 }, identity: '' };
  const { positionOf, map } = replay(source, traces, parametersOf({ vehicles: 1, slots: 5 }));
  expect(range(6).map((slot) => positionOf(0, slot)[0])).toEqual([10, 10, 20, 30, 40, 40]);
  expect(map).toEqual([
    [10, 0],
    [40, 3],
  ]);
  expect(() => replay(source, traces, parametersOf({}))).toThrow('town has 2 vehicles');
});
