import type { RulesName } from '../../schemas/signals.ts';
import type { ChatMessage } from '../nn/tokenizer.ts';
import { answerFor, readAnswer } from '../signals/answer.ts';
import {
  actionsIn,
  COSTS_SQL,
  CYCLE_LABELS,
  type LabelledRow,
  type Labels,
  labelsOf,
  type Measure,
  MEASURE_UNITS,
  UNDER_RULES,
} from '../signals/labels.ts';
import { regretOf, rewardOf, type RewardSettings, TRAFFIC_REWARDS } from '../signals/rewards.ts';
import type { Prompting } from '../signals/view.ts';
import type { Example, Task } from '../train/task.ts';

const COST_COLUMNS: Record<RulesName, Task['columns']> = {
  cycle: CYCLE_LABELS,
  free: [{ name: 'costs', sql: COSTS_SQL.free }],
};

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

/** The choice among the actions of the view's rules, learned from the `decisions` table. */
export function signalTask(
  { reward, rewardScale, formatWeight, trafficWeight }: RewardSettings,
  { view, measure }: RowTraits,
): Task {
  const rewardSettings = { reward, rewardScale, formatWeight, trafficWeight };
  // A usable row has the labels of its reward and of the measure.
  const labelsIn = (example: Example): Labels => labelsOf(example as LabelledRow);
  return {
    promptSettings: { rules: view.rules, view: view.name },
    rewardSettings,
    columns: ['id', 'prompt', 'queue_current', ...COST_COLUMNS[view.rules]],
    usable: `${TRAFFIC_REWARDS[reward].usable} AND ${UNDER_RULES[view.rules]}`,
    group: SPLIT_GROUP,
    regretUnit: MEASURE_UNITS[measure],
    chat: (example) => chatFor(example.prompt as string, view),
    answers: (example) => actionsIn(labelsIn(example)).map(answerFor),
    reward(example, text) {
      const labels = labelsIn(example);
      return rewardOf(readAnswer(text, actionsIn(labels)), labels, rewardSettings);
    },
    judge(example, text) {
      const labels = labelsIn(example);
      const { format, action } = readAnswer(text, actionsIn(labels));
      const regret = regretOf(labels, action, measure);
      return { isStrict: format === 'strict', isValid: format !== 'invalid', regret };
    },
  };
}
