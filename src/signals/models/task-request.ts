import { refuse } from '../../base/errors.ts';
import { IMPORTED } from '../control/imported-prompt.ts';
import type { Observability } from '../control/observability.ts';
import { viewFor } from '../control/prompt.ts';
import { timedView } from '../control/timed-view.ts';
import type { Prompting } from '../control/view.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { unionOf } from '../../store/union.ts';
import type { Task } from '../../learning/train/task.ts';
import { surveyRows, type TrainingRowsRequest } from './row-survey.ts';
import { signalTask } from './signal-task.ts';
import { observationReader } from './stored-observation.ts';

export interface TaskRequest extends Omit<TrainingRowsRequest, 'needsObservations'> {
  readonly view: Observability | 'timed';
}

interface RequestedTask {
  readonly prompting: Prompting;
  /** What the user should know of the rows. */
  readonly notes: readonly string[];
  /** The template comes last, as a model that was trained on this view may bring its own. */
  readonly taskWith: (template: string | undefined) => Task;
}

export function refuseTimedView(): never {
  refuse('--view timed is a prompt for a language model under cycle rules. Pass --view full.');
}

/**
 * The rows, prompts and rewards that a request gives a language model. Training and the `hf` export
 * share it, so it must not load TensorFlow.js.
 */
export async function requestedTask(
  versions: readonly DatasetVersion[],
  request: TaskRequest,
): Promise<RequestedTask> {
  const needsObservations = request.view !== 'full';
  const { trainingRows, notes, hasForeignPrompts } = await surveyRows(versions, {
    ...request,
    needsObservations,
  });
  const { rules } = trainingRows;
  if (request.view === 'timed' && rules !== timedView.rules) refuseTimedView();
  const view = request.view === 'timed' ? timedView : viewFor(rules, request.view);
  const observe = needsObservations && (await observationReader(unionOf(versions), rules));
  const prompting = !observe && hasForeignPrompts ? IMPORTED : view;

  function taskWith(template: string | undefined): Task {
    if (hasForeignPrompts && template !== undefined)
      refuse(
        `A template needs ${view.name} states, and some imported prompts are not. Leave those out with --where "view <> '${IMPORTED.name}'".`,
      );
    return signalTask(
      trainingRows,
      observe ? { view, observe, template } : { view: prompting, template },
    );
  }

  return { prompting, notes, taskWith };
}
