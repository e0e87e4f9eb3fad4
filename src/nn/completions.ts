import * as tf from '@tensorflow/tfjs';
import { at, range } from '../base/collections.ts';
import type { Random } from '../base/random.ts';
import { type Context, type Llama, readCompletions, readPrompts } from './llama.ts';

export type Tokens = readonly number[];

/** By prompt, its completions. Every prompt of a batch has the same number of them. */
export type Groups = readonly (readonly Tokens[])[];

export interface Decoding {
  readonly groupSize: number;
  readonly maxTokens: number;
  readonly endOfText: number;
  /** Samples at temperature 1. Without it, the most likely token is taken. */
  readonly random?: Random;
}

export interface Scores {
  /** [token, vocabulary]: log-probabilities of all that could have stood at each place. */
  readonly all: tf.Tensor;
  /** [token]: the log-probability of what did. Tokens are in the order of `groups.flat(2)`. */
  readonly chosen: tf.Tensor;
}

function chooseToken(probabilities: Float32Array, random: Random | undefined): number {
  let best = 0;
  let left = random?.() ?? Infinity;
  for (let token = 0; token < probabilities.length; token++) {
    const probability = probabilities[token] ?? 0;
    left -= probability;
    if (left < 0) return token;
    if (probability > (probabilities[best] ?? 0)) best = token;
  }
  return best;
}

/**
 * Prompts that a model has read. That one pass serves every completion of a group, both to write it
 * and to score it. It holds tensors, so make it inside `tf.tidy` or a loss.
 */
export class PromptBatch {
  private readonly context: Context;

  constructor(
    private readonly model: Llama,
    private readonly prompts: readonly Tokens[],
  ) {
    // A prompt's last token is held back: it is the input that predicts a completion's first.
    this.context = readPrompts(
      model,
      prompts.map((prompt) => prompt.slice(0, -1)),
    );
  }

  /** Writes completions token by token, with no constraint on what they say. */
  generate({ groupSize, maxTokens, endOfText, random }: Decoding): Groups {
    const vocabulary = this.model.config.vocab_size;
    const groups = this.prompts.map(() => range(groupSize).map((): number[] => []));
    const all = groups.flat();
    const isOpen = (completion: Tokens): boolean => completion.at(-1) !== endOfText;
    tf.tidy(() => {
      let context = this.contextFor(groupSize);
      for (let step = 0; step < maxTokens && all.some(isOpen); step++) {
        const next = readCompletions(this.model, context, this.inputsAt([step], groups));
        const probabilities = tf.softmax(next.logits).dataSync<'float32'>();
        all.forEach((completion, row) => {
          const own = probabilities.subarray(row * vocabulary, (row + 1) * vocabulary);
          if (isOpen(completion)) completion.push(chooseToken(own, random));
        });
        context = next.context;
      }
    });
    return groups;
  }

  /** Scores given completions, differentiably. */
  score(groups: Groups): Scores {
    // A group's completions are mostly alike, and those that are equal share their place.
    const keys = groups.map((group) => [...new Set(group.map(String))]);
    const width = Math.max(...keys.map(({ length }) => length));
    const distinct = groups.map((group, prompt) =>
      range(width).map(
        (place) => group.find((tokens) => String(tokens) === keys[prompt]?.[place]) ?? [],
      ),
    );
    const steps = Math.max(...groups.flat().map(({ length }) => length));
    const inputs = this.inputsAt(range(steps), distinct);
    const { logits } = readCompletions(this.model, this.contextFor(width), inputs);
    const rows = groups.flatMap((group, prompt) =>
      group.flatMap((tokens) => {
        const place = at(keys, prompt).indexOf(String(tokens));
        return tokens.map((_, step) => (prompt * steps + step) * width + place);
      }),
    );
    const all = tf.logSoftmax(tf.gather(logits, tf.tensor1d(rows, 'int32')));
    const places = groups.flat(2).map((token, row) => row * this.model.config.vocab_size + token);
    return { all, chosen: tf.gather(tf.reshape(all, [-1]), tf.tensor1d(places, 'int32')) };
  }

  private contextFor(group: number): Context {
    return { ...this.context, layout: { ...this.context.layout, group } };
  }

  /** The token before each of `steps`. A completion that has ended is padded with token 0. */
  private inputsAt(steps: readonly number[], groups: Groups): number[][] {
    return this.prompts.map((prompt, index) =>
      steps.flatMap((step) =>
        at(groups, index).map((tokens) => (step === 0 ? prompt.at(-1) : tokens[step - 1]) ?? 0),
      ),
    );
  }
}
