/** SFT on random workflows. It is given no way to score one, and the scores in its prompts are noise. */
import { chunk, range, sum } from 'es-toolkit';
import { type Random, seededRandom } from '../../base/random.ts';
import { DEFAULT_SCHEDULE } from '../../learning/nn/schedule.ts';
import type { Arrays } from '../../learning/nn/files/safetensors.ts';
import { createTinyModel } from '../../learning/nn/tiny-model.ts';
import type { ChatMessage } from '../../learning/nn/tokenizer.ts';
import {
  type LoadedModel,
  type TrainableModel,
  tinyTrainableModel,
} from '../../learning/train/trainable-model.ts';
import { sftLoss } from '../../learning/train/sft.ts';
import { runStage } from '../../learning/train/stage.ts';
import { readWorkflow } from '../language/checker.ts';
import { print } from '../language/printer.ts';
import type { Workflow } from '../language/syntax.ts';
import type { SearchContext } from '../search/writer.ts';
import type { TaskDescription } from '../task.ts';
import { type Form, summaryOfChange, TERSE, TERSE_DESIGN } from './forms.ts';
import { randomWorkflow } from './random-writer.ts';

/** Enough to meet every word of a task. */
const VOCABULARY_EXAMPLES = 1000;

interface Example {
  readonly chat: readonly ChatMessage[];
  readonly reply: string;
}

function randomContext(subject: TaskDescription, random: Random): SearchContext {
  const any = (): Workflow =>
    randomWorkflow(subject, { mode: 'flat', history: [] }, random).workflow;
  const some = range(Math.floor(4 * random() ** 2));
  const error = random() < 0.2 ? 'That change has been tried on this workflow.' : undefined;
  if (random() < 0.15)
    return {
      mode: 'flat',
      error,
      history: [0, ...some].map(() => ({ code: print(any()), score: random() })),
    };
  const parent = random() < 0.1 ? readWorkflow(subject.root, subject.vocabulary) : any();
  const context: SearchContext = {
    mode: 'tree',
    error,
    parent,
    score: random(),
    tried: [],
    misses: [],
  };
  const change = (): string =>
    summaryOfChange(parent, randomWorkflow(subject, context, random).workflow);
  return { ...context, tried: some.map(() => ({ change: change(), score: random() })) };
}

function examplesOf(
  subject: TaskDescription,
  form: Form,
  count: number,
  random: Random,
): Example[] {
  return range(count).map(() => {
    const context = randomContext(subject, random);
    return {
      chat: form.chat(context),
      reply: form.reply(context, randomWorkflow(subject, context, random)),
    };
  });
}

/** The small model, untrained, with the words of a task. */
export function tinyGeneratorFor(subject: TaskDescription, seed: number): TrainableModel {
  const examples = examplesOf(subject, TERSE, VOCABULARY_EXAMPLES, seededRandom('vocabulary'));
  const chats = examples.flatMap(({ chat }) => chat);
  const replies = examples.map(({ reply }) => reply);
  return tinyTrainableModel(createTinyModel(chats, replies, seed, TERSE_DESIGN));
}

export interface WarmUp {
  readonly subject: TaskDescription;
  readonly form: Form;
  readonly loaded: LoadedModel;
  readonly initial: Arrays;
  /** A checkpoint there with this id is resumed, or if it is complete, taken as the result. */
  readonly id: string;
  readonly path: string;
}

export interface WarmUpSettings {
  readonly sftSteps: number;
  readonly sftLearningRate: number;
  readonly batchSize: number;
  readonly microBatchSize: number;
  readonly seed: number;
}

export async function warmUp(
  { subject, form, loaded, initial, id, path }: WarmUp,
  { sftSteps: steps, sftLearningRate, batchSize, microBatchSize, seed }: WarmUpSettings,
  onProgress: (share: number, loss: number) => void,
): Promise<Arrays> {
  const { device, tokenizer, modelWith } = loaded;
  const warmupSteps = Math.min(DEFAULT_SCHEDULE.warmupSteps, Math.ceil(steps / 5));
  const { arrays } = await runStage<Example[]>(
    {
      name: 'sft',
      runId: id,
      rows: steps * batchSize,
      device,
      initial,
      checkpointPath: path,
      settings: {
        ...DEFAULT_SCHEDULE,
        warmupSteps,
        learningRate: sftLearningRate,
        steps,
        batchSize,
        seed,
      },
      stepsPerReport: Math.ceil(steps / 100),
      *batches(skip) {
        for (let step = skip; step < steps; step++)
          yield examplesOf(subject, form, batchSize, seededRandom('warm-up', seed, step));
      },
      async takeStep({ batch, optimizer, learningRate }) {
        const texts = batch.map(({ chat, reply }) => {
          const answer = tokenizer.encodeAnswer(reply);
          return { prompt: tokenizer.encodePrompt(chat, answer.length), answer };
        });
        const { loss } = await optimizer.update(
          chunk(texts, microBatchSize).map(
            (piece) => (learned) =>
              sftLoss(
                modelWith(learned),
                piece.map(({ prompt }) => prompt),
                piece.map(({ answer }) => [answer]),
              ),
          ),
          learningRate,
        );
        return {
          metrics: { loss },
          tokens: sum(texts.map(({ answer }) => answer.length)),
          rewardParts: {},
        };
      },
    },
    {
      progress: (_, step, all, { loss = NaN }) => onProgress(step / all, loss),
      record: () => Promise.resolve(),
    },
  );
  return arrays;
}
