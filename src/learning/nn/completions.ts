import * as tf from '@tensorflow/tfjs';
import { range } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { isSmall } from './architecture.ts';
import { operations } from './devices/current.ts';
import { withoutGradient } from './gradients.ts';
import { type Context, type Llama, readCompletions, readPrompts, withPrompts } from './llama.ts';
import { NotFinite } from './files/model-files.ts';
import type { Tokens } from './tokenizer.ts';
import { indicesOf } from './weights.ts';

/** A shorter common start saves less than its own pass costs. */
const LEAST_SHARED_TOKENS = 16;

/** By prompt, its completions. */
export type Groups = readonly (readonly Tokens[])[];

export interface Decoding {
  readonly groupSize: number;
  readonly maxTokens: number;
  readonly stops: readonly number[];
  /** A `Chooser`, which is also told the index of the prompt. */
  readonly choose: (probabilities: Float32Array, prompt: number) => number;
  /** Likely completions. They change no choice, but one pass gives every step that stays on them. */
  readonly drafts?: Groups;
  /** Awaited after each token. Writing ends if it returns false. */
  readonly shouldContinue?: (groups: Groups) => boolean | Promise<boolean>;
}

export interface Scores {
  /** [place, vocabulary]: log-probabilities of all that could have stood at each place. */
  readonly all: tf.Tensor;
  /** [place] → [token]. Equal completions may share their places. */
  readonly byToken: (values: tf.Tensor) => tf.Tensor;
  /** [token]: the log-probability of what did. Tokens are in the order of `groups.flat(2)`. */
  readonly chosen: tf.Tensor;
}

/** The start that some prompts share, if it is worth reading apart. It leaves each at least two tokens. */
export function sharedPrefixOf(prompts: readonly Tokens[]): Tokens {
  const first = at(prompts, 0);
  const isShared = (place: number): boolean =>
    prompts.every((prompt) => place < prompt.length - 2 && prompt[place] === first[place]);
  let length = 0;
  while (isShared(length)) length++;
  return prompts.length > 1 && length >= LEAST_SHARED_TOKENS ? first.slice(0, length) : [];
}

/** For how many steps all completions of each group have the same input: the token before. */
function commonSteps(groups: Groups): number {
  const isShared = (place: number): boolean =>
    groups.every((group) =>
      group.every((tokens) => place + 1 < tokens.length && tokens[place] === at(group, 0)[place]),
    );
  let shared = 0;
  while (isShared(shared)) shared++;
  return shared + 1;
}

async function distributionsOf(logits: tf.Tensor): Promise<Float32Array[]> {
  const rows = at(logits.shape, 0);
  const vocabulary = at(logits.shape, 1);
  const probabilities = tf.softmax(logits);
  const all = await probabilities.data<'float32'>();
  tf.dispose([logits, probabilities]);
  if (range(rows).some((row) => Number.isNaN(all[row * vocabulary])))
    throw new NotFinite('the outputs are not finite');
  return range(rows).map((row) => all.subarray(row * vocabulary, (row + 1) * vocabulary));
}

/**
 * Prompts for a model. They are read in the same pass as their completions, and once for all of a
 * group. It holds tensors, so make it inside `scoped` or a loss.
 */
export class PromptBatch {
  private context: Context;

  /** `start` is what the model has read of every prompt already. */
  constructor(
    private readonly model: Llama,
    private readonly prompts: readonly Tokens[],
    start?: Context,
  ) {
    const shared = start ? [] : sharedPrefixOf(prompts);
    if (shared.length > 0) start = readPrompts(model, withPrompts([shared]));
    // A prompt's last token is held back: it is the input that predicts a completion's first.
    const rests = prompts.map((prompt) => prompt.slice(start?.layout.promptLength, -1));
    this.context = withPrompts(rests, start);
    // A pass over prompts alone skips most of the last layer, which is much of a small model.
    if (isSmall(model.architecture)) this.readAhead();
  }

  /** Reads the prompts now, so that writing completions and scoring them share that pass. */
  readAhead(): this {
    this.context = readPrompts(this.model, this.context);
    return this;
  }

