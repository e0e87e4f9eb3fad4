import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { at, withDefaults } from '../../base/collections.ts';
import { refuse } from '../../base/errors.ts';
import type { Fetching } from '../../learning/nn/files/stored-model.ts';
import { viewFor } from '../control/prompt.ts';
import type { Prompting } from '../control/view.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { unionOf } from '../../store/union.ts';
import {
  DEFAULTS_BY_MODEL,
  type ModelDefaults,
  SCORER_DEFAULTS,
  type TrainingSettings,
} from '../../learning/settings.ts';
import { CARD_FILE, type FinishedCard, type ModelCard } from '../../learning/train/model-folder.ts';
import { type LoraRequest, openPretrained } from '../../learning/train/pretrained.ts';
import { trainScorer } from '../../learning/train/scorer-trainer.ts';
import type { TrainingObserver } from '../../learning/train/stage.ts';
import type { Objective } from '../../learning/train/task.ts';
import { train } from '../../learning/train/trainer.ts';
import type { TrainingJob } from '../../learning/train/training-run.ts';
import { surveyRows } from './row-survey.ts';
import { scorerOf } from './scorer-policy.ts';
import { scoringTask } from './scoring-task.ts';
import { type SignalModel, taskOfCard, viewToDrive } from './signal-model.ts';
import { observationReader } from './stored-observation.ts';
import { refuseTimedView, requestedTask, type TaskRequest } from './task-request.ts';

export interface TrainingRequest
  extends TaskRequest, Omit<TrainingSettings, keyof ModelDefaults>, LoraRequest {
  /** A kind of model, a trained `mlp` to go on from, or a language model in a folder or on the Hub. */
  readonly model: 'tiny' | 'mlp' | SignalModel | { readonly language: string };
  readonly template?: string | undefined;
  readonly out: string;
  readonly overwrite: boolean;
  readonly lineage?: ModelCard['lineage'];
}

/** What is not given here suits the kind of model. */
export type Hyperparameters = {
  readonly [Name in keyof ModelDefaults]?: ModelDefaults[Name] | undefined;
};

export interface TrainingHost extends TrainingObserver, Pick<Fetching, 'watch'> {
  /** Awaited once the request has been found sound, with what the user should know. */
  begin(notes: readonly string[]): Promise<void>;
}

/** SFT's random answers would undo what a model has learned, so one that knows the prompt skips it. */
async function continuedSettings(
  start: string,
  view: Prompting,
  { template, sftSteps }: TrainingRequest & Hyperparameters,
): Promise<Pick<TrainingRequest & Hyperparameters, 'template' | 'sftSteps'>> {
  const own = existsSync(join(start, CARD_FILE)) ? await taskOfCard(start) : undefined;
  if (own?.rules !== view.rules) return { template, sftSteps };
  if (own.view === view.name && (template ?? own.template) === own.template)
    return { template: own.template, sftSteps: sftSteps ?? 0 };
  return sftSteps === undefined
    ? refuse(
        `${start} was trained on another prompt, of the view ${own.view}. To go on from it, pass its --view and no --template; to teach it this one, pass --sft-steps.`,
      )
    : { template, sftSteps };
}

function jobOf(
  versions: readonly DatasetVersion[],
  { out, overwrite, lineage, device }: TrainingRequest,
): Omit<TrainingJob<Objective, { seed: number }>, 'task' | 'settings'> {
  return {
    version: at(versions, 0),
    others: versions.slice(1),
    folder: out,
    overwrite,
    lineage,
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
  const { trainingRows, notes } = await surveyRows(versions, {
    ...request,
    needsObservations: true,
  });
  if (request.view === 'timed') refuseTimedView();
  const view = viewFor(trainingRows.rules, request.view);
  const observe = await observationReader(unionOf(versions), trainingRows.rules);
  const own = start && viewToDrive(start, view.rules);
  if (own && own.name !== view.name)
    refuse(`${start.name} reads the view ${own.name}. Pass --view ${own.observability}.`);
  const task = scoringTask(trainingRows, view, observe);
  const settings = { ...withDefaults(request, SCORER_DEFAULTS), start: start && scorerOf(start) };
  await host.begin(notes);
  return trainScorer(
    { ...jobOf(versions, request), task, settings, startsFrom: [start?.name] },
    host,
  );
}

/** Without `start`, the model is a small one from scratch. */
async function trainLanguageModel(
  versions: readonly DatasetVersion[],
  start: string | undefined,
  request: TrainingRequest & Hyperparameters,
  host: TrainingHost,
): Promise<FinishedCard> {
  const { prompting, notes, taskWith } = await requestedTask(versions, request);
  const { template, sftSteps } =
    start === undefined ? request : await continuedSettings(start, prompting, request);
  const task = taskWith(template);
  const pretrained =
    start === undefined ? undefined : await openPretrained(start, request, host.watch);
  const settings = withDefaults<TrainingRequest & Hyperparameters, ModelDefaults>(
    { ...request, sftSteps },
    pretrained ? DEFAULTS_BY_MODEL.pretrained : DEFAULTS_BY_MODEL.tiny,
  );
  const startsFrom = [start, pretrained?.base.name];
  await host.begin(notes);
  return train({ ...jobOf(versions, request), task, pretrained, settings, startsFrom }, host);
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
  if ('language' in model) return trainLanguageModel(versions, model.language, request, host);
  return trainMlp(versions, model, request, host);
}
