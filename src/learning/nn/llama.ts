import * as tf from '@tensorflow/tfjs';
import { range } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { type Architecture, EMBEDDING, moduleName, OUTPUT } from './architecture.ts';
import { operations } from './devices/current.ts';
import type { Layout } from './layout.ts';
import { loraNames } from './lora.ts';
import type { Attention } from './operations.ts';
import type { Projection } from '../settings.ts';
import type { Tokens } from './tokenizer.ts';
import { indicesOf, weightOf, type Weights } from './weights.ts';

export interface Llama {
  readonly architecture: Architecture;
  /** With those of a LoRA adapter, if it has one. */
  readonly weights: Weights;
  readonly loraScale?: number | undefined;
}

/** Keys and values of one layer, each [batch, head, token, headSize]. */
type LayerCache = [keys: tf.Tensor, values: tf.Tensor];

/** The KV cache: all that later tokens need of the earlier ones. */
export interface Context {
  readonly layout: Layout;
  readonly layers: LayerCache[];
  /** By row, the tokens at the end of the layout that the layers have yet to see. */
  readonly unread?: readonly Tokens[];
}

function project(
  { weights, loraScale: scale = 1 }: Llama,
  module: string,
  x: tf.Tensor,
): tf.Tensor {
  const names = loraNames(module);
  const down = weights[names.down];
  return operations().project(x, {
    weight: weightOf(weights, `${module}.weight`),
    bias: weights[`${module}.bias`],
    lora: down && { down, up: weightOf(weights, names.up), scale },
  });
}

/** `hidden` is [batch × token, width]. With `places`, only those rows have an output, and the others stop at their keys and values. */
function runLayer(
  model: Llama,
  layer: number,
  hidden: tf.Tensor,
  {
    attention,
    past,
    places,
  }: { attention: Attention; past: LayerCache | undefined; places: readonly number[] | undefined },
): [hidden: tf.Tensor, cache: LayerCache] {
  const { epsilon, normsHeads, headSize } = model.architecture;
  const linear = (projection: Projection, x: tf.Tensor): tf.Tensor =>
    project(model, moduleName(layer, projection), x);
  const normed = (name: string, x: tf.Tensor): tf.Tensor =>
    operations().rmsNorm(
      x,
      weightOf(model.weights, `model.layers.${layer}.${name}.weight`),
      epsilon,
    );
  const withRope = (name: string, x: tf.Tensor): tf.Tensor =>
    attention.rotated(normsHeads ? normed(`self_attn.${name}`, tf.reshape(x, [-1, headSize])) : x);
  const appended = (earlier: tf.Tensor | undefined, added: tf.Tensor): tf.Tensor => {
    if (!earlier) return added;
    const batch = at(added.shape, 0);
    return tf.concat(
      [earlier.shape[0] === batch ? earlier : operations().repeated(earlier, batch), added],
      2,
    );
  };

  const input = normed('input_layernorm', hidden);
  const keys = appended(past?.[0], withRope('k_norm', linear('k_proj', input)));
  const values = appended(past?.[1], attention.byHead(linear('v_proj', input)));
  if (places?.length === 0) return [tf.clone(hidden), [keys, values]];
  const attended = attention.attend(withRope('q_norm', linear('q_proj', input)), keys, values);
  const wanted = (x: tf.Tensor): tf.Tensor => (places ? tf.gather(x, indicesOf(places)) : x);
  const residual = tf.add(wanted(hidden), linear('o_proj', wanted(attended)));

  const mlpInput = normed('post_attention_layernorm', residual);
  const swiglu = operations().swiglu(linear('gate_proj', mlpInput), linear('up_proj', mlpInput));
  return [tf.add(residual, linear('down_proj', swiglu)), [keys, values]];
}

/** Runs the layers over the last tokens of `layout`, given as [batch][token]. `hidden` has a row for each of `places`, if there are any. */
function decode(
  model: Llama,
  tokens: readonly Tokens[],
  { layout, layers: past }: Context,
  places: readonly number[],
): { hidden: tf.Tensor; layers: LayerCache[] } {
  const { frequencies, layers: depth } = model.architecture;
  return tf.tidy(() => {
    const attention = operations().attention({ layout, count: at(tokens, 0).length, frequencies });
    let hidden = tf.gather(weightOf(model.weights, EMBEDDING), indicesOf(tokens.flat()));
    const layers = range(depth).map((layer) => {
      const options = {
        attention,
        past: past[layer],
        places: layer === depth - 1 ? places : undefined,
      };
      const [next, cache] = tf.tidy(() => runLayer(model, layer, hidden, options));
      hidden.dispose();
      hidden = next;
      return cache;
    });
    return { hidden, layers };
  });
}

/** Lays prompts out after `start`, which precedes them all. The next pass reads them. */
export function withPrompts(prompts: readonly Tokens[], start?: Context): Context {
  const shared = start?.layout.promptLength ?? 0;
  const longest = Math.max(...prompts.map(({ length }) => length));
  const padding = prompts.map(({ length }) => longest - length);
  return {
    layout: { shared, padding, promptLength: shared + longest, group: 1, steps: 0 },
    layers: start?.layers ?? [],
    unread: prompts.map((prompt, row) => [...range(at(padding, row)).fill(0), ...prompt]),
  };
}

/** Reads the prompts in a pass of their own, for all the later passes that will share it. */
export function readPrompts(model: Llama, context: Context): Context {
  if (!context.unread) return context;
  const { hidden, layers } = decode(model, context.unread, context, []);
  hidden.dispose();
  return { layout: context.layout, layers };
}

/**
 * Feeds one or more steps of every completion, as [batch][common + step × group]: the first steps
 * may be `common` to a whole group, and then count as the end of its prompt. Returns the logits that
 * follow some of those tokens, given by their places in `tokens.flat()`, as [place, vocabulary],
 * and the states that they are made from, as [place, width].
 */
export function readCompletions(
  model: Llama,
  context: Context,
  tokens: readonly Tokens[],
  places: readonly number[],
  common = 0,
): { logits: tf.Tensor; states: tf.Tensor; context: Context } {
  const { weights, architecture } = model;
  const { promptLength, steps, group } = context.layout;
  const count = at(tokens, 0).length;
  const layout = {
    ...context.layout,
    promptLength: promptLength + common,
    steps: steps + (count - common) / group,
  };
  const rows = tokens.map((rowTokens, row) => [...(context.unread?.[row] ?? []), ...rowTokens]);
  const unread = at(rows, 0).length - count;
  const placesInRows = places.map((place) => place + (Math.floor(place / count) + 1) * unread);
  const { layers, ...outputs } = tf.tidy(() => {
    const { hidden, layers } = decode(model, rows, { ...context, layout }, placesInRows);
    const gain = weightOf(weights, 'model.norm.weight');
    const output = weightOf(weights, architecture.tiesEmbeddings ? EMBEDDING : OUTPUT);
    const states = operations().rmsNorm(hidden, gain, architecture.epsilon);
    return { logits: operations().project(states, { weight: output }), states, layers };
  });
  return { ...outputs, context: { layout, layers } };
}
