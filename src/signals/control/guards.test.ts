import { range } from 'es-toolkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Guards, SignalPlan } from '../../../schemas/signals.ts';
import { car } from '../../../testing/traffic.ts';
import { audit } from '../episode/audit.ts';
import { crossingTimes } from './crossings.ts';
import { cycleRules } from './cycle-rules.ts';
import { freeRules } from './free-rules.ts';
import { settle } from './guards.ts';
import { planOf } from './plan.ts';
import type { Rules } from './rules.ts';

/** The links are a main road, its left turn, a side road, a right turn and a crossing of 15 m. */
const program = ['GgrGr 30', 'ygryr 3', 'rGrsr 6', 'ryrsr 3', 'rrGGG 20', 'rrGGr 5', 'rryGr 3']
  .map((phase) => phase.split(' '))
  .map(([state, seconds]) => ({ state: state!, duration: Number(seconds) }));
const links = [...range(4).map((index) => ({ index })), { index: 4, crossing: 15 }];

function planWith(guards: Partial<Guards> = {}): SignalPlan {
  const plan = planOf('s', program, links)!;
  const crossings = crossingTimes(plan.greens, links);
  return { ...plan, yellow_before: 'yield', guards: { max_red: 120, crossings, ...guards } };
}

type Sensed = NonNullable<Parameters<typeof settle>[1]>;
const EMPTY: Sensed = {
  vehicles: [],
  upstream: [],
  inside: [],
  insideHalted: [],
  isClogged: [],
  calledMs: [],
};

interface Trial {
  readonly rules: Rules;
  readonly plan?: SignalPlan;
  /** The green that the policy wants at its nth decision. */
  readonly wanted: (decision: number) => number;
  readonly traffic?: (second: number) => Partial<Sensed>;
  readonly seconds: number;
  readonly stepMs?: number;
}

function play({ rules, plan = planWith(), wanted, traffic, seconds, stepMs = 1000 }: Trial) {
  let controller = rules.start(plan, 0);
  const record: { time: number; state: string }[] = [];
  const decisions: number[] = [];
  for (let nowMs = 0; nowMs < seconds * 1000; nowMs += stepMs) {
    const time = nowMs / 1000;
    if (controller.dueMs <= nowMs)
      controller = settle(controller, { ...EMPTY, ...traffic?.(time) }, { nowMs, stepMs });
    if (rules.hasChoice(controller, nowMs)) {
      const action = rules.actionFor(wanted(decisions.push(time) - 1), controller.green);
      controller = rules.apply(controller, action, nowMs);
    }
    if (record.at(-1)?.state !== controller.lights) record.push({ time, state: controller.lights });
  }
  return { record, decisions, shown: record.map(({ time, state }) => `${time} ${state}`) };
}

describe.for([cycleRules, freeRules])('under $name rules', (rules) => {
  test('whatever a policy wants and however the junction clogs, the audit finds nothing', () => {
    const wishes = fc.array(fc.tuple(fc.nat(2), fc.integer({ min: 1, max: 30 })), { minLength: 1 });
    const starts = fc.array(fc.nat(300), { minLength: 5, maxLength: 5 });
    const steps = fc.constantFrom(1000, 700, 2000);
    fc.assert(
      fc.property(wishes, starts, steps, fc.boolean(), (runs, callsFrom, stepMs, isClogged) => {
        const greens = runs.flatMap(([green, times]) => range(times).map(() => green));
        const traffic = (second: number) => ({
          calledMs: callsFrom.map((from) => 1000 * Math.max(0, second - from)),
          isClogged: links.map(() => isClogged),
        });
        const wanted = (nth: number) => greens[nth % greens.length]!;
        const { record } = play({ rules, wanted, traffic, seconds: 600, stepMs });
        const calls = callsFrom.map((from, link) => ({ link, from, until: 600 }));
        expect(audit({ id: 's', program, links, record, calls }).unsafe).toEqual([]);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test('the limit on red takes a decision away only when somebody waits, and as late as it can', () => {
    const plan = planWith({ max_red: 70 });
    const served = (calledMs: (second: number) => number) => {
      const traffic = (second: number) => ({ calledMs: [0, 0, calledMs(second)] });
      const { record } = play({ rules, plan, wanted: () => 0, traffic, seconds: 90 });
      return record.find(({ state }) => state[2] === 'G')?.time;
    };
    expect(served(() => 0)).toBeUndefined();
    expect(served((second) => 1000 * second)).toBeGreaterThan(60);
    expect(served((second) => 1000 * second)).toBeLessThanOrEqual(70);
  });

  test('a cramped turn gets its own green as soon as somebody stands there', () => {
    const traffic = (second: number) => ({ vehicles: second >= 20 ? [car(1, 1, true)] : [] });
    const trial = { rules, wanted: () => 0, traffic, seconds: 30 };
    expect(play(trial).shown).toEqual(['0 GgrGr']);
    expect(play({ ...trial, plan: { ...planWith(), cramped: [1] } }).shown.slice(0, 3)).toEqual([
      '0 GgrGr',
      '20 ygryr',
      '23 rGrsr',
    ]);
  });
});

describe('a clearance', () => {
  const clogged = (until: number) => (second: number) => ({ isClogged: [second < until] });
  const trial = { rules: freeRules, wanted: () => 2, seconds: 41 };

  test('turns red and lasts until a vehicle that is left in the junction has gone', () => {
    expect(play({ ...trial, traffic: clogged(0) }).shown).toEqual([
      '0 GgrGr',
      '10 yyrGr',
      '13 rrGGG',
    ]);
    const { shown, decisions } = play({ ...trial, traffic: clogged(16) });
    expect(shown).toEqual(['0 GgrGr', '10 yyrGr', '13 rrrGr', '16 rrGGG']);
    // The crossing has its 13 s, and decisions keep their beat.
    expect(decisions).toEqual([10, 30, 40]);
  });

  test('does not last for ever, and not at all without guards', () => {
    expect(play({ ...trial, traffic: clogged(Infinity) }).shown.at(-1)).toBe('23 rrGGG');
    const plan = { ...planWith(), guards: undefined };
    expect(play({ ...trial, plan, traffic: clogged(Infinity) }).shown.at(-1)).toBe('13 rrGGG');
  });

  test('closes a crossing as long before the next green as its program does', () => {
    const { shown } = play({ ...trial, wanted: (nth) => (nth === 0 ? 2 : 0) });
    expect(shown.slice(2)).toEqual(['13 rrGGG', '30 rrGGr', '35 rryGr', '38 GgrGr']);
  });
});

test.for([
  ['red', 'gOs'],
  ['stop', 'GGy'],
  ['yield', 'yGy'],
] as const)('with a yellow before %s, a change from GGG to gOs begins with %s', ([rule, shown]) => {
  const greens = ['GGG', 'gOs'].map((state) => ({
    state,
    duration: 9,
    min: 5,
    max: 9,
    clearance: [],
  }));
  const plan = { id: 's', greens, yellow_before: rule };
  expect(play({ rules: freeRules, plan, wanted: () => 1, seconds: 11 }).shown[1]).toBe(
    `10 ${shown}`,
  );
});
