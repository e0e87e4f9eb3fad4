import { expect, test } from 'vitest';
import { PHASE_ACTIONS } from '../../../schemas/signals.ts';
import { VIEWS } from '../control/prompt.ts';
import { signalTask } from '../models/signal-task.ts';
import { hfRowOf } from './hf-row.ts';

function completionOf(rules: 'cycle' | 'free', reward: 'delay' | 'queue-delta', labels: object) {
  const rewards = { reward, rewardScale: 0.1, formatWeight: 1, trafficWeight: 1 };
  const measure = reward === 'delay' ? 'delay' : 'queue';
  const view = VIEWS[rules];
  const task = signalTask({ rules, usable: 'true', measure, rewards }, { view });
  const row = { id: 'a', prompt: '{}', view: view.name, queue_current: 10, ...labels };
  return hfRowOf(row as never, task).completion[0]!.content;
}

test('the completion goes by the reward, and a tie extends', () => {
  const queues = { queue_extend: 4, queue_switch: 13 };
  const slower = { ...queues, delay_extend: 600, delay_switch: 560 };
  expect([
    completionOf('cycle', 'delay', slower),
    completionOf('cycle', 'queue-delta', queues),
    completionOf('cycle', 'queue-delta', { ...queues, queue_switch: 3 }),
    completionOf('cycle', 'queue-delta', { ...queues, queue_switch: 4 }),
  ]).toEqual(['no', 'yes', 'no', 'yes'].map((word) => `{"extend": "${word}"}`));
});

test.for([
  [[130, 100, 100], 0, 1],
  [[130, 100, 100], 1, 1],
  [[130, 100, 100], 2, 2],
  // Both of the better phases are at the reward's bound.
  [[9000, 101, 100], 1, 2],
] as const)('with delays of %j in phase %i, the completion is %i', ([delays, phase, best]) => {
  const costs = delays.map((delay, place) => ({ action: PHASE_ACTIONS[place], queue: 0, delay }));
  expect(completionOf('free', 'delay', { costs, phase })).toBe(`{"phase": ${best}}`);
});
