import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { chunk, sum } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { refuse } from '../../base/errors.ts';
import { isSmall } from '../nn/architecture.ts';
import { sharedPrefixOf } from '../nn/completions.ts';
import { chooseDevice, type Requirements, describeDevice } from '../nn/devices/choice.ts';
import { onDevice } from '../nn/devices/current.ts';
import { filesInFolder, type ModelFiles } from '../nn/files/model-files.ts';
import type { Arrays } from '../nn/files/safetensors.ts';
import { maxAnswerTokens, reply } from '../nn/language-model.ts';
import { memoryNeed } from '../nn/memory.ts';
import { createTinyModel, FOR_REASONING } from '../nn/tiny-model.ts';
import { fromArrays } from '../nn/weights.ts';
import { greatest, sample, shuffledBatches } from '../../store/selection.ts';
import { prepareData, type TrainingData } from './data.ts';
import { grpoStep } from './grpo.ts';
import { configurationAfter, type TrainingSettings } from '../settings.ts';
import { languageStep, sftExampleOf } from './language-step.ts';
import {
  type FinishedCard,
  ifFinished,
  type ModelCard,
  readCard,
  SFT_FOLDER,
  TEACHER_FOLDER,
  writeModel,
} from './model-folder.ts';
import { sftStep } from './sft.ts';
import { runStage, type TrainingObserver } from './stage.ts';
import type { Example, Task, Grade } from './task.ts';
import {
  atRandom,
  columnsFor,
  type Demonstrate,
  demonstrating,
  type Reply,
  type Teacher,
} from './teacher.ts';
import { planTeacher } from './teacher-stage.ts';
import {
  type LoadedModel,
  loadModel,
  loraTrainableModel,
  type Pretrained,
  tinyTrainableModel,
  type TrainableModel,
  trainedTinyModel,
} from './trainable-model.ts';
import {
  cardFor,
  checkpointIn,
  claimModelFolder,
  explained,
  saveModel,
  type TrainingJob,
} from './training-run.ts';

const SAMPLE_ROWS = 256;
const LONGEST_ROWS = 32;
const MAX_VALIDATION_BATCH = 64;

/** A large model's step takes seconds, and each is reported. */
const SMALL_STEPS_PER_REPORT = 10;

interface Job extends TrainingJob<Task, TrainingSettings> {
  /** Without it, the model is a small one from scratch. */
  readonly pretrained?: Pretrained | undefined;
  /** A small one to go on from, with all of its weights. */
  readonly tiny?: ModelFiles | undefined;
  /** Without it, SFT teaches random answers. */
  readonly teacher?: Teacher | undefined;
}

interface TrainingContext {
  readonly job: Job;
  readonly data: TrainingData;
  readonly trainable: TrainableModel;
  readonly loaded: LoadedModel;
  readonly observer: TrainingObserver;
  readonly demonstrate: Demonstrate;
}

/** What the longest prompts need. Making them also refuses those past the context, before any training. */
function requirementsOf(
  { task, settings }: Job,
  trainable: TrainableModel,
  examples: readonly Example[],
): Requirements {
  const { architecture, tokenizer } = trainable.checkpoint;
  const sftExamples = examples.map((example) => sftExampleOf(example, task, tokenizer));
  const prompts = sftExamples.map((e) => e.prompt);
  const answers = sftExamples.map((e) => e.answers);
  const rows = Math.min(settings.batchSize, settings.microBatchSize);
  const groupSize =
    settings.gradient === 'exact'
      ? Math.max(...answers.map(({ length }) => length))
      : settings.groupSize;
  const need = memoryNeed(architecture, {
    rows,
    promptTokens: Math.max(...prompts.map(({ length }) => length)),
    sharedTokens: sharedPrefixOf(prompts).length,
    answerTokens:
      (task.maxTokens ?? maxAnswerTokens(answers)) * (settings.stage === 'sft' ? 1 : groupSize),
    trained: sum(Object.values(trainable.initial).map(({ values }) => values.length)),
  });
  const hint = `That is for ${rows} rows at once. Lower --micro-batch-size, choose another --device or a smaller model, or use examples/trl.`;
  return { label: trainable.label, isSmall: isSmall(architecture), need, hint };
}

/** Its vocabulary comes from some examples. A teacher has the same words before its fit as after. */
function tinyModelFor(
  { task, teacher, settings, tiny }: Job,
  examples: readonly Example[],
): TrainableModel {
  if (tiny) return trainedTinyModel(tiny);
  const chats = examples.flatMap((example) => task.chat(example));
  const answers = examples.flatMap((example) => task.answers(example));
  if (task.maxTokens === undefined || !teacher)
    return tinyTrainableModel(createTinyModel(chats, answers, settings.seed));
  const replies = examples.flatMap(demonstrating(teacher)).map(({ text }) => text);
  return tinyTrainableModel(
    createTinyModel(chats, [...answers, ...replies], settings.seed, FOR_REASONING),
  );
}

/** A `tiny` knows only the words that it was first trained on. */
function checkVocabulary(trainable: TrainableModel, replies: readonly Reply[]): void {
  const { tokenizer } = trainable.checkpoint;
  const unspaced = (text: string): string => text.replace(/\s/g, '');
  for (const { text } of replies)
    if (unspaced(tokenizer.decodeVerbatim(tokenizer.encode(text))) !== unspaced(text))
      refuse(
        `${trainable.label} has no tokens for the reply ${JSON.stringify(text)}. Train a new model with --model tiny.`,
      );
}

