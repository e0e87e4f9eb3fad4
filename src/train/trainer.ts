import { join } from 'node:path';
import { useBackend } from '../nn/backend.ts';
import { MODEL_FILES } from '../nn/file-names.ts';
import {
  decodeModel,
  encodeModel,
  loadModel,
  reply,
  type StoredModel,
  unloadModel,
} from '../nn/language-model.ts';
import { createTinyModel } from '../nn/tiny-model.ts';
import { sample, shuffledBatches } from '../store/selection.ts';
import { prepareData, type TrainingData } from './data.ts';
import { type GrpoSettings, grpoStep } from './grpo.ts';
import { type LanguageResult, type LanguageStep, withPrompts } from './language-step.ts';
import {
  type FinishedCard,
  type ModelCard,
  readCard,
  readFiles,
  writeCard,
  writeModel,
} from './model-folder.ts';
import { sftStep } from './sft.ts';
import type { StageSettings, TrainingObserver } from './stage.ts';
import type { Example, Task, Verdict } from './task.ts';
import { cardFor, checkFolder, finishedIn, runInto, type TrainingJob } from './training-run.ts';

const VOCABULARY_ROWS = 256;
const SFT_LEARNING_RATE = 1e-2;
const STEPS_PER_REPORT = 10;
const VALIDATION_BATCH = 64;

export interface TrainingSettings extends GrpoSettings, StageSettings {
  /** The last stage to run. */
  readonly stage: 'sft' | 'grpo';
  readonly sftSteps: number;
}

type Job = TrainingJob<Task, TrainingSettings>;

function cardAfter(stage: 'sft' | 'grpo', job: Job, data: TrainingData): ModelCard {
  const { task, settings } = job;
  const { batchSize, sftSteps, steps, learningRate, gradient } = settings;
  const { groupSize, clip, klWeight, iterations, scaleRewards } = settings;
  const grpo = {
    steps,
    learningRate,
    gradient,
    groupSize,
    clip,
    klWeight,
    iterations,
    scaleRewards,
  };
  return cardFor(job, data, {
    stage,
    task: { ...task.promptSettings, ...(stage === 'grpo' && task.rewardSettings) },
    configuration: { model: 'tiny', batchSize, sftSteps, ...(stage === 'grpo' && grpo) },
  });
}

/** Judges the model's most likely answers. */
function judge(stored: StoredModel, task: Task, examples: readonly Example[]): Verdict[] {
  const model = loadModel(stored);
  const verdicts: Verdict[] = [];
  for (let start = 0; start < examples.length; start += VALIDATION_BATCH) {
    const batch = examples.slice(start, start + VALIDATION_BATCH);
    const texts = reply(
      model,
      batch.map((example) => task.chat(example)),
    );
    verdicts.push(...batch.map((example, index) => task.judge(example, texts[index] ?? '')));
  }
  unloadModel(model);
  return verdicts;
}

/** SFT into `folder/sft`, then GRPO into `folder`. What is finished is kept, and the rest resumes. */
export async function train(job: Job, observer: TrainingObserver): Promise<FinishedCard> {
  const { task, settings, folder } = job;
  const data = await prepareData(job, task);
  const [sftCard, finalCard] = [cardAfter('sft', job, data), cardAfter(settings.stage, job, data)];
  const sftFolder = join(folder, 'sft');
  // An unfinished start of this very run is resumed even then, so that repeating a command goes on.
  const present = await readCard(folder);
  const reuses = !job.overwrite || (present?.runId === finalCard.runId && !present.results);
  if (!job.overwrite) {
    await checkFolder(folder, [sftCard.runId, finalCard.runId]);
    await checkFolder(sftFolder, [sftCard.runId]);
  }
  await useBackend();

  const teach = (
    place: string,
    card: ModelCard,
    model: StoredModel,
    own: StageSettings,
    takeStep: (step: LanguageStep) => LanguageResult,
  ): Promise<FinishedCard> => {
    const order = { seed: `${card.stage}:${own.seed}`, size: own.batchSize };
    const stage = {
      ...{ initial: model.arrays, settings: own, stepsPerReport: STEPS_PER_REPORT },
      batches: (skip: number) => shuffledBatches(data.training, { ...order, skip }),
      takeStep: withPrompts(task, model, takeStep),
    };
    const finish = (
      arrays: StoredModel['arrays'],
    ): { files: Record<string, Buffer>; verdicts: Verdict[] } => ({
      files: encodeModel({ ...model, arrays }),
      verdicts: judge({ ...model, arrays }, task, data.validation),
    });
    return runInto(place, card, { stage, data, finish }, observer);
  };

  const runSft = async (): Promise<FinishedCard> => {
    const examples = await sample(data.training, VOCABULARY_ROWS);
    const chats = examples.flatMap((example) => task.chat(example));
    const answers = examples.flatMap((example) => task.answers(example));
    const own = { ...settings, steps: settings.sftSteps, learningRate: SFT_LEARNING_RATE };
    return teach(sftFolder, sftCard, createTinyModel(chats, answers, settings.seed), own, sftStep);
  };

  const done = reuses && (await finishedIn(folder, finalCard));
  if (done) {
    decodeModel(await readFiles(folder, MODEL_FILES), folder);
    return done;
  }
  await writeCard(folder, finalCard);
  const sftResult = (reuses && (await finishedIn(sftFolder, sftCard))) || (await runSft());
  const sftFiles = await readFiles(sftFolder, MODEL_FILES);
  const sftModel = decodeModel(sftFiles, sftFolder);
  if (settings.stage === 'sft') {
    await writeModel(folder, sftFiles, sftResult);
    return sftResult;
  }
  const reference = loadModel(sftModel);
  try {
    return await teach(folder, finalCard, sftModel, settings, (step) =>
      grpoStep(step, reference, settings),
    );
  } finally {
    unloadModel(reference);
  }
}
