import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { car, planWith, trafficOf } from '../../../testing/traffic.ts';
import { cycleRules } from './cycle-rules.ts';
import { freeRules } from './free-rules.ts';
import { observe, type Traffic } from './observation.ts';
import { safeguarded } from './safeguards.ts';

const plan = planWith('Ggrr', 'ygrr', 'rGGr', 'ryyr', 'rrrG', 'rrry');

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

test('in saturation, a green loses by the time that it runs over its plan', () => {
  const greens = plan.greens.map((green) => ({ ...green, duration: 30 }));
  const timed = { ...plan, greens, storage: [200, 200, 200, 200] };
  const scoresAt = (seconds: number, ...queues: [link: number, length: number][]) => {
    const cars = queues.flatMap(([link, length]) =>
      range(length).map((place) => car(link, 1 + 7 * place, true)),
    );
    return safeguarded(
      observe(cycleRules.start(timed, 0), trafficOf(cars), 1000 * seconds),
      [0, 0],
    );
  };
  expect(scoresAt(47.5, [3, 25])).toEqual([-2, 0]);
  expect(scoresAt(47.5, [3, 14])).toEqual([-1, 0]);
  expect(scoresAt(25, [3, 25])).toEqual([0, 0]);
  // Neither a queue at green nor several short ones show saturation.
  expect(scoresAt(47.5, [0, 25], [2, 8], [3, 8])).toEqual([0, 0]);
});

test('without guards, a green loses where a cramped turn that is filling must yield', () => {
  const scoresWith = (cars: Traffic['vehicles'], green: number) => {
    const controller = { ...freeRules.start({ ...plan, cramped: [1] }, 0), green };
    return safeguarded(observe(controller, trafficOf(cars), 10_000), [0, 0, 0]);
  };
  expect(scoresWith([car(1, 1, true)], 0)).toEqual([-3, 0, 0]);
  expect(scoresWith([car(1, 1, true)], 2)).toEqual([-3, 0, 0]);
  expect(scoresWith([car(1, 50, false)], 0)).toEqual([0, 0, 0]);
});