/** Grades the model's most likely answers. */
async function validate(
  { job, data, loaded, observer }: TrainingContext,
  arrays: Arrays,
): Promise<Grade[]> {
  const { task, settings } = job;
  const { device, tokenizer, modelWith } = loaded;
  // Answering keeps no activations, so it has room for more rows than training has.
  const batchSize = Math.min(MAX_VALIDATION_BATCH, 2 * settings.microBatchSize);
  const learned = await onDevice(device, () => fromArrays(arrays));
  const grades: Grade[] = [];
  try {
    for (const batch of chunk(data.validation, batchSize)) {
      const sftExamples = batch.map((example) => sftExampleOf(example, task, tokenizer));
      const texts = await onDevice(device, () =>
        reply(modelWith(learned), sftExamples, task.maxTokens),
      );
      grades.push(...batch.map((example, index) => task.grade(example, at(texts, index))));
      if (job.pretrained) observer.validating?.(grades.length / data.validation.length);
    }
    return grades;
  } finally {
    await onDevice(device, () => tf.dispose(learned));
  }
}

/** Runs the stage that a card names, from its checkpoint if it has one, and saves the model. */
async function trainStage(
  context: TrainingContext,
  folder: string,
  card: ModelCard,
  initial: Arrays,
): Promise<FinishedCard> {
  const { job, data, trainable, loaded, observer } = context;
  const { device } = loaded;
  const isSft = card.stage === 'sft';
  const settings = isSft
    ? { ...job.settings, steps: job.settings.sftSteps, learningRate: job.settings.sftLearningRate }
    : job.settings;
  const order = { seed: `${card.stage}:${settings.seed}`, size: settings.batchSize };
  const taught = isSft ? data.demonstrated : data.training;
  // GRPO keeps the policy near the weights that it starts from.
  const reference = isSft ? {} : await onDevice(device, () => fromArrays(initial));
  try {
    const { arrays, progress } = await runStage<Example[]>(
      {
        name: card.stage,
        runId: card.runId,
        rows: taught.rows,
        device,
        initial,
        settings,
        stepsPerReport: isSmall(trainable.checkpoint.architecture) ? SMALL_STEPS_PER_REPORT : 1,
        checkpointPath: checkpointIn(folder),
        batches: (skip) => shuffledBatches(taught, { ...order, skip }),
        takeStep(rows) {
          const step = languageStep(rows, job.task, loaded, settings);
          return isSft
            ? sftStep(step, context.demonstrate)
            : grpoStep(step, loaded.modelWith(reference), settings);
        },
        validate: job.pretrained ? undefined : (arrays) => validate(context, arrays),
      },
      observer,
    );
    const grades = await validate(context, arrays);
    const isCompared = job.isCandidate && card.stage === job.settings.stage;
    const startGrades = isCompared ? await validate(context, trainable.initial) : undefined;
    const files = trainable.encode(arrays);
    return await saveModel(
      folder,
      { card, data, device: device.name, progress, grades, startGrades, files },
      observer,
    );
  } catch (error) {
    throw explained(error, card.stage);
  } finally {
    await onDevice(device, () => tf.dispose(reference));
  }
}

/**
 * A teacher into `folder/teacher`, SFT into `folder/sft`, then GRPO into `folder`. What is finished is
 * kept, and the rest resumes.
 */
export async function train(job: Job, observer: TrainingObserver): Promise<FinishedCard> {
  const { task, settings, folder, pretrained, teacher } = job;
  const columns = columnsFor(task, teacher);
  const data = await prepareData(
    job,
    { ...task, columns },
    settings.validationRows,
    teacher?.answerable,
  );
  const examples = await sample(data.training, SAMPLE_ROWS);
  const trainable = pretrained
    ? loraTrainableModel(pretrained, settings.seed)
    : tinyModelFor(job, examples);
  if (teacher) checkVocabulary(trainable, examples.flatMap(demonstrating(teacher)));
  const teaching =
    teacher && (await planTeacher({ ...job, folder: join(folder, TEACHER_FOLDER) }, teacher));
  const cardAfter = (stage: 'sft' | 'grpo'): ModelCard =>
    cardFor(job, data, {
      stage,
      task: { ...task.promptSettings, ...(stage === 'grpo' && task.rewardSettings) },
      configuration: {
        ...trainable.configuration,
        ...(teaching && { teacher: teaching.id }),
        ...configurationAfter(stage, settings),
      },
    });
  const sftCard = cardAfter('sft');
  const card = cardAfter(settings.stage);
  const sftFolder = join(folder, SFT_FOLDER);
  const claim = await claimModelFolder(job, card, sftCard);
  const sftClaim = await claimModelFolder({ ...job, folder: sftFolder }, sftCard);
  const done = ifFinished(claim.resumed);
  if (done?.runId === card.runId) {
    trainable.decode(filesInFolder(folder));
    return done;
  }

  const longest = await greatest(data.training, task.length, LONGEST_ROWS);
  const device = await chooseDevice(
    job.device,
    requirementsOf(job, trainable, [...examples, ...longest, ...data.validation]),
  );
  observer.runsOn?.(describeDevice(device));
  const loaded = await loadModel(trainable, device);
  try {
    observer.starting?.();
    await claim.start(card);
    const demonstrate = teaching ? demonstrating(await teaching.prepare(observer)) : atRandom(task);
    const context = { job, data, trainable, loaded, observer, demonstrate };
    // A run that goes on keeps its SFT stage, even with `overwrite`.
    let sft = ifFinished(await readCard(sftFolder));
    if (sft?.runId !== sftCard.runId || (job.overwrite && !claim.resumed)) {
      await sftClaim.start(sftCard);
      sft = await trainStage(context, sftFolder, sftCard, trainable.initial);
    }
    const tuned = trainable.decode(filesInFolder(sftFolder));
    if (settings.stage === 'grpo') return await trainStage(context, folder, card, tuned);
    await writeModel(folder, trainable.encode(tuned), sft);
    return sft;
  } finally {
    await loaded.close();
  }
}
