import { expect, test } from 'vitest';
import { car, trafficOf } from '../../../testing/traffic.ts';
import { cycleRules } from './cycle-rules.ts';
import { observe, type Traffic } from './observation.ts';
import { planOf } from './plan.ts';
import { promptOf, VIEWS } from './prompt.ts';

const plan = planOf(
  's',
  ['Ggrr', 'ygrr', 'rGGr', 'ryyr', 'rrrG', 'rrry'].map((state) => ({ state, duration: 3 })),
)!;
const seen = (vehicles: Traffic['vehicles']) =>
  observe(cycleRules.start(plan, 0), trafficOf(vehicles, { exitOccupancy: [0.5] }), 10_000);

test('the prompt counts vehicles by band and by the green that serves them', () => {
  const observation = seen([
    car(0, 40, false),
    car(0, 40.01, false),
    car(0, 150, true, 'shared'),
    car(0, 20, true, 'shared'),
    car(1, 5, true),
    car(2, 100, true, 'shared'),
    car(3, 200, false),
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
  const observation = observe(cycleRules.start(overlapping, 0), trafficOf(vehicles), 5000);
  expect(JSON.parse(promptOf(observation))).toMatchObject({
    staying: [1, 0, 0, 0, 0, 0],
    ending: [0, 0, 0, 1, 0, 0],
  });
});

test('each link knows how long it has been without green', () => {
  const controller = cycleRules.force(
    cycleRules.apply(cycleRules.start(plan, 0), 'switch', 5000),
    8000,
  );
  const { links, phase, elapsed } = observe(controller, trafficOf([]), 13_000);
  expect([phase, elapsed, links.seconds_since_green]).toEqual([1, 5, [8, 0, 0, 13]]);
});

test('vehicles are kept from the nearest, with what lies before and after the signal', () => {
  const onward = (vehicles: number, isGreen: boolean) => ({ onward: { vehicles, isGreen } });
  const cars = [
    { ...car(0, 90, false, 'further back'), ...onward(4, true) },
    { ...car(0, 5, true), ...onward(7, false) },
    car(0, 20, true),
    car(2, 10, true),
  ];
  const upstream = [{ link: 3, distance: 150, speed: 2, isHeld: true }];
  const entryLanes = ['lane 0', 'lane 0', 'lane 2', 'lane 3'];
  expect(
    observe(cycleRules.start(plan, 0), trafficOf(cars, { upstream, entryLanes }), 0),
  ).toMatchObject({
    vehicles: {
      link: [0, 2, 0, 0],
      distance: [5, 10, 20, 90],
      speed: [0, 0, 0, 13.9],
      lane: [0, 1, 0, 3],
      waited: [4, 4, 4, 0],
    },
    upstream: { link: [3], distance: [150], speed: [2], held: [true] },
    links: {
      lane: [0, 0, 1, 2],
      downstream_vehicles: [3.67, 0, 0, 0],
      downstream_red: [0.33, 0, 0, 0],
    },
  });
});
