import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CYCLE_ACTIONS, PHASE_ACTIONS } from '../../../schemas/signals.ts';
import { answerFor, readAnswer } from './answer.ts';
import { labelsOf } from './labels.ts';
import { checkRewardSettings, regretOf, rewardOf, type RewardSettings } from './rewards.ts';

const stored = {
  queue_current: 10,
  queue_extend: 4,
  queue_switch: 13,
  delay_extend: 500,
  delay_switch: 560,
};
const labels = labelsOf(stored);
const DELAY: RewardSettings = {
  reward: 'delay',
  rewardScale: 1 / 75,
  formatWeight: 1,
  trafficWeight: 1,
};
const total = (text: string, settings: Partial<RewardSettings> = {}, row = stored) =>
  rewardOf(readAnswer(text, CYCLE_ACTIONS), labelsOf(row), { ...DELAY, ...settings }).total;

test.for([
  ['{"extend": "yes"}', 'strict', 'extend'],
  [' \n{ "extend" :"NO" }\n', 'strict', 'switch'],
  ['Sure! {"extend": "no"}', 'partial', 'switch'],
  ['```json\n{"extend": "yes"}\n```', 'partial', 'extend'],
  ['{"extend": "yes", "why": "queue"}', 'partial', 'extend'],
  ['{extend: no}', 'partial', 'switch'],
  ["{'Extend': 'Yes'}", 'partial', 'extend'],
  ['{"extend": "yes"', 'partial', 'extend'],
  ['{"extend": "yes", "extend": "no"}', 'invalid', undefined],
  ['{"extend": "nope"}', 'invalid', undefined],
  ['{"extend": true}', 'invalid', undefined],
  ['{"overextend": "yes"}', 'invalid', undefined],
  ['yes', 'invalid', undefined],
  ['{"phase": 0}', 'invalid', undefined],
  ['', 'invalid', undefined],
] as const)('%j is %s', ([text, format, action]) => {
  expect(readAnswer(text, CYCLE_ACTIONS)).toEqual({ format, action });
});

test.for([
  ['<think>The queue is long.</think>\n{"extend": "no"}', 'strict', 'switch'],
  ['<think>extend: yes or\nextend: no?</think>\n\n{"extend": "yes"}', 'strict', 'extend'],
  ['extend: yes, or extend: no?\n</think>\n{"extend": "no"}', 'strict', 'switch'],
  ['<think>extend: no</think><think>Or not.</think>{"extend": "yes"}', 'strict', 'extend'],
  ['<think>No <reasoning> tags.</think>{"extend": "yes"}', 'strict', 'extend'],
  ['<think>extend: yes</think>So: {"extend": "no"}', 'partial', 'switch'],
  ['[THINK]extend: yes[/THINK]{"extend": "no"}', 'strict', 'switch'],
  ['<|channel>thought\nextend: yes<channel|>{"extend": "no"}', 'strict', 'switch'],
  [
    '<|channel|>analysis<|message|>extend: yes<|end|><|start|>assistant<|channel|>final<|message|>{"extend": "no"}',
    'strict',
    'switch',
  ],
  ['analysisMaybe extend: yes.assistantfinal{"extend": "no"}', 'strict', 'switch'],
  ['<think>Perhaps {"extend": "yes"}', 'invalid', undefined],
  ['<think>Not </reasoning>{"extend": "yes"}', 'invalid', undefined],
  ['<think>Hm.</think>{"extend": "yes"}<think>Wait', 'invalid', undefined],
  ['<think>{"extend": "yes"}</think>', 'invalid', undefined],
  ['<think>Hm.</think>extend: yes, extend: no', 'invalid', undefined],
  ['<|channel|>analysis<|message|>{"extend": "yes"}', 'invalid', undefined],
] as const)('with its thinking left out, %j is %s', ([text, format, action]) => {
  expect(readAnswer(text, CYCLE_ACTIONS)).toEqual({ format, action });
});

test('delay is centred, scaled and bounded', () => {
  expect(total('{"extend": "yes"}')).toBeCloseTo(1 + 30 / 75);
  expect(total('{"extend": "no"}')).toBeCloseTo(1 - 30 / 75);
  expect(total('{"extend": "no"}', {}, { ...stored, delay_switch: 9000 })).toBe(-1);
});

