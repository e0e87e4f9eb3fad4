import { sum } from 'es-toolkit';
import { GreenforkError, refuse } from '../../base/errors.ts';
import { contentId } from '../../base/hash.ts';
import { seededRandom } from '../../base/random.ts';
import { isSmall } from '../../learning/nn/architecture.ts';
import {
  chooseDevice,
  type Requirements,
  describeDevice,
} from '../../learning/nn/devices/choice.ts';
import { onDevice } from '../../learning/nn/devices/current.ts';
import type { DeviceChoice } from '../../learning/settings.ts';
import type { Arrays } from '../../learning/nn/files/safetensors.ts';
import { memoryNeed } from '../../learning/nn/memory.ts';
import { Adam } from '../../learning/nn/optimizer.ts';
import { loadModel, type TrainableModel } from '../../learning/train/trainable-model.ts';
import { createValueHead } from '../../learning/train/value-head.ts';
import { readWorkflow } from '../language/checker.ts';
import type { TaskDescription } from '../task.ts';
import { type Form, fullForm, TERSE } from './forms.ts';
import { Generator, type GeneratorSettings } from './generator.ts';
import { randomWorkflow } from './random-writer.ts';
import { warmUp, type WarmUpSettings } from './warm-up.ts';

export interface GeneratorTraining extends GeneratorSettings, WarmUpSettings {
  /** Of the value head's hidden layer. */
  readonly valueUnits: number;
}

export interface GeneratorHost {
  readonly device: DeviceChoice;
  readonly warmUpPath: string;
  /** The checkpoint of a search that is resumed. */
  readonly saved: { readonly arrays: Arrays; readonly updates: number } | undefined;
  runsOn(device: string): void;
  warming<T>(work: (onProgress: (share: number, loss: number) => void) => Promise<T>): Promise<T>;
}

/** What the search history adds to the shortest prompt, at a guess. */
const HISTORY_TOKENS = 300;

function requirementsOf(
  { checkpoint, label, initial }: TrainableModel,
  form: Form,
  settings: GeneratorTraining,
): Requirements {
  const { architecture, tokenizer } = checkpoint;
  const least = tokenizer.encodePrompt(
    form.chat({ mode: 'flat', history: [{ code: '', score: 0 }] }),
  ).length;
  if (least + settings.maxTokens > architecture.context) {
    const message = `${label} reads up to ${architecture.context} tokens. The shortest prompt has ${least}, and a reply may have ${settings.maxTokens}. Lower --writer-tokens, or choose another --model.`;
    throw new GreenforkError('bad-option', message);
  }
  const need = memoryNeed(architecture, {
    rows: settings.microBatchSize,
    promptTokens: least + HISTORY_TOKENS,
    sharedTokens: 0,
    answerTokens: settings.maxTokens,
    trained: sum(Object.values(initial).map(({ values }) => values.length)),
  });
  return {
    label,
    isSmall: isSmall(architecture),
    need,
    hint: 'Lower --writer-tokens, or choose another --device or a smaller model.',
  };
}

/** A small model's vocabulary was made for one task, and it could never learn another's words. */
function checkVocabulary({ checkpoint, label }: TrainableModel, subject: TaskDescription): void {
  const { tokenizer } = checkpoint;
  const parent = readWorkflow(subject.root, subject.vocabulary);
  const context = { mode: 'tree', parent, score: 0, tried: [], misses: [] } as const;
  const { reply } = randomWorkflow(subject, context, seededRandom('example'));
  const written = tokenizer.decodeAnswer(tokenizer.encodeAnswer(reply));
  if (written.replace(/\s/g, '') !== reply.replace(/\s/g, ''))
    refuse(`${label} lacks the words that these workflows are written in. Give --model tiny.`);
}

/** The generator as its checkpoint has it, or else after its warm-up. */
export async function openGenerator(
  trainable: TrainableModel,
  subject: TaskDescription,
  settings: GeneratorTraining,
  host: GeneratorHost,
): Promise<Generator> {
  const { architecture } = trainable.checkpoint;
  const { sftSteps, sftLearningRate, batchSize, seed, valueUnits } = settings;
  const form = isSmall(architecture) ? TERSE : fullForm(subject);
  if (form === TERSE) checkVocabulary(trainable, subject);
  const device = await chooseDevice(host.device, requirementsOf(trainable, form, settings));
  host.runsOn(describeDevice(device));
  const loaded = await loadModel(trainable, device);
  try {
    const start = async (): Promise<Arrays> => {
      const words = [...subject.vocabulary.operators.keys()];
      const id = contentId([
        trainable.configuration,
        subject.name,
        words,
        sftSteps,
        sftLearningRate,
        batchSize,
        seed,
      ]);
      const job = {
        subject,
        form,
        loaded,
        initial: trainable.initial,
        id,
        path: host.warmUpPath,
      };
      const warmed =
        sftSteps > 0
          ? await host.warming((onProgress) => warmUp(job, settings, onProgress))
          : trainable.initial;
      return { ...warmed, ...createValueHead(architecture.width, valueUnits, seed) };
    };
    const arrays = host.saved?.arrays ?? (await start());
    const optimizer = await onDevice(device, () => new Adam(arrays, host.saved?.updates));
    return new Generator({ trainable, form, loaded, optimizer }, settings);
  } catch (error) {
    await loaded.close();
    throw error;
  }
}
