import { range, sum } from 'es-toolkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { junctionProgram, scenarioAdding, worldOf } from '../../../testing/fixtures.ts';
import { crossingScenario } from '../../../testing/people.ts';
import { parseGreenLimit } from '../control/green-limits.ts';
import { type Adjustable, adjustableOf, adjustablesOf, inProportion } from './adjustable.ts';
import { cyclesOf, groupsOf, programsOf, timingOf } from './groups.ts';
import { tiesOf } from './neighbours.ts';
import { offsetsForTraffic } from './offsets.ts';
import { cycleTime } from './program.ts';
import { scheduleOf, searchTimings } from './search.ts';
import { sheetCsv, timingSheet } from './sheet.ts';
import { splitsForTraffic } from './splits.ts';
import { addedFaults, bestOf, shortfall } from './validation.ts';

/** Two greens, each followed by 3 s of yellow. */
function twoPhase(id: string, { longest = 120, main = 30, side = 24 } = {}): Adjustable {
  const phases = Object.entries({ Gr: main, yr: 3, rG: side, ry: 3 }).map(([state, duration]) => ({
    state,
    duration,
  }));
  const greens = [0, 2].map((phase) => ({ phase, min: 5, max: 90 }));
  return { id, offset: 0, phases, greens, clearance: 6, shortest: 16, longest };
}

function movement(signal: string, link: number, vehicles: number, from?: [string, number]) {
  const turn = (id: string) => ({ signal: id, links: [link], lanes: [`${id}${link}_0`] });
  const way = from && { ...turn(from[0]), roads: [], metres: from[1], seconds: from[1] / 12.5 };
  return { ...turn(signal), vehicles, people: vehicles, from: way ?? null };
}

describe('what may change in a program', () => {
  const adjustable = async (phases: string[], options = {}) =>
    adjustableOf((await worldOf(scenarioAdding(junctionProgram(phases)), options)).signals[0]!);

  test('only the greens, and one that is written in parts as a whole', async () => {
    const program = await adjustable([
      'rrr 1.5',
      'Ggr 3',
      'Ggr 30',
      'ygr 3',
      'rGr 4',
      'ryr 3',
      'rrG 20 minDur="12" maxDur="40"',
      'rry 4',
    ]);
    expect(program.greens).toEqual([
      { phase: 2, min: 2, max: 87 },
      // The program's own 4 s go before the usual minimum of 5 s.
      { phase: 4, min: 4, max: 90 },
      { phase: 6, min: 12, max: 40 },
    ]);
    expect(program).toMatchObject({ clearance: 14.5, shortest: 33, longest: 128 });

    const weights = fc.array(fc.double({ min: 0.1, max: 100, noNaN: true }), {
      minLength: 3,
      maxLength: 3,
    });
    const fills = fc.property(fc.integer({ min: 33, max: 120 }), weights, (cycle, drawn) => {
      const greens = inProportion(program, cycle, drawn);
      expect(sum(greens) + 14.5).toBe(cycle);
      for (const [index, { min, max }] of program.greens.entries())
        expect(greens[index]).toSatisfy((green: number) => min <= green && green <= max);
    });
    fc.assert(fills, { seed: 1 });
  });

  test('a green that the cycle comes to twice changes in both places', async () => {
    const phases = ['Ggr 30', 'yyr 3 next="2 4"', 'rGr 9', 'ryr 3 next="0"', 'rrG 20', 'rry 3'];
    const program = junctionProgram(phases, 'type="actuated"');
    const { greens, clearance } = adjustablesOf(await worldOf(scenarioAdding(program)))[0]!;
    expect([greens.map(({ phase }) => phase), clearance]).toEqual([[0, 2, 4, 6], 12]);
  });

  test("each yellow begins as far into SUMO's step as it did", async () => {
    const program = await adjustable(['Ggr 6.5', 'yyr 3.5', 'rrG 46.5', 'rry 3.5']);
    expect(inProportion(program, 50, [2, 1])).toEqual([28.5, 14.5]);
  });

  test("the user's limits hold, but never cut a crossing short", async () => {
    const greenLimits = [parseGreenLimit('8..30')!];
    const { signals } = await worldOf(crossingScenario(), { greenLimits });
    expect(adjustableOf(signals[0]!).greens).toEqual([
      { phase: 0, min: 8, max: 30 },
      { phase: 2, min: 16, max: 30 },
    ]);
  });
});

test('near signals with much traffic between them share a cycle, or half of it', () => {
  const programs = [twoPhase('a'), twoPhase('b', { longest: 40 }), twoPhase('c'), twoPhase('d')];
  const ties = tiesOf([
    movement('b', 0, 300, ['a', 400]),
    movement('a', 0, 300, ['b', 400]),
    movement('c', 0, 50, ['b', 400]),
    movement('d', 0, 900),
  ]);
  const groups = groupsOf(programs, ties);
  expect(groups.map((group) => group.map(({ id }) => id).join(''))).toEqual(['ab', 'c', 'd']);
  expect(cyclesOf(groups[0]!).filter((cycle) => cycle > 38)).toEqual([39, ...range(40, 81, 2)]);
  const tooLong = { ...twoPhase('a'), shortest: 100 };
  expect(groupsOf([tooLong, programs[1]!], ties)).toHaveLength(2);
});

