import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { mapValues } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { contentId } from '../base/hash.ts';
import { deviation } from '../base/statistics.ts';
import { useBackend } from '../nn/backend.ts';
import { loadModel, MODEL_FILES, type StoredModel, unloadModel } from '../nn/language-model.ts';
import { createTinyModel } from '../nn/tiny-model.ts';
import type { DatasetVersion } from '../store/dataset.ts';
import { sample } from '../store/selection.ts';
import { prepareData, type TrainingData } from './data.ts';
import { type GrpoSettings, grpoStep } from './grpo.ts';
import {
  type FinishedCard,
  MODEL_FORMAT,
  type ModelCard,
  readCard,
  readModel,
  writeCard,
  writeModel,
} from './model-folder.ts';
import { sftStep } from './sft.ts';
import { runStage, type Stage, type StageName, type TrainingObserver } from './stage.ts';
import type { Task } from './task.ts';
import { validate } from './validation.ts';

const VOCABULARY_ROWS = 256;
const SFT_LEARNING_RATE = 1e-2;
const CHECKPOINT_FILE = 'checkpoint.safetensors';

export interface TrainingSettings extends GrpoSettings {
  /** The last stage to run. */
  readonly stage: StageName;
  readonly seed: number;
  readonly batchSize: number;
  readonly sftSteps: number;
  readonly steps: number;
  readonly learningRate: number;
}

export interface TrainingJob {
  readonly version: DatasetVersion;
  readonly task: Task;
  readonly settings: TrainingSettings;
  readonly folder: string;
  /** Replace whatever model the folder holds. */
  readonly overwrite: boolean;
}

function cardFor(
  stage: StageName,
  { version, task, settings }: TrainingJob,
  data: TrainingData,
): ModelCard {
  const { seed, batchSize, sftSteps, steps, learningRate } = settings;
  const { groupSize, clip, klWeight, iterations, scaleRewards } = settings;
  const grpo = { steps, learningRate, groupSize, clip, klWeight, iterations, scaleRewards };
  const identity = {
    ...{
      stage,
      dataset: version.name,
      version: version.version,
      fingerprint: data.fingerprint,
      seed,
    },
    task: { ...task.promptSettings, ...(stage === 'grpo' && task.rewardSettings) },
    configuration: { model: 'tiny', batchSize, sftSteps, ...(stage === 'grpo' && grpo) },
  };
  return { format: MODEL_FORMAT, runId: contentId(identity), ...identity };
}

/** Only this run, or the SFT run that it builds on, may be in the folder already. */
async function checkFolder(folder: string, ownRunIds: readonly string[]): Promise<void> {
  const card = await readCard(folder);
  if (
    card
      ? ownRunIds.includes(card.runId)
      : !MODEL_FILES.some((name) => existsSync(join(folder, name)))
  )
    return;
  const holds = card
    ? `another run (on ${card.dataset}@${card.version}, or with other settings)`
    : 'files that the model would replace';
  throw new GreenforkError(
    'bad-option',
    `${folder} holds ${holds}. Choose another --out, or pass --overwrite.`,
  );
}

/** SFT into `folder/sft`, then GRPO into `folder`. What is finished is kept, and the rest resumes. */
export async function train(job: TrainingJob, observer: TrainingObserver): Promise<FinishedCard> {
  const { task, settings, folder } = job;
  const data = await prepareData(job.version, task);
  const [sftCard, finalCard] = [cardFor('sft', job, data), cardFor(settings.stage, job, data)];
  const sftFolder = join(folder, 'sft');
  // An unfinished start of this very run is resumed even then, so that repeating a command goes on.
  const present = await readCard(folder);
  const reuses = !job.overwrite || (present?.runId === finalCard.runId && !present.results);
  if (!job.overwrite) {
    await checkFolder(folder, [sftCard.runId, finalCard.runId]);
    await checkFolder(sftFolder, [sftCard.runId]);
  }
  await useBackend();

  const finishedIn = async (
    place: string,
    card: ModelCard,
  ): Promise<[StoredModel, FinishedCard] | undefined> => {
    const found = reuses ? await readCard(place) : undefined;
    if (found?.runId !== card.runId || found.results === undefined) return undefined;
    const stored = await readModel(place);
    return [stored.model, stored.card];
  };

  const runInto = async (
    place: string,
    card: ModelCard,
    stage: Pick<Stage, 'initial' | 'settings' | 'takeStep'>,
  ): Promise<[StoredModel, FinishedCard]> => {
    const checkpointPath = join(place, CHECKPOINT_FILE);
    const { runId, stage: name } = card;
    await writeCard(place, card);
    const { arrays, progress } = await runStage(
      { ...stage, name, runId, task, rows: data.training, checkpointPath },
      observer,
    );
    const model = { ...stage.initial, arrays };
    const scores = validate(model, task, data.validation);
    const metrics = {
      eval_accuracy: scores.accuracy,
      eval_regret: scores.regret,
      eval_strict_format_rate: scores.strictFormatRate,
    };
    await observer.record([{ runId, stage: name, step: progress.step, metrics }]);
    const results = {
      validation: {
        ...scores,
        regretUnit: task.regretUnit,
        rows: data.validation.length,
        heldOut: data.heldOut,
      },
      rewardParts: mapValues(progress.rewardParts, (part) => ({
        count: part.count,
        mean: part.mean,
        std: deviation(part),
      })),
    };
    await writeModel(place, model, { ...card, results });
    await rm(checkpointPath, { force: true });
    return [model, { ...card, results }];
  };

  const runSft = async (): Promise<[StoredModel, FinishedCard]> => {
    const examples = await sample(data.training, VOCABULARY_ROWS);
    const chats = examples.flatMap((example) => task.chat(example));
    const answers = examples.flatMap((example) => task.answers(example));
    return runInto(sftFolder, sftCard, {
      initial: createTinyModel(chats, answers, settings.seed),
      settings: { ...settings, steps: settings.sftSteps, learningRate: SFT_LEARNING_RATE },
      takeStep: sftStep,
    });
  };

  const done = await finishedIn(folder, finalCard);
  if (done) return done[1];
  await writeCard(folder, finalCard);
  const [sftModel, sftResult] = (await finishedIn(sftFolder, sftCard)) ?? (await runSft());
  if (settings.stage === 'sft') {
    await writeModel(folder, sftModel, sftResult);
    return sftResult;
  }
  const reference = loadModel(sftModel);
  try {
    const takeStep: Stage['takeStep'] = (step) => grpoStep(step, reference, settings);
    return (await runInto(folder, finalCard, { initial: sftModel, settings, takeStep }))[1];
  } finally {
    unloadModel(reference);
  }
}
