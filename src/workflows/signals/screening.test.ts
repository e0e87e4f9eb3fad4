import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { seededRandom } from '../../base/random.ts';
import { readWorkflow } from '../language/checker.ts';
import { interpret } from '../language/interpreter.ts';
import { DEFAULT_BUDGET, Meter } from '../language/meter.ts';
import { print } from '../language/printer.ts';
import { EMPTY_WORKFLOW } from '../language/syntax.ts';
import { ActionTable } from './actions.ts';
import type { Case } from './cases.ts';
import { GROUPS } from './facts.ts';
import { Screening } from './screening.ts';
import { signalSubject } from './subject.ts';

const { vocabulary, sample } = signalSubject(true);
const read = (code: string) => readWorkflow(code, vocabulary);

const group = {
  halted: 2,
  waited: 9,
  pressure: -1,
  distances: [10, 50],
  seconds: [1, 3, 8],
  busSeconds: [8],
  pedestrians: 4,
};
const caseOf = (elapsed: number, best: Case['best'], stake: number, scenario = 'a'): Case => ({
  elapsed,
  planned: 30,
  scenario,
  best,
  stake,
  baseline: 'extend',
  groups: { green: group, red: { ...group, seconds: [] } },
  advice: () => best,
});
const CASES = [caseOf(5, 'extend', 60), caseOf(10, 'switch', 10), caseOf(20, 'switch', 30)];
const scoreOf = (code: string, cases = CASES) => new Screening(cases).score(read(code));
const near = (score: number) => expect.closeTo(score, 1.5);

test("a score is 1 ÷ (1 + (regret ÷ greedy's)²), and any rule beats the empty one", async () => {
  // `greedy` loses 40.
  expect(await scoreOf('if elapsed > 15 return switch return extend')).toMatchObject({
    score: near(16 / 17),
    misses: [expect.stringMatching(/^It should have chosen switch. elapsed was 10,/)],
  });
  expect((await scoreOf('return extend')).score).toEqual(near(0.5));
  expect((await scoreOf('return switch')).score).toEqual(near(4 / 13));
  expect((await new Screening(CASES).score(EMPTY_WORKFLOW)).score).toBe(0);
  expect(await scoreOf('return policy()')).toMatchObject({ score: near(1), calls: 3 });
});

test('a scenario counts the same, whatever its rows and its stakes', async () => {
  const city = range(50).flatMap(() => [caseOf(5, 'switch', 900, 'b')]);
  // Its regrets are 1.5 and 0 times greedy's.
  expect((await scoreOf('return switch', [...CASES, ...city])).score).toEqual(near(0.64));
});

test.for([
  'queue(green) == 2 and waited(green) == 9 and pressure(green) == -1',
  'approaching(green, 10) == 1 and approaching(green, 9) == 0 and due(green, 3) == 2',
  'buses(green, 8) == 1 and buses(green, 7) == 0',
  'pedestrians(green) == 4 and arrival(green) == 1 and arrival(red) == 20',
  'min(planned, 40, 50) == 30 and max(1, 3, 2) == 3 and sqrt(9) == 3 and sqrt(-1) == 0',
  'vote(1 < 2, 1 < 2, 2 < 1) and not vote(1 < 2, 2 < 1)',
])('%s', async (condition) => {
  expect((await scoreOf(`if ${condition} return policy() return switch`)).misses).toEqual([]);
});

test('a rule on columns acts, and calls, as it does on each decision', () => {
  const random = seededRandom('decisions');
  const upTo = (most: number) => Math.floor(random() * most);
  const some = (most: number) => range(upTo(5)).map(() => upTo(most));
  const groupOf = () => ({ ...group, halted: upTo(4), distances: some(99), seconds: some(25) });
  const decisions = range(40).map(() => ({
    ...caseOf(upTo(60), upTo(2) ? 'extend' : 'switch', 1),
    groups: Object.fromEntries(Object.keys(GROUPS).map((name) => [name, groupOf()])),
  }));
  const table = new ActionTable(decisions);
  for (const workflow of [
    ...range(300).map(() => sample(random)),
    'if (elapsed + 1) / queue(red) * (2 + queue(next) * 3) > 9 - queue(green) return extend return switch',
    'let buses = queue(red) if buses > buses(green, 20) return extend return policy()',
    'if elapsed > 20 and policy() == extend return switch return policy()',
  ].map(read)) {
    const meter = new Meter({ ...DEFAULT_BUDGET, calls: Infinity });
    const actions = decisions.map((own) => interpret(workflow, vocabulary, own, meter));
    expect(table.of(workflow), print(workflow)).toEqual({
      extensions: Uint8Array.from(actions, (action) => Number(action === 'extend')),
      calls: meter.calls,
    });
  }
});

test('leaders are scored anew, and each acts less like the earlier ones', async () => {
  const cases = range(500).map((elapsed) => caseOf(elapsed, elapsed < 50 ? 'extend' : 'switch', 1));
  const rules = [10, 40, 41, 54, 55, 50].map((limit) => ({
    limit,
    score: 1 / limit,
    code: `if elapsed < ${limit} return extend return switch`,
  }));
  const leaders = await new Screening(cases).leaders(rules, 3);
  expect(leaders.map(({ limit }) => limit)).toEqual([50, 55, 40]);
  expect(leaders[0]!.score).toEqual(near(1));
});