test('queue-delta and the weights', () => {
  const settings = {
    reward: 'queue-delta',
    rewardScale: 0.1,
    formatWeight: 2,
    trafficWeight: 0.5,
  } as const;
  expect(total('{"extend": "yes"}', settings)).toBeCloseTo(2 + 0.3);
  expect(total('extend: no', settings)).toBeCloseTo(-1 - 0.15);
});

test('an invalid answer scores −10 and stops there', () => {
  expect(rewardOf(readAnswer('?', CYCLE_ACTIONS), labels, { ...DELAY, formatWeight: 3 })).toEqual({
    total: -10,
    parts: { format: -10 },
  });
});

test('under any accepted settings, every valid answer outranks an invalid one', () => {
  const weight = fc.double({ min: 0, max: 12, noNaN: true });
  const amount = fc.nat(100_000);
  const settings = fc.record({
    reward: fc.constantFrom('delay', 'queue-delta'),
    rewardScale: weight,
    formatWeight: weight,
    trafficWeight: weight,
  });
  const rows = fc.record({
    queue_current: amount,
    queue_extend: amount,
    queue_switch: amount,
    delay_extend: amount,
    delay_switch: amount,
  });
  fc.assert(
    fc.property(
      settings,
      rows,
      fc.constantFrom('extend: yes', 'extend: no'),
      (chosen, row, text) => {
        try {
          checkRewardSettings(chosen);
        } catch {
          fc.pre(false);
        }
        expect(total(text, chosen, row)).toBeGreaterThan(-10);
      },
    ),
    { seed: 1 },
  );
  expect(() => checkRewardSettings({ ...DELAY, trafficWeight: 9.5 })).toThrow(
    /Lower --traffic-weight/,
  );
});

test('regret is the loss against the better action', () => {
  expect([
    regretOf(labels, 'extend', 'delay'),
    regretOf(labels, 'switch', 'delay'),
    regretOf(labels, undefined, 'delay'),
    regretOf(labels, 'switch', 'queue'),
  ]).toEqual([0, 60, 60, 9]);
});

const THREE_PHASES = PHASE_ACTIONS.slice(0, 3);

test.for([
  ['{"phase": 0}', 'strict', 'phase-0'],
  [' \n{ "phase" :2 }\n', 'strict', 'phase-2'],
  ['I choose {"phase": 1}.', 'partial', 'phase-1'],
  ['Phase: 1.', 'partial', 'phase-1'],
  ['{"phase": "2"}', 'partial', 'phase-2'],
  ['{"phase": 01}', 'partial', 'phase-1'],
  ['{"phase": 1, "why": "queue"}', 'partial', 'phase-1'],
  ['{"phase": 3}', 'invalid', undefined],
  ['{"phase": 12}', 'invalid', undefined],
  ['{"phase": -1}', 'invalid', undefined],
  ['{"phase": 1.5}', 'invalid', undefined],
  ['{"phase": 1e1}', 'invalid', undefined],
  ['{"phase": 1, "phase": 2}', 'invalid', undefined],
  ['{"phase": 1, "phase": 7}', 'invalid', undefined],
  ['{"extend": "yes"}', 'invalid', undefined],
  ['1', 'invalid', undefined],
] as const)('at a signal with three greens, %j is %s', ([text, format, action]) => {
  expect(readAnswer(text, THREE_PHASES)).toEqual({ format, action });
});

test('the answer for an action is read back as that action', () => {
  for (const actions of [CYCLE_ACTIONS, PHASE_ACTIONS]) {
    for (const action of actions)
      expect(readAnswer(answerFor(action), actions)).toEqual({ format: 'strict', action });
  }
});

test('among phases, delay goes against their mean and regret against the best', () => {
  const costs = THREE_PHASES.map((action, i) => ({ action, queue: i, delay: [130, 100, 100][i]! }));
  const free = labelsOf({ queue_current: 4, costs });
  const traffic = (settings: RewardSettings) =>
    THREE_PHASES.map(
      (action) => rewardOf({ format: 'strict', action }, free, settings).parts.traffic,
    );
  expect(traffic({ ...DELAY, rewardScale: 1 / 32 })).toEqual([-20 / 32, 10 / 32, 10 / 32]);
  expect(traffic({ ...DELAY, reward: 'queue-delta', rewardScale: 1 })).toEqual([4, 3, 2]);
  expect([...THREE_PHASES, undefined].map((a) => regretOf(free, a, 'delay'))).toEqual([
    30, 0, 0, 30,
  ]);
});
