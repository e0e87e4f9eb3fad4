import { expect, test } from 'vitest';
import { range } from '../base/collections.ts';
import { exploration, greedy } from './baselines.ts';
import { cycleRules } from './cycle-rules.ts';
import { observe, type Traffic } from './observation.ts';
import { planOf } from './plan.ts';
import { promptOf, VIEWS } from './prompt.ts';
import { settle } from './rules.ts';

const plan = planOf(
  's',
  ['Ggrr', 'ygrr', 'rGGr', 'ryyr', 'rrrG', 'rrry'].map((state) => ({ state, duration: 3 })),
)!;
const car = (link: number, distance: number, halted: boolean, lane = `lane ${link}`) => ({
  link,
  distance,
  halted,
  lane,
});
const seen = (vehicles: Traffic['vehicles']) =>
  observe(cycleRules.start(plan, 0), { vehicles, exitOccupancy: [0.5] }, 10_000);

test('the prompt counts vehicles by band and by the green that serves them', () => {
  const observation = seen([
    ...[
      car(0, 40, false),
      car(0, 40.01, false),
      car(0, 150, true, 'shared'),
      car(0, 20, true, 'shared'),
    ],
    ...[car(1, 5, true), car(2, 100, true, 'shared'), car(3, 200, false)],
  ]);
  expect(promptOf(observation)).toBe(
    '{"order":[0,1,2],"later":[[0,0,0,0,0,1]],"next":[0,1,0,0,0,0],"yielding":[1,0,0,0,0,0],"staying":[0,0,0,0,0,0],"ending":[1,0,1,1,1,0],"blocked":1,"phase":0,"min":5,"max":90,"elapsed":10}',
  );
  expect(JSON.stringify(VIEWS.cycle.state.parse(JSON.parse(promptOf(observation))))).toBe(
    promptOf(observation),
  );
  expect(observation.links.downstream_occupancy).toEqual([0.5, 0, 0, 0]);
});

test('a protected link that also goes in the next green is told apart', () => {
  const overlapping = planOf(
    's',
    ['GG', 'Gy', 'Gr', 'yr'].map((state) => ({ state, duration: 30 })),
  )!;
  const vehicles = [car(0, 10, true), car(1, 10, false)];
  const observation = observe(
    cycleRules.start(overlapping, 0),
    { vehicles, exitOccupancy: [] },
    5000,
  );
  expect(JSON.parse(promptOf(observation))).toMatchObject({
    staying: [1, 0, 0, 0, 0, 0],
    ending: [0, 0, 0, 1, 0, 0],
  });
});

test('each link knows how long it has been without green', () => {
  const controller = settle(cycleRules.apply(cycleRules.start(plan, 0), 'switch', 5000), 8000);
  const { links, phase, elapsed } = observe(
    controller,
    { vehicles: [], exitOccupancy: [] },
    13_000,
  );
  expect([phase, elapsed, links.seconds_since_green]).toEqual([1, 5, [8, 0, 0, 13]]);
});

test.for([
  ['a vehicle is moving near a protected green', [car(0, 30, false), car(3, 5, true)], 'extend'],
  ['nobody waits elsewhere', [car(3, 50, false)], 'extend'],
  ['the moving vehicle is too far', [car(0, 41, false), car(3, 5, true)], 'switch'],
  ['only a permissive green is in use', [car(1, 10, false), car(3, 5, true)], 'switch'],
] as const)('greedy, when %s', ([, vehicles, action]) => {
  expect(greedy.decide({ observation: seen(vehicles), time: 10, seed: 1 })).toEqual({ action });
});

test('greedy does not hold a green for traffic that also goes in the next', () => {
  const overlapping = planOf(
    's',
    ['Gr', 'yr', 'GG', 'yy'].map((state) => ({ state, duration: 3 })),
  )!;
  const traffic = { vehicles: [car(0, 10, false), car(1, 5, true)], exitOccupancy: [] };
  const observation = observe(cycleRules.start(overlapping, 0), traffic, 5000);
  expect(greedy.decide({ observation, time: 5, seed: 1 })).toEqual({ action: 'switch' });
});

test('exploration is seeded and has its rate', () => {
  const draws = (seed: number) =>
    range(2000).map((time) => exploration({ observation: seen([]), time, seed }, 0.1));
  expect(draws(1)).toEqual(draws(1));
  expect(draws(1)).not.toEqual(draws(2));
  expect(draws(1).filter(Boolean).length / 2000).toBeCloseTo(0.1, 1);
  expect(new Set(draws(1))).toEqual(new Set([undefined, 'extend', 'switch']));
});
