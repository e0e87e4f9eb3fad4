import { ACTIONS } from '../../schemas/signals.ts';
import type { ChatMessage } from '../nn/tokenizer.ts';
import { readAnswer } from '../signals/answer.ts';
import { answerFor, SYSTEM_MESSAGE, VIEW } from '../signals/prompt.ts';
import { type Labels, regretOf, rewardOf, type RewardSettings } from '../signals/rewards.ts';
import type { Example, Task } from '../train/task.ts';

const LABEL_COLUMNS: (keyof Labels)[] = [
  'queue_current',
  'queue_extend',
  'queue_switch',
  'delay_extend',
  'delay_switch',
];

/** What a model must have been trained for to control a signal here. */
export const PROMPT_SETTINGS = { rules: 'cycle', view: VIEW };

export function chatFor(prompt: string): ChatMessage[] {
  return [
    { role: 'system', content: SYSTEM_MESSAGE },
    { role: 'user', content: prompt },
  ];
}

/** Extend or switch, learned from the `decisions` table. */
export function signalTask({
  reward,
  rewardScale,
  formatWeight,
  trafficWeight,
}: RewardSettings): Task {
  const rewardSettings = { reward, rewardScale, formatWeight, trafficWeight };
  // A row without a failure has every label.
  const labelsOf = (example: Example): Labels => example as unknown as Labels;
  return {
    promptSettings: PROMPT_SETTINGS,
    rewardSettings,
    columns: ['id', 'prompt', ...LABEL_COLUMNS],
    usable: 'failure IS NULL',
    // Episodes with one seed have the same traffic, and may share rows, whatever else differs.
    groupColumn: 'seed',
    chat: (example) => chatFor(example.prompt as string),
    answers: () => ACTIONS.map(answerFor),
    reward: (example, text) => rewardOf(readAnswer(text), labelsOf(example), rewardSettings),
    judge(example, text) {
      const { format, action } = readAnswer(text);
      const regret = regretOf(labelsOf(example), action);
      return { isStrict: format === 'strict', isValid: format !== 'invalid', regret };
    },
  };
}
