import { answerFor, readAnswer } from '../control/answer.ts';
import { actionsIn, type LabelledRow, type Labels, labelsOf } from '../control/labels.ts';
import { promptOf } from '../control/prompt.ts';
import { RATIONALE_NAME, RATIONALE_TOKENS } from '../control/rationale.ts';
import { regretOf, rewardOf } from '../control/rewards.ts';
import type { Prompting, View } from '../control/view.ts';
import type { Example, Task } from '../../learning/train/task.ts';
import { chatting } from './chat.ts';
import { type TrainingRows, signalObjective } from './signal-objective.ts';
import { OBSERVATION_COLUMN, type ObservationReader } from './stored-observation.ts';

/** A view that reads the rows' own prompts, or one whose states are made from their observations. */
export type PromptSource = {
  readonly template?: string | undefined;
  /** Whether a rationale comes before the answer. */
  readonly reasoning?: boolean | undefined;
} & (
  | { readonly view: Prompting; readonly observe?: undefined }
  | { readonly view: View; readonly observe: ObservationReader }
);

/** The choice among a signal's actions, for a language model. */
export function signalTask(trainingRows: TrainingRows, source: PromptSource): Task {
  const { view, template, reasoning } = source;
  const labelsIn = (example: Example): Labels => labelsOf(example as LabelledRow);
  const chatFor = chatting(view, template);
  return {
    ...signalObjective(trainingRows, [source.observe ? OBSERVATION_COLUMN : 'prompt']),
    promptSettings: {
      rules: view.rules,
      view: view.name,
      ...(template && { template }),
      ...(reasoning && { reasoning: RATIONALE_NAME, maxTokens: RATIONALE_TOKENS }),
    },
    maxTokens: reasoning ? RATIONALE_TOKENS : undefined,
    length: 'length(prompt)',
    chat: (example) =>
      chatFor(
        source.observe
          ? promptOf(source.observe(example), source.view)
          : (example.prompt as string),
      ),
    answers: (example) => actionsIn(labelsIn(example)).map(answerFor),
    reward(example, text) {
      const labels = labelsIn(example);
      return rewardOf(readAnswer(text, actionsIn(labels)), labels, trainingRows.rewards);
    },
    grade(example, text) {
      const labels = labelsIn(example);
      const { format, action } = readAnswer(text, actionsIn(labels));
      const regret = regretOf(labels, action, trainingRows.measure);
      return {
        isStrict: format === 'strict',
        isValid: format !== 'invalid',
        choice: action,
        regret,
      };
    },
  };
}
