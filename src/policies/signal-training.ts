import { realpath } from 'node:fs/promises';
import { at } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { unlessMissing } from '../base/files.ts';
import { IMPORTED } from '../signals/imported-prompt.ts';
import { viewFor } from '../signals/prompt.ts';
import type { Sight } from '../signals/sight.ts';
import { timedView } from '../signals/timed-view.ts';
import type { DatasetVersion } from '../store/dataset.ts';
import { unionOf } from '../store/union.ts';
import type { FinishedCard, ModelCard } from '../train/model-folder.ts';
import { trainScorer } from '../train/scorer-trainer.ts';
import type { TrainingObserver } from '../train/stage.ts';
import { train, type TrainingSettings } from '../train/trainer.ts';
import { viewToDrive } from './model-policy.ts';
import { type LessonRequest, surveyRows } from './row-survey.ts';
import { scorerOf } from './scorer-policy.ts';
import { scoringTask } from './scoring-task.ts';
import type { SignalModel } from './signal-model.ts';
import { signalTask } from './signal-task.ts';
import { observationReader } from './stored-observation.ts';

type Tunable = 'steps' | 'batchSize' | 'learningRate';

const GRPO_STEPS = 1200;
const DEFAULTS = {
  tiny: { batchSize: 32, learningRate: 0.003 },
  mlp: { batchSize: 128, learningRate: 0.005 },
};

export interface TrainingRequest
  extends
    Omit<LessonRequest, 'needsObservations'>,
    Omit<TrainingSettings, Tunable>,
    Partial<Record<Tunable, number | undefined>> {
  /** A kind of model, or a trained `mlp` to go on from. */
  readonly model: keyof typeof DEFAULTS | SignalModel;
  readonly view: Sight | 'timed';
  readonly template?: string | undefined;
  readonly out: string;
  readonly overwrite: boolean;
  readonly lineage?: ModelCard['lineage'];
}

export interface TrainingHost extends TrainingObserver {
  /** Awaited once the request has been found sound, with what the user should know. */
  begin(notes: readonly string[]): Promise<void>;
}

async function isSameFolder(one: string, other: string): Promise<boolean> {
  return (await realpath(one)) === (await unlessMissing(realpath(other)));
}

function refuse(message: string): never {
  throw new GreenforkError('bad-option', message);
}

/** Trains a controller on the decisions of some versions. */
export async function trainSignalModel(
  versions: readonly DatasetVersion[],
  request: TrainingRequest,
  host: TrainingHost,
): Promise<FinishedCard> {
  const { model, template, out: folder, overwrite, lineage } = request;
  const kind = typeof model === 'string' ? model : 'mlp';
  const needsObservations = kind === 'mlp' || request.view !== 'full';
  const survey = await surveyRows(versions, { ...request, needsObservations });
  const { lesson } = survey;
  if (request.view === 'timed' && (kind === 'mlp' || lesson.rules !== timedView.rules))
    refuse('--view timed is a prompt for a language model under cycle rules. Pass --view full.');
  const view = request.view === 'timed' ? timedView : viewFor(lesson.rules, request.view);
  const settings = {
    ...request,
    batchSize: request.batchSize ?? DEFAULTS[kind].batchSize,
    learningRate: request.learningRate ?? DEFAULTS[kind].learningRate,
  };
  const job = { version: at(versions, 0), others: versions.slice(1), folder, overwrite, lineage };
  const observe = needsObservations && (await observationReader(unionOf(versions), lesson.rules));
  if (kind === 'mlp' && observe) {
    if (typeof model !== 'string') {
      if (model.task.features === undefined)
        refuse(
          `${model.name} is a language model, and only an mlp can be trained on. Give --model tiny or mlp.`,
        );
      if (await isSameFolder(model.name, folder))
        refuse(
          `--out is the model that training starts from, which a stopped run would spoil. Choose another --out.`,
        );
      const own = viewToDrive(model, lesson.rules);
      if (own.name !== view.name)
        refuse(`${model.name} reads the view ${own.name}. Pass --view ${own.sight}.`);
    }
    const start = typeof model === 'string' ? undefined : scorerOf(model);
    const task = scoringTask(lesson, view, observe);
    await host.begin(survey.notes);
    return trainScorer({ ...job, task, settings: { ...settings, start } }, host);
  }
  if (survey.hasForeignPrompts && template !== undefined)
    refuse(
      `A template needs ${view.name} states, and some imported prompts are not. Leave those out with --where "view <> '${IMPORTED.name}'".`,
    );
  const task = signalTask(
    lesson,
    observe
      ? { view, observe, template }
      : { view: survey.hasForeignPrompts ? IMPORTED : view, template },
  );
  await host.begin(survey.notes);
  return train(
    { ...job, task, settings: { ...settings, steps: request.steps ?? GRPO_STEPS } },
    host,
  );
}
