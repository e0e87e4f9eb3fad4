import { describe, expect, test } from 'vitest';
import type { Link } from './crossings.ts';
import { parseGreenLimit, withLimits } from './green-limits.ts';
import type { ProgramPhase } from './phase-cycle.ts';
import { type ExplainedPlan, planOf, startingAt } from './plan.ts';

type Phase = [state: string, duration: number, rest?: Partial<ProgramPhase>];

const planFor = (phases: Phase[], links?: Link[], id = 's') =>
  planOf(
    id,
    phases.map(([state, duration, rest]) => ({ state, duration, ...rest })),
    links,
  );

/** Each green as `STATE MIN-MAX`, and then its clearance. */
const outline = (plan: ExplainedPlan | undefined) =>
  plan?.greens.map(({ state, min, max, clearance }) =>
    [`${state} ${min}-${max}`, ...clearance.map((c) => `${c.state} ${c.duration}`)].join(', '),
  );

const SIDE: Phase[] = [
  ['rG', 20],
  ['ry', 3],
];

// prettier-ignore
test.for<[string, Phase[], string[] | undefined]>([
  ['several yellows, all-red and red-yellow',
    [['Gr', 9], ['yr', 2], ['yr', 1], ['rr', 2], ['ru', 1], ...SIDE],
    ['Gr 5-90, yr 2, yr 1, rr 2, ru 1', 'rG 5-90, ry 3']],
  ['a repeated green',
    [['Gr', 20], ['Gr', 20], ['Gr', 2], ['yr', 3], ...SIDE],
    ['Gr 5-90, yr 3', 'rG 5-90, ry 3']],
  ['a green that the end of the program cuts in two',
    [['Gr', 20], ['yr', 3], ...SIDE, ['Gr', 4]],
    ['rG 5-90, ry 3', 'Gr 5-90, yr 3']],
  ['a fixed green that an actuated one repeats',
    [['Gr', 7], ['Gr', 9, { minDuration: 1, maxDuration: 30 }], ['yr', 3], ...SIDE],
    ['Gr 8-37, yr 3', 'rG 5-90, ry 3']],
  ['a link that is stopped without a yellow',
    [['GG', 9], ['Gs', 20], ['yr', 3], ['rO', 9], ['rG', 9], ['rr', 2]],
    ['GG 5-90, Gy 3', 'Gs 5-90, yr 3, rO 9', 'rG 5-90, ry 3, rr 2']],
  ['one green said twice', [['Gr', 20], ['Gr', 20], ['yr', 3], ['rr', 20]], undefined],
  ['a green of one second', [['Gr', 1], ['yr', 3], ...SIDE], ['Gr 5-90, yr 3', 'rG 5-90, ry 3']],
  ['a head start of one second',
    [['Grr', 1], ['GGr', 20], ['yyr', 3], ['rrG', 20], ['rry', 3]],
    ['GGr 5-90, yyr 3', 'rrG 5-90, rry 3, Grr 1']],
  ['a yellow whose minDur is above its duration',
    [['Gr', 9], ['yr', 3, { minDuration: 4 }], ...SIDE],
    ['Gr 5-90, yr 4', 'rG 5-90, ry 3']],
  ['a start-up that never comes again',
    [['GG', 9], ['yy', 3], ['Gr', 9], ['yr', 3], ['rG', 9], ['ry', 3, { next: 2 }]],
    ['Gr 5-90, yr 3', 'rG 5-90, ry 3']],
  ['a green that only the second next leads to',
    [['Grr', 9], ['yrr', 3, { next: 4, alternatives: [2] }], ['rGr', 9], ['ryr', 3], ['rrG', 9], ['rry', 3]],
    ['Grr 5-90, yrr 3', 'rGr 5-90, ryr 3', 'rrG 5-90, rry 3']],
  ['side roads that each lead back to the main road, which may rest',
    [['Grr', 9, { next: 0, alternatives: [1] }], ['yrr', 3, { next: 2, alternatives: [4] }], ['rGr', 9], ['ryr', 3, { next: 0 }], ['rrG', 9], ['rry', 3]],
    ['Grr 5-90, yrr 3', 'rGr 5-90, ryr 3', 'Grr 5-90, yrr 3', 'rrG 5-90, rry 3']],
  ['a choice that leads nowhere back',
    [['Gr', 9], ['yr', 3, { next: 2, alternatives: [4] }], ['rG', 9], ['ry', 3, { next: 0 }], ['GG', 9, { next: 4 }]],
    ['Gr 5-90, yr 3', 'rG 5-90, ry 3']],
])('%s', ([, phases, expected]) => {
  expect(outline(planFor(phases))).toEqual(expected);
});

