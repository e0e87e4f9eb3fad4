import { CYCLE_ACTIONS } from '../../schemas/signals.ts';
import type { ChatMessage } from '../nn/tokenizer.ts';
import { answerFor, readAnswer } from '../signals/answer.ts';
import {
  type Labels,
  type Measure,
  MEASURE_UNITS,
  regretOf,
  rewardOf,
  type RewardSettings,
  TRAFFIC_REWARDS,
} from '../signals/rewards.ts';
import type { Prompting } from '../signals/view.ts';
import type { Example, Task } from '../train/task.ts';

const LABEL_COLUMNS: (keyof Labels)[] = [
  'queue_current',
  'queue_extend',
  'queue_switch',
  'delay_extend',
  'delay_switch',
];

/**
 * Episodes with one seed have the same traffic, and may share rows, whatever else differs. An
 * imported row may know only its episode, or nothing.
 */
export const SPLIT_GROUP = 'coalesce(seed::VARCHAR, episode_id, id)';

export function chatFor(prompt: string, view: Prompting): ChatMessage[] {
  return [
    { role: 'system', content: view.systemMessage },
    { role: 'user', content: prompt },
  ];
}

/** What the rows that a reward can use are like. */
export interface RowTraits {
  /** `IMPORTED` if any of them has it. */
  readonly view: Prompting;
  /** What regret is judged by: delay if all of them have it. */
  readonly measure: Measure;
}

/** Extend or switch, learned from the `decisions` table. */
export function signalTask(
  { reward, rewardScale, formatWeight, trafficWeight }: RewardSettings,
  { view, measure }: RowTraits,
): Task {
  const rewardSettings = { reward, rewardScale, formatWeight, trafficWeight };
  // A usable row has the labels of its reward and of the measure.
  const labelsOf = (example: Example): Labels => example as unknown as Labels;
  return {
    promptSettings: { rules: view.rules, view: view.name },
    rewardSettings,
    columns: ['id', 'prompt', ...LABEL_COLUMNS],
    usable: TRAFFIC_REWARDS[reward].usable,
    group: SPLIT_GROUP,
    regretUnit: MEASURE_UNITS[measure],
    chat: (example) => chatFor(example.prompt as string, view),
    answers: () => CYCLE_ACTIONS.map(answerFor),
    reward: (example, text) => rewardOf(readAnswer(text), labelsOf(example), rewardSettings),
    judge(example, text) {
      const { format, action } = readAnswer(text);
      const regret = regretOf(labelsOf(example), action, measure);
      return { isStrict: format === 'strict', isValid: format !== 'invalid', regret };
    },
  };
}
