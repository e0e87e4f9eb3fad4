import type { RulesName } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { refuse } from '../../base/errors.ts';
import { softmax } from '../../base/statistics.ts';
import type { Teacher } from '../../learning/train/teacher.ts';
import { answerFor } from '../control/answer.ts';
import { narrowed } from '../control/observability.ts';
import { reasonedReply } from '../control/rationale.ts';
import { safeguarded } from '../control/safeguards.ts';
import type { View } from '../control/view.ts';
import { scorerOf } from './scorer-policy.ts';
import { scoringTask } from './scoring-task.ts';
import { bundledModel, readSignalModel, type SignalModel, viewToDrive } from './signal-model.ts';
import type { TrainingRows } from './signal-objective.ts';
import type { ObservationReader } from './stored-observation.ts';

/** Rows with observations, and how a language model is shown them. */
export interface ObservedRows {
  readonly trainingRows: TrainingRows;
  /** A SQL condition for those rows, and for their like without labels. */
  readonly answerable: string;
  readonly observe: ObservationReader;
  readonly view: View;
}

export async function teacherModel(
  named: SignalModel | undefined,
  rules: RulesName,
): Promise<SignalModel> {
  const model = named ?? (await readSignalModel(bundledModel(rules)));
  if (model.task.features === undefined)
    refuse(`${model.name} is a language model, and a teacher is an mlp. Give --teacher an mlp.`);
  if (model.task.rules !== rules)
    refuse(
      `${model.name} was trained under ${model.task.rules} rules. Give --teacher an mlp that was trained under ${rules} rules.`,
    );
  return model;
}

/**
 * Unless one is named, the teacher is the bundled model once it is fitted to the rows. It may see
 * more than the prompt shows. The language model then learns its probabilities on average over what
 * is hidden, which has less noise than the outcomes have.
 */
export async function signalTeacher(
  { trainingRows, answerable, observe, view }: ObservedRows,
  named: SignalModel | undefined,
  reasoning: boolean,
): Promise<Teacher> {
  const model = await teacherModel(named, trainingRows.rules);
  const ownView = viewToDrive(model, trainingRows.rules);
  return {
    task: scoringTask(trainingRows, ownView, observe),
    scorer: scorerOf(model),
    answerable,
    needsFit: named === undefined,
    replies(example, scores) {
      const observation = observe(example);
      const seen = narrowed(observation, ownView.observability);
      const probabilities = softmax(safeguarded(seen, scores));
      if (reasoning) {
        const text = reasonedReply(view, view.stateOf(observation), probabilities);
        return [{ text, probability: 1 }];
      }
      return observation.rules.actions(observation.plan).map((action, index) => ({
        text: answerFor(action),
        probability: at(probabilities, index),
      }));
    },
  };
}
