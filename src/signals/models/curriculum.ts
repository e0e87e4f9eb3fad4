/** Chooses the prompt and the teacher of a language model, where the request leaves them open. */
import { refuse } from '../../base/errors.ts';
import { readCard } from '../../learning/train/model-folder.ts';
import type { Task } from '../../learning/train/task.ts';
import type { Teacher } from '../../learning/train/teacher.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { choiceOfView, type ViewChoice } from '../control/prompt.ts';
import { type SignalModel, taskOfCard } from './signal-model.ts';
import { signalTeacher } from './signal-teacher.ts';
import { requestedTask, type TaskRequest } from './task-request.ts';

export interface CurriculumRequest extends TaskRequest {
  readonly template?: string | undefined;
  /** An `mlp` that teaches as it is, or `none` for random answers. By default one is fitted. */
  readonly teacher?: 'none' | SignalModel | undefined;
  readonly sftSteps?: number | undefined;
}

interface Curriculum {
  readonly rows: number;
  readonly task: Task;
  readonly teacher: Teacher | undefined;
  /** Whether GRPO starts from what a teacher taught, in this run or an earlier one. */
  readonly isTaught: boolean;
  readonly sftSteps: number | undefined;
  readonly notes: readonly string[];
}

/**
 * A model that was trained here keeps its view. Templates and other tools' adapters are made for the
 * stored prompts, and so is `tiny`, which `predict` can then ask about any stored row.
 */
function preferredView(
  start: string | undefined,
  startTask: SignalModel['task'] | undefined,
  { template, sftSteps }: CurriculumRequest,
): ViewChoice {
  if (startTask) return choiceOfView(startTask.rules, startTask.view)?.choice ?? 'full';
  return start !== undefined && template === undefined && sftSteps !== 0 ? 'brief' : 'full';
}

/** `start` is the pretrained model that is tuned, if one is. */
export async function curriculumFor(
  versions: readonly DatasetVersion[],
  start: string | undefined,
  request: CurriculumRequest,
): Promise<Curriculum> {
  const card = start === undefined ? undefined : await readCard(start);
  const startTask = start !== undefined && card ? await taskOfCard(start) : undefined;
  const named = request.teacher === 'none' ? undefined : request.teacher;
  if (named && request.sftSteps === 0)
    refuse('--teacher is for SFT, which --sft-steps 0 skips. Leave one out.');
  const reasoning = request.reasoning === true || startTask?.reasoning !== undefined;
  // Another tool's adapter has learned the stored prompts.
  const isForeign = request.sftSteps === 0 && !startTask;
  const showsPeople = isForeign
    ? false
    : startTask && choiceOfView(startTask.rules, startTask.view)?.hasPeople;
  const wantsTeacher = request.teacher !== 'none' && request.sftSteps !== 0;
  const { rows, prompting, notes, observed, taskWith } = await requestedTask(
    versions,
    {
      ...request,
      reasoning,
      needsObservations: named !== undefined,
      prefersObservations: wantsTeacher,
      showsPeople,
    },
    preferredView(start, startTask, request),
  );
  const keepsView = startTask?.rules === prompting.rules && startTask.view === prompting.name;
  const template = request.template ?? (keepsView ? startTask.template : undefined);
  const task = taskWith(template);

  if (wantsTeacher && observed) {
    const teacher = await signalTeacher(observed, named, reasoning);
    return { rows, task, teacher, isTaught: true, sftSteps: request.sftSteps, notes };
  }
  if (reasoning && startTask?.reasoning === undefined)
    refuse('--reasoning is learned from a teacher. Leave out --teacher none and --sft-steps 0.');

  // Random answers would undo what a model has learned, so one that knows the prompt skips them.
  const knowsPrompt = keepsView && template === startTask.template;
  const sftSteps = request.sftSteps ?? (knowsPrompt ? 0 : undefined);
  if (sftSteps === undefined && startTask?.rules === prompting.rules)
    refuse(
      `${String(start)} was trained on another prompt, of the view ${startTask.view}. To go on from it, pass no --view or --template; to teach it this one, pass --sft-steps.`,
    );
  const untaught = 'A teacher cannot read imported rows, so SFT teaches only the format.';
  const isUntaught = wantsTeacher && sftSteps !== 0;
  return {
    rows,
    task,
    teacher: undefined,
    isTaught: sftSteps === 0 && card?.configuration.teacher !== undefined,
    sftSteps,
    notes: isUntaught ? [...notes, untaught] : notes,
  };
}
