import { at, withDefaults } from '../../base/collections.ts';
import { refuse } from '../../base/errors.ts';
import { filesInFolder } from '../../learning/nn/files/model-files.ts';
import type { Fetching } from '../../learning/nn/files/stored-model.ts';
import { viewFor } from '../control/prompt.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { unionOf } from '../../store/union.ts';
import {
  DEFAULTS_WITHOUT_TEACHER,
  defaultsWithTeacher,
  type ModelDefaults,
  SCORER_DEFAULTS,
  type TrainingSettings,
} from '../../learning/settings.ts';
import type { FinishedCard, ModelCard } from '../../learning/train/model-folder.ts';
import { type LoraRequest, openPretrained } from '../../learning/train/pretrained.ts';
import { trainScorer } from '../../learning/train/scorer-trainer.ts';
import type { TrainingObserver } from '../../learning/train/stage.ts';
import type { Objective } from '../../learning/train/task.ts';
import { trainStudent } from '../../learning/train/teacher-stage.ts';
import { train } from '../../learning/train/trainer.ts';
import type { TrainingJob } from '../../learning/train/training-run.ts';
import { surveyRows } from './row-survey.ts';
import { scorerOf } from './scorer-policy.ts';
import { scoringTask } from './scoring-task.ts';
import { type SignalModel, viewToDrive } from './signal-model.ts';
import { signalTeacher } from './signal-teacher.ts';
import { trainingReader } from './stored-observation.ts';
import { type CurriculumRequest, curriculumFor } from './curriculum.ts';

interface LanguageStart {
  readonly language: string;
  readonly isTiny?: boolean;
}

export interface TrainingRequest
  extends
    Omit<CurriculumRequest, 'sftSteps'>,
    Omit<TrainingSettings, keyof ModelDefaults>,
    LoraRequest {
  /**
   * A kind of model, a trained `mlp` to go on from, or a language model in a folder or on the Hub. That
   * learns by an adapter, unless it is a `tiny` that is to learn in all of its weights.
   */
  readonly model: 'tiny' | 'mlp' | SignalModel | LanguageStart;
  readonly out: string;
  readonly overwrite: boolean;
  readonly lineage?: ModelCard['lineage'];
  readonly inherits?: ModelCard['inherits'];
  /** A SQL condition for the rows that those runs learned from. */
  readonly seen?: string | undefined;
  /** Whether it is a round of `train --follow`. */
  readonly isCandidate?: boolean | undefined;
}

/** What is not given here suits the kind of model. */
export type Hyperparameters = {
  readonly [Name in keyof ModelDefaults]?: ModelDefaults[Name] | undefined;
};

export interface TrainingHost extends TrainingObserver, Pick<Fetching, 'watch'> {
  /** Awaited once the request has been found sound, with what the user should know. */
  begin(notes: readonly string[]): Promise<void>;
}

function jobOf(
  versions: readonly DatasetVersion[],
  { out, overwrite, lineage, inherits, seen, isCandidate, device }: TrainingRequest,
): Omit<TrainingJob<Objective, { seed: number }>, 'task' | 'settings'> {
  return {
    version: at(versions, 0),
    others: versions.slice(1),
    folder: out,
    overwrite,
    lineage,
    inherits,
    seen,
    isCandidate,
    device,
  };
}

/** Without `start`, the weights start at random. */
async function trainMlp(
  versions: readonly DatasetVersion[],
  start: SignalModel | undefined,
  request: TrainingRequest & Hyperparameters,
  host: TrainingHost,
): Promise<FinishedCard> {
  const { trainingRows, answerable, notes } = await surveyRows(versions, {
    ...request,
    needsObservations: true,
    needsLoops: request.view === 'detectors',
  });
  const { view: choice = 'full' } = request;
  if (choice === 'timed' || choice === 'brief')
    refuse(`--view ${choice} is a prompt for a language model. Pass --view full.`);
  const view = viewFor(trainingRows.rules, choice);
  const observe = await trainingReader(unionOf(versions), view);
  const startView = start && viewToDrive(start, view.rules);
  // What a network has learned of the whole traffic also holds for an estimate of it.
  if (startView && startView.name !== view.name && startView.observability !== 'full')
    refuse(
      `${start.name} reads the view ${startView.name}. Pass --view ${startView.observability}.`,
    );
  const task = scoringTask(trainingRows, view, observe);
  const settings = { ...withDefaults(request, SCORER_DEFAULTS), start: start && scorerOf(start) };
  await host.begin(notes);
  const named = typeof request.teacher === 'object' ? request.teacher : undefined;
  const job = {
    ...jobOf(versions, request),
    task,
    settings,
    startsFrom: [start?.name, named?.name],
  };
  // Loops tell so little that outcomes alone would take many times the rows to teach it.
  const isTaught = named !== undefined || (choice === 'detectors' && request.teacher !== 'none');
  if (!isTaught) return trainScorer(job, host);
  const fullStart = startView?.observability === 'full' ? start : undefined;
  const rows = { trainingRows, answerable, observe, view };
  const teacher = await signalTeacher(rows, named ?? fullStart, false);
  return trainStudent(job, { ...teacher, needsFit: named === undefined }, host);
}

/** Without `from`, the model is a small one from scratch. */
async function trainLanguageModel(
  versions: readonly DatasetVersion[],
  from: LanguageStart | undefined,
  request: TrainingRequest & Hyperparameters,
  host: TrainingHost,
): Promise<FinishedCard> {
  const start = from?.language;
  const tiny = from?.isTiny ? filesInFolder(from.language) : undefined;
  const curriculum = await curriculumFor(versions, start, request);
  const { rows, task, teacher, isTaught, sftSteps, notes } = curriculum;
  const pretrained =
    start === undefined || tiny ? undefined : await openPretrained(start, request, host.watch);
  const kind = pretrained ? 'pretrained' : 'tiny';
  const settings = withDefaults<TrainingRequest & Hyperparameters, ModelDefaults>(
    { ...request, sftSteps },
    {
      ...(isTaught ? defaultsWithTeacher(kind, rows) : DEFAULTS_WITHOUT_TEACHER[kind]),
      // A rationale is the model's own to write, so its replies cannot be listed.
      ...(task.maxTokens !== undefined && { gradient: 'sampled' }),
    },
  );
  if (task.maxTokens !== undefined && settings.gradient === 'exact')
    refuse('A model that reasons can only learn from sampled replies. Leave --gradient out.');
  const named = typeof request.teacher === 'object' ? request.teacher.name : undefined;
  const startsFrom = [start, pretrained?.base.name, named];
  await host.begin(notes);
  return train(
    { ...jobOf(versions, request), task, teacher, pretrained, tiny, settings, startsFrom },
    host,
  );
}

/** Trains a controller on the decisions of some versions. */
export function trainSignalModel(
  versions: readonly DatasetVersion[],
  request: TrainingRequest & Hyperparameters,
  host: TrainingHost,
): Promise<FinishedCard> {
  const { model } = request;
  if (model === 'mlp') return trainMlp(versions, undefined, request, host);
  if (model === 'tiny') return trainLanguageModel(versions, undefined, request, host);
  if ('language' in model) return trainLanguageModel(versions, model, request, host);
  return trainMlp(versions, model, request, host);
}
