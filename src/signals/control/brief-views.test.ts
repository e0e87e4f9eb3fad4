import fc from 'fast-check';
import { expect, test } from 'vitest';
import { car, planWith, trafficOf } from '../../../testing/traffic.ts';
import { inWords } from '../../base/number-words.ts';
import { readAnswer } from './answer.ts';
import { BRIEF_VIEWS } from './brief-views.ts';
import { cycleRules } from './cycle-rules.ts';
import { freeRules } from './free-rules.ts';
import { observe, type Traffic } from './observation.ts';
import { VIEW_CHOICES, viewFor } from './prompt.ts';
import { reasonedReply } from './rationale.ts';

const plan = planWith('Grr', 'yrr', 'rGr', 'ryr', 'rrG', 'rry');
const entryLanes = ['a', 'b', 'c'];
const inLane = (link: number, distance: number, halted: boolean) =>
  car(link, distance, halted, entryLanes[link]);
const seen = (vehicles: Traffic['vehicles'], rules = cycleRules, more: Partial<Traffic> = {}) =>
  observe(rules.start(plan, 0), trafficOf(vehicles, { entryLanes, ...more }), 65_000);
const CARS = [inLane(0, 1, true), inLane(0, 180, false), inLane(1, 1, true), inLane(1, 8, true)];

test('numbers are exact up to twenty, and then go by tens', () => {
  expect([0, 20, 24, 25, 94, 95, 4000].map(inWords).join(' ')).toBe(
    'zero twenty twenty thirty ninety hundred hundred',
  );
});

test('the brief prompt names only the groups that have vehicles', () => {
  const { cycle } = BRIEF_VIEWS;
  expect(cycle.inWords!(cycle.stateOf(seen(CARS)))).toBe(
    'Green one of three seconds seventy next two two ending one one one two',
  );
});

test('under free rules it has a line for each phase, with what the safeguards know', () => {
  const { free } = BRIEF_VIEWS;
  const cars = [inLane(0, 1, true), { ...inLane(1, 1, true), waitedMs: 42_000 }];
  expect(
    free.inWords!(free.stateOf(seen(cars, freeRules, { insideHalted: [1] }))).split('\n'),
  ).toEqual([
    '0 green seventy protected one one one halted one',
    '1 protected one one one halted one overdue twelve unsafe',
    '2 unsafe',
  ]);
});

test('a brief state comes back from parsing in the order of training', () => {
  const vehicles = fc.array(
    fc.tuple(fc.nat(2), fc.nat(200), fc.boolean()).map((values) => inLane(...values)),
  );
  const check = fc.property(vehicles, fc.constantFrom(cycleRules, freeRules), (cars, rules) => {
    const view = BRIEF_VIEWS[rules.name];
    const state = view.stateOf(seen(cars, rules));
    const shuffled = Object.fromEntries(Object.entries(state).reverse());
    expect(JSON.stringify(view.state.parse(shuffled))).toBe(JSON.stringify(state));
  });
  fc.assert(check, { seed: 1, numRuns: 30 });
});

// These cars have passed no loop.
test.for(VIEW_CHOICES.filter((choice) => choice !== 'detectors'))(
  'a rationale counts only what the view %s shows',
  (choice) => {
    const view = viewFor('cycle', choice);
    const reply = reasonedReply(view, view.stateOf(seen(CARS)), [0.3, 0.7]);
    // One of the two with green is moving, and a view of queues cannot see it.
    const [ending, caveat] = choice === 'queues' ? [1, ' Only halted vehicles count.'] : [2, ''];
    expect(reply).toBe(
      `<think>A switch would end right of way for ${ending} and let 2 go.${caveat} Switching looks narrowly best.</think>\n{"extend": "no"}`,
    );
    expect(readAnswer(reply, ['extend', 'switch'])).toEqual({ format: 'strict', action: 'switch' });
  },
);

test('a rationale is no more exact than the words of its prompt', () => {
  const { cycle } = BRIEF_VIEWS;
  const queue = Array.from({ length: 27 }, (_, place) => inLane(1, 7 * place, true));
  expect(cycle.factsIn(cycle.stateOf(seen(queue)), 1)).toMatch(/for 0 and let at least 20 go/);
});

test.for(['full', 'brief'] as const)(
  'a rationale of free rules compares phases in %s',
  (choice) => {
    const view = viewFor('free', choice);
    const state = view.stateOf(seen(CARS.slice(1), freeRules));
    expect(reasonedReply(view, state, [0.1, 0.9, 0])).toBe(
      '<think>Phase 0 is green for 1, and phase 1 would let 2 go. Phase 1 looks clearly best.</think>\n{"phase": 1}',
    );
  },
);