test('a signal keeps in step with neighbours that are not retimed', async () => {
  const programs = adjustablesOf(await worldOf('corridor', { signals: ['b'] }));
  const movements = [movement('b', 4, 900, ['a', 200]), movement('c', 4, 900, ['b', 200])];
  const groups = groupsOf(programs, tiesOf(movements));
  const signals = programs.map(({ id }) => ({ id, lost: 1, affected: 1 }));
  const counts = { movements, outcome: { lost: 3, signals }, travelSeconds: 1 };
  const tried = [];
  await searchTimings({ groups, counts, schedule: scheduleOf(22), seed: 0 }, async (plans) => {
    tried.push(...plans.flat());
    return plans.map(() => counts.outcome);
  });
  expect(new Set(tried.map(({ id }) => id))).toEqual(new Set(['b']));
  const ratios = tried.map((program) => cycleTime(program) / cycleTime(programs[0]!));
  expect([0.5, 1, 2]).toEqual(expect.arrayContaining(ratios));
  expect(new Set(tried.map(({ offset }) => offset)).size).toBeGreaterThan(3);
});

test('the first splits follow the traffic, and the first offsets make a green wave', () => {
  const [main, side] = splitsForTraffic(twoPhase('a'), 60, [
    movement('a', 0, 900),
    movement('a', 1, 300),
  ]);
  expect(main! / side!).toSatisfy((ratio: number) => ratio > 2.2 && ratio < 3.5);
  const road = [movement('b', 0, 900, ['a', 200]), movement('c', 0, 900, ['b', 400])];
  const [a, b, c] = offsetsForTraffic(
    ['a', 'b', 'c'].map((id) => twoPhase(id)),
    60,
    road,
  );
  // 16 s and 32 s at the speed limit, and 4 s to move off.
  expect([(b! - a! + 60) % 60, (c! - b! + 60) % 60]).toEqual([20, 36]);
});

test('a timing gives back its programs', () => {
  const group = [twoPhase('a'), twoPhase('b', { main: 14, side: 10 })];
  const programs = group.map(({ id, phases }, index) => ({ id, phases, offset: [47, 21][index]! }));
  expect(programsOf(group, timingOf(group, programs, 60))).toEqual(programs);
});

test('forty signals each find their own best green in 120 runs', async () => {
  const groups = range(40).map((index) => [twoPhase(`s${index}`)]);
  const best = (index: number) => 0.25 + index / 80;
  const missOf = ({ phases }: Adjustable, index: number) =>
    Math.abs(phases[0]!.duration / (cycleTime({ phases }) - 6) - best(index));
  const outcomeOf = (plan) => {
    const signals = plan.map((program, index) => {
      const lost = missOf(program, index) + Math.abs(cycleTime(program) - 70) / 300;
      return { id: program.id, lost, affected: lost };
    });
    return { lost: sum(signals.map(({ lost }) => lost)), signals };
  };
  const counts = { movements: [], outcome: outcomeOf(groups.flat()), travelSeconds: 1 };
  let runs = 0;
  const [found] = await searchTimings(
    { groups, counts, schedule: scheduleOf(120), seed: 0 },
    async (plans) => ((runs += plans.length), plans.map(outcomeOf)),
  );
  expect(runs).toBeLessThanOrEqual(120);
  expect(Math.max(...found!.map(missOf))).toBeLessThan(0.04);
});

test('no plan is taken that is worse, and none that costs buses while another does not', () => {
  const plan = (personDelay: number, delay: number, busDelay: number) => ({
    delays: { personDelay, delay, busDelay, pedestrianDelay: null },
    faults: [],
  });
  const own = plan(50, 50, 50).delays;
  const worse = plan(50, 40, 40);
  const forBuses = plan(30, 51, 10);
  const forCars = plan(35, 30, 55);
  const fair = plan(45, 45, 50);
  expect(bestOf([worse, forBuses], own)).toBeUndefined();
  expect(bestOf([worse, forBuses, forCars], own)).toBe(forCars);
  expect(bestOf([forCars, fair], own)).toBe(fair);
  const cut = {
    signal: 'a',
    link: 0,
    kind: 'short-yellow' as const,
    time: 0,
    seconds: 2,
    count: 1,
  };
  const unsafe = { ...fair, faults: [cut] };
  expect(bestOf([forCars, unsafe], own)).toBe(forCars);
  expect(shortfall([unsafe], own)).toMatch(/cut a yellow or a crossing of a .* step-length/);
  const faults = [
    { ...cut, signal: 'b' },
    { ...cut, signal: 'c', kind: 'long-red' as const },
  ];
  expect(shortfall([unsafe, { ...fair, faults }], own)).toMatch(
    /least greens of c keep .* a crossing of a, b short/,
  );
});

test('a plan may have only the faults that its programs had', () => {
  const runWith = (...links: number[]) => ({
    unsafe: links.map((link) => ({ signal: 'a', link, kind: 'no-yellow' as const, time: link })),
  });
  expect(addedFaults([runWith(1), runWith(2)], [runWith(1, 2)])).toEqual([]);
  expect(addedFaults([runWith(1), runWith(3)], [runWith(1, 2)])).toMatchObject([{ link: 3 }]);
});

test("a spreadsheet takes a signal's name as text", async () => {
  const sheet = timingSheet((await worldOf('junction')).signals);
  const named = sheet.map((row) => ({ ...row, signal: '=1+1,"x"' }));
  expect(sheetCsv(named, named).split('\n')[1]).toMatch(/^"'=1\+1,""x""",static,/);
});