  /** Writes completions token by token, with no constraint on what they say. */
  generate(decoding: Decoding): Promise<Groups> {
    const { groupSize, maxTokens, stops, choose, drafts, shouldContinue } = decoding;
    const groups = this.prompts.map(() => range(groupSize).map((): number[] => []));
    let open = groups.flatMap((group, prompt) =>
      group.map((tokens, index) => ({ prompt, index, tokens })),
    );
    return withoutGradient(async () => {
      const speculated = drafts && (await this.speculate(drafts));
      let context = this.contextFor(groupSize);
      for (let step = 0; step < maxTokens && open.length > 0; step++) {
        let next = open.flatMap(({ prompt, tokens }) => {
          const known = speculated?.get(String([prompt, tokens]));
          return known ? [known] : [];
        });
        if (next.length < open.length) {
          const unread = range(step + 1).slice(context.layout.steps);
          const places = open.map(
            ({ prompt, index }) => ((prompt + 1) * unread.length - 1) * groupSize + index,
          );
          const read = readCompletions(this.model, context, this.inputsAt(unread, groups), places);
          if (context.layout.steps > 0) tf.dispose(context.layers);
          context = read.context;
          next = await distributionsOf(read.logits);
        }
        open.forEach(({ prompt, tokens }, row) => tokens.push(choose(at(next, row), prompt)));
        open = open.filter(({ tokens }) => !stops.includes(at(tokens, step)));
        if ((await shouldContinue?.(groups)) === false) break;
      }
      return groups;
    });
  }

  /** Scores given completions, differentiably. */
  score(groups: Groups): Scores {
    const { logits, rows } = this.logitsFor(groups);
    const spread = (values: tf.Tensor): tf.Tensor => tf.gather(values, indicesOf(rows));
    // A row for each token saves a small model operations, and would cost a large vocabulary seconds.
    const isSpread = isSmall(this.model.architecture);
    const all = operations().logSoftmax(isSpread ? spread(logits) : logits);
    const places = groups
      .flat(2)
      .map((token, index) => (isSpread ? index : at(rows, index)) * at(all.shape, 1) + token);
    const chosen = tf.gather(tf.reshape(all, [-1]), indicesOf(places));
    return { all, chosen, byToken: isSpread ? (values) => values : spread };
  }

  /** The logits before each token of `groups.flat(2)` are `logits[rows[token]]`. No others are made. `states` has the same rows. */
  logitsFor(groups: Groups): { logits: tf.Tensor; states: tf.Tensor; rows: number[] } {
    // A group's completions are mostly alike, and those that are equal share their place.
    const keys = groups.map((group) => [...new Set(group.map(String))]);
    const width = Math.max(...keys.map(({ length }) => length));
    const distinct = groups.map((group, prompt) =>
      range(width).map(
        (place) => group.find((tokens) => String(tokens) === keys[prompt]?.[place]) ?? [],
      ),
    );
    const steps = Math.max(...groups.flat().map(({ length }) => length));
    const common = commonSteps(groups);
    const count = common + (steps - common) * width;
    const places = groups.flatMap((group, prompt) =>
      group.flatMap((tokens) => {
        const place = at(keys, prompt).indexOf(String(tokens));
        return tokens.map(
          (_, step) =>
            prompt * count + (step < common ? step : common + (step - common) * width + place),
        );
      }),
    );
    const wanted = [...new Set(places)].sort((a, b) => a - b);
    const starts = this.inputsAt(
      range(common),
      distinct.map((group) => group.slice(0, 1)),
    );
    const inputs = this.inputsAt(range(common, steps), distinct).map((rest, prompt) => [
      ...at(starts, prompt),
      ...rest,
    ]);
    const { logits, states, context } = readCompletions(
      this.model,
      this.contextFor(width),
      inputs,
      wanted,
      common,
    );
    tf.dispose(context.layers);
    const rowOf = new Map(wanted.map((place, row) => [place, row]));
    return { logits, states, rows: places.map((place) => rowOf.get(place) ?? 0) };
  }

  /** The next token's probabilities, by a prompt's number and each start of its drafts. */
  private async speculate(drafts: Groups): Promise<Map<string, Float32Array>> {
    const { logits, rows } = this.logitsFor(drafts);
    const distributions = await distributionsOf(logits);
    const starts = drafts.flatMap((group, prompt) =>
      group.flatMap((tokens) => tokens.map((_, step) => String([prompt, tokens.slice(0, step)]))),
    );
    return new Map(starts.map((start, token) => [start, at(distributions, at(rows, token))]));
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