test('letters that control nothing make neither a green nor a clearance', () => {
  // prettier-ignore
  const phases: Phase[] = [['Gry', 20], ['yrr', 3], ['rrG', 2], ['rGr', 20], ['ryr', 3]];
  expect(outline(planFor(phases, [{ index: 0 }, { index: 1 }]))).toEqual([
    'Gry 5-90, yrr 3, rrG 2',
    'rGr 5-90, ryr 3',
  ]);
});

test('a plan can start from the green that a phase clears', () => {
  const plan = planFor([['rr', 1], ['Gr', 9], ['yr', 3], ...SIDE])!;
  const firsts = [0, 1, 2, 3, 4].map((phase) => startingAt(plan, phase).greens[0]!.state);
  expect(firsts).toEqual(['rG', 'Gr', 'Gr', 'rG', 'rG']);
});

// prettier-ignore
test.for<[string, Phase[], number[]]>([
  ['over two greens and the yellow between them', [['GrG', 30], ['yrG', 3], ['rGG', 4], ['ryr', 3]], [9, 5]],
  ['in a program that leaves it the rest in its clearance', [['GrG', 10], ['Grr', 5], ['yrr', 3], ['rGr', 20], ['ryr', 3]], [10, 5]],
  ['in a program that gives it too little', [['GrG', 10], ['yrr', 3], ['rGr', 20], ['ryr', 3]], [17, 5]],
  ['in a program that also serves it briefly', [['GrG', 30], ['yrr', 3], ['rGG', 6], ['ryr', 3]], [17, 6]],
])('a crossing of 17 s has its time %s', ([, phases, minimums]) => {
  const plan = planFor(phases, [{ index: 0 }, { index: 1 }, { index: 2, crossing: 20.1 }])!;
  expect(plan.greens.map(({ min }) => min)).toEqual(minimums);
});

describe('limits', () => {
  const links = [{ index: 0 }, { index: 1 }, { index: 2, crossing: 14 }];
  // prettier-ignore
  const phases: Phase[] = [
    ['grG', 20, { minDuration: 6, maxDuration: 10 }], ['Grr', 15], ['yrr', 3],
    ['rGr', 20, { maxDuration: 40 }], ['ryr', 3],
    ['rrG', 8], ['rrr', 9],
  ];
  const IDS = ['s', 's:1', 'a=b*', 'a=bc'];
  const limitsWith = (texts: string[], id = 's') =>
    withLimits(
      planFor(phases, links, id)!,
      texts.map((text) => parseGreenLimit(text)!),
      IDS,
    ).greens.map((g) => `${g.min} ${g.minSource}, ${g.max} ${g.maxSource}`);
  const own = ['12 crossing, 12 crossing', '5 default, 40 program', '8 crossing, 90 default'];

  test('a crossing gets the time to walk it, and then all its time to empty', () => {
    expect(limitsWith([])).toEqual(own);
    expect(outline(planFor(phases, links))![0]).toBe('grG 12-12, Grr 15, yrr 3');
  });

  test("the user's win, the later over the earlier, but cut no crossing short", () => {
    expect(limitsWith(['..30', 's:0=7..', '*:2=..6', '*:1=2.5..'])).toEqual([
      '12 crossing, 30 user',
      '2.5 user, 30 user',
      '8 crossing, 8 crossing',
    ]);
    expect(limitsWith(['s:*=50..'])[1]).toBe('50 user, 50 user');
    expect(() => limitsWith(['20..', '*:1=..10'])).toThrow(/phase 1 of s a minimum of 20 s.* 10 s/);
  });

  test('an id is taken as it is before it is taken as a pattern', () => {
    expect(limitsWith(['s:1=20..30'])).toEqual(own);
    expect(limitsWith(['s:1:1=20..30'], 's:1')).toEqual([own[0], '20 user, 30 user', own[2]]);
    expect(limitsWith(['a=b*=20..30'], 'a=bc')).toEqual(own);
    expect(limitsWith(['a*b*c=20..30'], 'a=bc')[0]).toBe('20 user, 30 user');
    expect(limitsWith(['a*c*c=20..30'], 'a=bc')).toEqual(own);
  });

  test.for(['', '..', '10', 's=', '=5..9', '0..9', '-1..9', '5..1e9', '5..99999', '5...9'])(
    '"%s" is no limit',
    (text) => expect(parseGreenLimit(text)).toBeUndefined(),
  );
});
