import { refuse } from '../../base/errors.ts';
import { IMPORTED } from '../control/imported-prompt.ts';
import { type ViewChoice, viewFor, VIEWS } from '../control/prompt.ts';
import type { Prompting } from '../control/view.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { unionOf } from '../../store/union.ts';
import type { Task } from '../../learning/train/task.ts';
import { surveyRows, type TrainingRowsRequest } from './row-survey.ts';
import { signalTask } from './signal-task.ts';
import type { ObservedRows } from './signal-teacher.ts';
import { trainingReader } from './stored-observation.ts';

export interface TaskRequest extends Omit<TrainingRowsRequest, 'needsObservations'> {
  readonly view?: ViewChoice | undefined;
  readonly reasoning?: boolean | undefined;
  /** Whether prompts tell of buses and pedestrians. By default they do if the rows have any. */
  readonly showsPeople?: boolean | undefined;
  /** Leaves out imported rows, even where the view could read them. */
  readonly needsObservations?: boolean | undefined;
}

interface RequestedTask {
  /** How many there are for a teacher to answer. */
  readonly rows: number;
  readonly prompting: Prompting;
  /** What the user should know of the rows. */
  readonly notes: readonly string[];
  /** What a teacher reads, unless some rows have only a prompt. */
  readonly observed: ObservedRows | undefined;
  /** The template comes last, as a model that was trained on this view may bring its own. */
  readonly taskWith: (template: string | undefined) => Task;
}

/**
 * The rows, prompts and rewards that a request gives a language model. Training and the `hf` export
 * share it, so it must not load TensorFlow.js. `preferred` is the view where the request names none
 * and every row has an observation.
 */
export async function requestedTask(
  versions: readonly DatasetVersion[],
  request: TaskRequest,
  preferred: ViewChoice = 'full',
): Promise<RequestedTask> {
  const { view: named = 'full', reasoning } = request;
  const { trainingRows, notes, hasForeignPrompts, hasObservations, hasPeople, answerable, rows } =
    await surveyRows(versions, {
      ...request,
      needsLoops: named === 'detectors',
      needsObservations: [named !== 'full', reasoning, request.needsObservations].includes(true),
    });
  const { rules } = trainingRows;
  const choice = request.view ?? (hasObservations ? preferred : 'full');
  const view = viewFor(rules, choice, hasObservations && (request.showsPeople ?? hasPeople));
  const observe = hasObservations ? await trainingReader(unionOf(versions), view) : undefined;
  const prompting = hasForeignPrompts ? IMPORTED : view;

  function taskWith(template: string | undefined): Task {
    if (hasForeignPrompts && template !== undefined)
      refuse(
        `A template needs ${view.name} states, and some imported prompts are not. Leave those out with --where "view <> '${IMPORTED.name}'".`,
      );
    const source = observe && view !== VIEWS[rules] ? { view, observe } : { view: prompting };
    return signalTask(trainingRows, { ...source, template, reasoning });
  }

  return {
    rows,
    prompting,
    notes,
    observed: observe && { trainingRows, answerable, observe, view },
    taskWith,
  };
}
