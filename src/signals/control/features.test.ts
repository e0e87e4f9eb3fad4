import fc from 'fast-check';
import { expect, test } from 'vitest';
import { car, planWith, trafficOf } from '../../../testing/traffic.ts';
import { cycleRules } from './cycle-rules.ts';
import { FEATURE_COUNT, featuresOf } from './features.ts';
import { freeRules } from './free-rules.ts';
import { observe, type Traffic } from './observation.ts';
import { promptOf, viewFor } from './prompt.ts';
import { rightOfWayByGreen, passingTimes } from './right-of-way.ts';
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

test('a queue that stands at a green light counts for nothing, once it has had time to start', () => {
  let roomy = { ...plan, storage: [90, 90, 90, 90] };
  const featuresAt = (seconds: number, cars: Traffic['vehicles'], more: Partial<Traffic> = {}) => {
    const traffic = trafficOf([...cars, inLane(2, 1, true)], { entryLanes, ...more });
    return featuresOf(observe(cycleRules.start(roomy, 0), traffic, 1000 * seconds));
  };
  const queue = [inLane(0, 1, true), inLane(0, 8, true)];
  expect(featuresAt(10, queue)).toEqual(featuresAt(10, []));
  expect(featuresAt(5, queue)).not.toEqual(featuresAt(5, []));
  // The head of these moves, must yield, or waits behind a turn that another green can free.
  expect(featuresAt(10, [inLane(0, 1, false), inLane(0, 8, true)])).not.toEqual(featuresAt(10, []));
  expect(featuresAt(10, [inLane(1, 1, true)])).not.toEqual(featuresAt(10, []));
  const turning = { inside: [0, 1], insideHalted: [0, 1] };
  expect(featuresAt(10, queue, turning)).not.toEqual(featuresAt(10, [], turning));
  // A green gets its planned length first.
  roomy = { ...roomy, greens: plan.greens.map((green) => ({ ...green, duration: 30 })) };
  expect(featuresAt(25, queue)).not.toEqual(featuresAt(25, []));
  expect(featuresAt(30, queue)).toEqual(featuresAt(30, []));
});
