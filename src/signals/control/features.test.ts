import fc from 'fast-check';
import { expect, test } from 'vitest';
import { car, planWith, trafficOf } from '../../../testing/traffic.ts';
import { cycleRules } from './cycle-rules.ts';
import { FEATURE_COUNT, featuresOf } from './features.ts';
import { freeRules } from './free-rules.ts';
import { observe, type Traffic } from './observation.ts';
import { promptOf, viewFor } from './prompt.ts';
import { rightOfWayByGreen, passingTimes } from './right-of-way.ts';
import { safeguarded } from './safeguards.ts';
import { narrowed, OBSERVABILITIES } from './observability.ts';
import { timedView } from './timed-view.ts';

const STATES = ['Ggrr', 'ygrr', 'rGGr', 'ryyr', 'rrrG', 'rrry'];
const plan = planWith(...STATES);
/** The first two links share a lane. */
const entryLanes = ['main', 'main', 'b', 'c'];
const seen = (vehicles: Traffic['vehicles'], rules = cycleRules, more: Partial<Traffic> = {}) =>
  observe(rules.start(plan, 0), trafficOf(vehicles, { entryLanes, ...more }), 10_000);
const inLane = (link: number, distance: number, halted: boolean) =>
  car(link, distance, halted, entryLanes[link]);

const vehicles = fc.uniqueArray(
  fc.tuple(fc.nat(3), fc.nat(200), fc.boolean()).map((values) => inLane(...values)),
  { selector: ({ distance }) => distance, maxLength: 30 },
);

test('a queue passes at a headway, and nobody is freer than the vehicle ahead', () => {
  const observation = seen([
    inLane(1, 1, true),
    inLane(0, 8, true),
    car(0, 139, false, 'further back'),
  ]);
  expect(passingTimes(observation).map((time) => time.toFixed(1))).toEqual(['1.0', '2.8', '10.0']);
  expect(rightOfWayByGreen(observation)).toEqual([
    [1, 1, 1],
    [2, 0, 0],
    [0, 0, 0],
  ]);
});

test('features are finite, and do not depend on how links are numbered or vehicles listed', () => {
  const mirrored = planWith(...STATES.map((state) => [...state].reverse().join('')));
  const check = fc.property(vehicles, fc.constantFrom(cycleRules, freeRules), (cars, rules) => {
    const features = featuresOf(seen(cars, rules));
    expect(features).toHaveLength(rules.actions(plan).length * FEATURE_COUNT);
    expect(features.every(Number.isFinite)).toBe(true);
    const others = cars.map((one) => ({ ...one, link: 3 - one.link })).reverse();
    const traffic = trafficOf(others, { entryLanes: entryLanes.toReversed() });
    const renumbered = featuresOf(observe(rules.start(mirrored, 0), traffic, 10_000));
    expect(Math.max(...features.map((value, i) => Math.abs(value - renumbered[i]!)))).toBeLessThan(
      1e-6,
    );
  });
  fc.assert(check, { seed: 1, numRuns: 60 });
});

test.for([
  ['the space downstream', { exitOccupancy: [0.8] }],
  ['a vehicle that waits within the junction', { inside: [0, 1], insideHalted: [0, 1] }],
  [
    'a vehicle at the signal before',
    { upstream: [{ link: 2, distance: 90, speed: 0, isHeld: true }] },
  ],
  [
    'the queue at the signal after',
    { vehicles: [{ ...inLane(0, 5, true), onward: { vehicles: 9, isGreen: true } }] },
  ],
] as const)('only the full view sees %s', ([, more]) => {
  const cars = [inLane(0, 5, true)];
  const differs = OBSERVABILITIES.map(
    (observability) =>
      String(featuresOf(narrowed(seen(cars), observability))) !==
      String(featuresOf(narrowed(seen(cars, cycleRules, more), observability))),
  );
  expect(differs).toEqual([true, false, false, false]);
});

test('lanes hides intended turns, and queues hides moving vehicles too, from both kinds of model', () => {
  const check = fc.property(vehicles, fc.constantFrom(cycleRules, freeRules), (cars, rules) => {
    const inputs = (some: Traffic['vehicles'], observability: 'lanes' | 'queues') => [
      featuresOf(narrowed(seen(some, rules), observability)),
      promptOf(seen(some, rules), viewFor(rules.name, observability)),
    ];
    const turned = cars.map((one) => ({ ...one, link: one.link < 2 ? 1 - one.link : one.link }));
    expect(inputs(turned, 'lanes')).toEqual(inputs(cars, 'lanes'));
    expect(
      inputs(
        turned.filter(({ halted }) => halted),
        'queues',
      ),
    ).toEqual(inputs(cars, 'queues'));
  });
  fc.assert(check, { seed: 1, numRuns: 60 });
  const state = (observability: 'lanes' | 'queues') =>
    JSON.parse(
      promptOf(seen([inLane(1, 5, true), inLane(0, 50, false)]), viewFor('cycle', observability)),
    );
  expect([state('lanes').staying, state('queues').staying]).toEqual([
    [1, 0, 0, 0, 1, 0],
    [1, 0, 0, 0, 0, 0],
  ]);
});

test('the timed prompt groups vehicles by what a switch does to them, and by when they could pass', () => {
  const cars = [inLane(1, 1, true), inLane(0, 8, true), inLane(2, 110, false), inLane(3, 1, true)];
  const upstream = [true, false].map((isHeld) => ({ link: 0, distance: 90, speed: 13, isHeld }));
  const prompt = promptOf(seen(cars, cycleRules, { upstream }), timedView);
  expect(JSON.parse(prompt)).toMatchObject({
    helped: [1, 1, 1, 1, 1],
    ending: [1, 1, 1, 1, 1],
    next: [0, 0, 1, 1, 1],
    later: [1, 1, 1, 1, 1],
    staying: [0, 0, 0, 0, 0],
    coming: 1,
    greens: 3,
    elapsed: 10,
  });
  // `predict` relies on parsing to give the keys in the order of training.
  expect(JSON.stringify(timedView.state.parse(JSON.parse(prompt)))).toBe(prompt);
});

test('the safeguards favour a long wait at red, and bar what would strand a vehicle', () => {
  const guarded = (waited: number, more: Partial<Traffic> = {}, rules = freeRules) => {
    const traffic = trafficOf([{ ...car(3, 1, true), waitedMs: 1000 * waited }], more);
    return safeguarded(
      observe(rules.start(plan, 0), traffic, 80_000),
      rules.actions(plan).map(() => 1),
    );
  };
  expect([guarded(30), guarded(70)]).toEqual([
    [1, 1, 1],
    [1, 1, 3],
  ]);
  // It has had red for only 80 s of that.
  expect(guarded(500)).toEqual([1, 1, 3.5]);
  expect(guarded(70, { insideHalted: [1] })).toEqual([1, -Infinity, -Infinity]);
  expect(guarded(70, { insideHalted: [1] }, cycleRules)).toEqual([1, 1]);
});
