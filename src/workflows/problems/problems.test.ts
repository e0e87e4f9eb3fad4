import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { jsonLines } from '../../../testing/entries.ts';
import { fileWith } from '../../../testing/fixtures.ts';
import type { ChatModel } from '../chat-model.ts';
import { readWorkflow } from '../language/checker.ts';
import { EMPTY_WORKFLOW } from '../language/syntax.ts';
import { Executor } from '../executor.ts';
import { METRICS } from './metrics.ts';
import { readProblems } from './problem-file.ts';
import { solve, solving } from './solving.ts';
import { PROBLEM_VOCABULARY } from './vocabulary.ts';

const PROBLEM = { text: 'What is 2 + 3?', answers: ['5'] };
const workflowOf = (code: string) => readWorkflow(code, PROBLEM_VOCABULARY);

function examinationWith(...replies: string[]) {
  const asked: [prompt: string, temperature: number][] = [];
  const model: ChatModel = {
    name: 'm',
    id: 'm',
    isPinned: true,
    parallel: 1,
    ask: async ([message], { temperature }) => ({
      text: replies[asked.push([message!.content, temperature]) - 1]!,
      promptTokens: 10,
      replyTokens: 1,
      seconds: replies[0] === 'stalled' ? 61 : 1,
    }),
  };
  const executor = new Executor(
    model,
    { maxTokens: 9, temperature: 0.7, maxSeconds: 60 },
    {
      executor: 'm',
      known: new Map(),
      record: async () => {},
    },
  );
  return {
    asked,
    executor,
    metric: 'exact',
    repeats: 1,
    budget: { calls: 10, seconds: 60 },
  } as const;
}

test.for([
  ['exact', ' The  Hague. ', 'the hague', 1],
  ['exact', '-5', '5', 0],
  ['exact', '', '?', 0],
  ['number', 'From 3 we get 1,200.50.', '1200.5', 1],
  ['number', 'It is 10-4', '4', 1],
  ['number', '−4', '-4', 1],
  ['number', '5', '3/5', 0],
  ['number', 'So 0.6.', '3/5', 1],
  ['number', 'none', '0', 0],
  ['f1', 'red red bus', 'big red bus stop', 4 / 7],
] as const)('%s scores %j against %j as %d', ([metric, given, expected, score]) => {
  expect(METRICS[metric](given, expected)).toBeCloseTo(score, 9);
});

test('the six operators chain their replies, and a repeated call is another draw', async () => {
  const evaluation = examinationWith(
    '4',
    '6',
    'So… **Answer:** 7',
    'Solution 3',
    'Too high.',
    'It is 5.',
    '5',
  );
  const workflow = workflowOf(`
    let a = ScEnsemble(problem, Custom("Add.", problem), Custom("Add.", problem), AnswerGenerate(problem))
    return Format(problem, Revise(problem, a, Review(problem, a)))`);
  expect(await solve(workflow, [PROBLEM], evaluation)).toMatchObject([
    { given: '5', score: 1, calls: 7, tokens: 77 },
  ]);
  expect(evaluation.asked).toEqual([
    ['Add.\n\nWhat is 2 + 3?', 0],
    ['Add.\n\nWhat is 2 + 3?', 0.7],
    ...[
      /step by step/,
      /1: 4\n\nSolution 2: 6\n\nSolution 3: 7\n/,
      /Solution: 7\n\nCheck/,
      /Solution: 7\n\nReview: Too high/,
      /Solution: It is 5\./,
    ].map((prompt) => [expect.stringMatching(prompt), 0]),
  ]);
  // The cache answers now, and the workflow costs what it did.
  expect(await solving([PROBLEM], evaluation)(workflow)).toMatchObject({
    score: 1,
    calls: 7,
    tokens: 77,
  });
  expect(evaluation.executor.spent).toEqual({
    calls: 7,
    promptTokens: 70,
    replyTokens: 7,
    cachedCalls: 7,
  });
});

test('one call that outlasts the limit is an outage, and no passed limit', async () => {
  await expect(
    solve(workflowOf('return Custom("", problem)'), [PROBLEM], examinationWith('stalled')),
  ).rejects.toMatchObject({ code: 'model-server' });
});

test('the empty workflow scores 0, and calls nothing', async () => {
  const evaluation = examinationWith();
  expect(await solving([PROBLEM], evaluation)(EMPTY_WORKFLOW)).toMatchObject({
    score: 0,
    calls: 0,
  });
  expect(evaluation.asked).toEqual([]);
});

test('a fifth is for the test, whatever the order and the encoding of the file', async () => {
  const lines = range(20).map((n) => ({ question: `Größe ${n}?`, answer: n }));
  const clean = await readProblems(fileWith('a.jsonl', jsonLines(lines)), 'number');
  expect([clean.validation.length, clean.test.length]).toEqual([16, 4]);
  const saved = `\uFEFF${lines
    .toReversed()
    .map((line) => JSON.stringify(line))
    .join('\r\n\r\n')}`;
  expect(await readProblems(fileWith('b.jsonl', Buffer.from(saved, 'utf16le')), 'number')).toEqual(
    clean,
  );
});

test.for([
  ['', /has no problems/],
  ['{"problem": "a", "answer": 1}\n{"problem": "b"', /line 2: this is not JSON/],
  ['[1]', /line 1: this must be an object/],
  ['{"problem": "a"}', /line 1: "answer" must be/],
  ['{"problem": "a", "answer": "many"}', /line 1: "answer" holds no number/],
  [
    '{"problem": "a", "answer": 1, "split": "test"}\n{"problem": "a", "answer": 1}',
    /line 2: .*also among the test/,
  ],
  [`{"problem": ${'['.repeat(70_000)}`, /line 1: it is over the limit of 64 KiB/],
] as const)('bad file %# is refused with its line', async ([text, message]) => {
  await expect(readProblems(fileWith('bad.jsonl', text), 'number')).rejects.toThrow(message);
});
