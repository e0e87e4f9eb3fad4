import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CYCLE_ACTIONS } from '../../../schemas/signals.ts';
import { cycleRules } from './cycle-rules.ts';
import { planOf } from './plan.ts';
import { settle } from './guards.ts';

const plan = planOf('s', [
  { state: 'rrr', duration: 2 },
  { state: 'Ggr', duration: 30, minDuration: 6, maxDuration: 18 },
  { state: 'ygr', duration: 4 },
  { state: 'rGr', duration: 8, minDuration: 8, maxDuration: 8 },
  { state: 'ryr', duration: 3 },
  { state: 'rru', duration: 1 },
  { state: 'rrG', duration: 20 },
  { state: 'rry', duration: 3 },
])!;

/** The lights as [state, seconds], and the times of the decisions. */
function play(actionAt: (decision: number) => (typeof CYCLE_ACTIONS)[number], seconds: number) {
  let controller = cycleRules.start(plan, 0);
  const shown: [string, number][] = [];
  const decisions: number[] = [];
  for (let second = 0; second < seconds; second++) {
    if (controller.dueMs <= second * 1000)
      controller = settle(controller, undefined, { nowMs: second * 1000, stepMs: 1000 });
    if (cycleRules.hasChoice(controller, second * 1000)) {
      controller = cycleRules.apply(
        controller,
        actionAt(decisions.push(second) - 1),
        second * 1000,
      );
    }
    if (shown.at(-1)?.[0] !== controller.lights) shown.push([controller.lights, 0]);
    shown.at(-1)![1] += 1;
  }
  return { shown, decisions };
}

test('a plan has the greens, their limits and whole clearances', () => {
  expect(
    plan.greens.map((g) => [g.state, g.min, g.max, g.clearance.map(({ state }) => state)]),
  ).toEqual([
    ['Ggr', 6, 18, ['ygr']],
    ['rGr', 8, 8, ['ryr', 'rru']],
    ['rrG', 5, 90, ['rry', 'rrr']],
  ]);
});

test('a plan follows next links, and needs two greens', () => {
  const phases = ['Gr', 'yr', 'GG', 'rG', 'ry'].map((state, i) => ({
    state,
    duration: 3,
    next: i === 1 ? 3 : undefined,
  }));
  expect(planOf('s', phases)!.greens.map(({ state }) => state)).toEqual(['Gr', 'rG']);
  expect(planOf('s', phases.slice(0, 1))).toBeUndefined();
  expect(planOf('s', [])).toBeUndefined();
});

test('a phase that opens no link is a clearance, though some links stay green', () => {
  // The links: two roads, a free right turn, and a crossing beside the first road.
  const phases = [
    ['GrgG', 30],
    ['Grgr', 5],
    ['yrgr', 3],
    ['rrgr', 12],
    ['rGgr', 6],
    ['rygr', 3],
  ] as const;
  const { greens } = planOf(
    's',
    phases.map(([state, duration]) => ({ state, duration })),
    [{ index: 0 }, { index: 1 }, { index: 2 }, { index: 3, crossing: 10 }],
  )!;
  expect(greens.map(({ state, clearance }) => [state, clearance.length])).toEqual([
    ['GrgG', 3],
    ['rGgr', 1],
  ]);
});

test('decisions come at minimum green and every 5 s, and a forced move is none', () => {
  const { shown, decisions } = play(() => 'extend', 45);
  expect(decisions).toEqual([6, 11, 16, 39, 44]);
  expect(shown.slice(0, 3)).toEqual([
    ['Ggr', 18],
    ['ygr', 4],
    ['rGr', 8],
  ]);
});

test('whatever the actions, every clearance runs in full and every green keeps its limits', () => {
  const cycle = plan.greens.flatMap((green) => [
    green,
    ...green.clearance.map((c) => ({ ...c, min: c.duration, max: c.duration })),
  ]);
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...CYCLE_ACTIONS), { minLength: 1 }), (actions) => {
      const { shown } = play((decision) => actions[decision % actions.length]!, 400);
      shown.slice(0, -1).forEach(([state, seconds], index) => {
        const phase = cycle[index % cycle.length]!;
        expect(state).toBe(phase.state);
        expect(seconds).toBeGreaterThanOrEqual(phase.min);
        expect(seconds).toBeLessThanOrEqual(phase.max);
      });
    }),
    { seed: 1, numRuns: 50 },
  );
});
