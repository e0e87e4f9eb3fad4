import { setImmediate as yieldToEvents } from 'node:timers/promises';
import * as tf from '@tensorflow/tfjs';
import { mapValues } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { type Groups, PromptBatch } from './completions.ts';
import { operations } from './devices/current.ts';
import type { Checkpoint } from './files/checkpoint.ts';
import { scoped } from './gradients.ts';
import type { Llama } from './llama.ts';
import { type Lora, mergeInto } from './lora.ts';
import { likeliest } from './sampling.ts';
import type { ChatTokenizer, Tokens } from './tokenizer.ts';
import type { Weights } from './weights.ts';

export interface LanguageModel extends Llama {
  readonly tokenizer: ChatTokenizer;
}

/** A prompt, and every well-formed answer to it. */
export interface Question {
  readonly prompt: Tokens;
  readonly answers: readonly Tokens[];
}

/** One token more than the longest well-formed answer. What runs past that is cut off. */
export function maxAnswerTokens(answers: Groups): number {
  return Math.max(...answers.flat().map(({ length }) => length)) + 1;
}

/** Puts a model's weights on the current device, with an adapter merged in. */
export async function loadWeights(tensors: Checkpoint['tensors'], lora?: Lora): Promise<Weights> {
  const weights: Record<string, tf.Tensor> = {};
  try {
    for (const [name, tensor] of Object.entries(tensors)) {
      weights[name] = tf.tensor(mergeInto(tensor.read(), name, lora), [...tensor.shape]);
      // A device takes its copy at a tensor's first use, and only then lets go of the host's.
      tf.slice(weights[name], 0, 1).dispose();
      await yieldToEvents();
    }
    return weights;
  } catch (error) {
    tf.dispose(weights);
    throw error;
  }
}

/** As `loadWeights`, for training an adapter on top of them. */
export async function loadFrozenWeights(tensors: Checkpoint['tensors']): Promise<Weights> {
  return mapValues(await loadWeights(tensors), (weight, name) => {
    const frozen = name.endsWith('_proj.weight') ? operations().frozen(weight) : weight;
    if (frozen !== weight) weight.dispose();
    return frozen;
  });
}

/** The model's reply to each question, taking the most likely token at each step. */
export async function reply(
  model: LanguageModel,
  questions: readonly Question[],
  maxTokens?: number,
): Promise<string[]> {
  const { tokenizer } = model;
  const prompts = questions.map((q) => q.prompt);
  const drafts = questions.map((q) => q.answers);
  const groups = await scoped(() =>
    new PromptBatch(model, prompts).generate({
      groupSize: 1,
      stops: tokenizer.stops,
      choose: likeliest,
      drafts,
      maxTokens: maxTokens ?? maxAnswerTokens(drafts),
    }),
  );
  return groups.map((group) => tokenizer.decodeAnswer(at(group, 0)));
}
