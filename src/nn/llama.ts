import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';
import { at, range } from '../base/collections.ts';
import { attentionMask, type Layout, positionsOf } from './layout.ts';
import { weightOf, type Weights } from './weights.ts';

/** Hugging Face's `config.json` for the Llama models that this code runs. */
export const llamaConfig = z.looseObject({
  model_type: z.literal('llama'),
  vocab_size: z.int().min(1),
  hidden_size: z.int().min(1),
  intermediate_size: z.int().min(1),
  num_hidden_layers: z.int().min(1),
  num_attention_heads: z.int().min(1),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  tie_word_embeddings: z.literal(false),
});
export type LlamaConfig = z.infer<typeof llamaConfig>;

export interface Llama {
  readonly config: LlamaConfig;
  readonly weights: Weights;
}

/** Keys and values of one layer, each [batch, head, token, headSize]. */
type LayerCache = readonly [keys: tf.Tensor, values: tf.Tensor];

/** All that later tokens need of the earlier ones. */
export interface Context {
  readonly layout: Layout;
  readonly layers: readonly LayerCache[];
}

export const EMBEDDING = 'model.embed_tokens.weight';

/** Every weight's name and shape. Matrices are [out, in]. */
export function weightShapes(config: LlamaConfig): Record<string, number[]> {
  const { vocab_size: vocabulary, hidden_size: width, intermediate_size: inner } = config;
  const ofLayer = {
    input_layernorm: [width],
    'self_attn.q_proj': [width, width],
    'self_attn.k_proj': [width, width],
    'self_attn.v_proj': [width, width],
    'self_attn.o_proj': [width, width],
    post_attention_layernorm: [width],
    'mlp.gate_proj': [inner, width],
    'mlp.up_proj': [inner, width],
    'mlp.down_proj': [width, inner],
  };
  const layers = range(config.num_hidden_layers).flatMap((layer) =>
    Object.entries(ofLayer).map(
      ([name, shape]) => [`model.layers.${layer}.${name}.weight`, shape] as const,
    ),
  );
  return {
    [EMBEDDING]: [vocabulary, width],
    ...Object.fromEntries(layers),
    'model.norm.weight': [width],
    'lm_head.weight': [vocabulary, width],
  };
}

/** x: [rows, in] → [rows, out]. */
function linear(x: tf.Tensor, weight: tf.Tensor): tf.Tensor {
  return tf.matMul(x, weight, false, true);
}

function rmsNorm(x: tf.Tensor, gain: tf.Tensor, epsilon: number): tf.Tensor {
  return tf.mul(tf.mul(x, tf.rsqrt(tf.add(tf.mean(tf.square(x), -1, true), epsilon))), gain);
}

/** Rotary positions for [batch, head, token, headSize]. Element i pairs with i + headSize / 2. */
function rotary(
  positions: readonly number[],
  headSize: number,
  base: number,
): (x: tf.Tensor) => tf.Tensor {
  const half = headSize / 2;
  const angles = positions.flatMap((position) =>
    range(headSize).map((i) => position * base ** (-(i % half) / half)),
  );
  const table = (of: (angle: number) => number): tf.Tensor =>
    tf.tensor(Float32Array.from(angles, of), [positions.length, headSize]);
  const [cos, sin] = [table(Math.cos), table(Math.sin)];
  // (x1, x2) → (−x2, x1) as a product, whose gradient is far cheaper than that of two slices.
  const quarterTurn = tf.tensor(
    range(headSize).map((from) =>
      range(headSize).map((to) => Number(to === from + half) - Number(to === from - half)),
    ),
  );
  return (x) => {
    const turned = tf.reshape(tf.matMul(tf.reshape(x, [-1, headSize]), quarterTurn), x.shape);
    return tf.add(tf.mul(x, cos), tf.mul(turned, sin));
  };
}

/**
 * Runs the layers over the last tokens of `layout`, given as [batch][token]. Without `needsOutput`,
 * the last layer stops at its keys and values, which is all that a prompt is read for.
 */
function decode(
  { config, weights }: Llama,
  tokens: readonly (readonly number[])[],
  layout: Layout,
  past: readonly LayerCache[],
  needsOutput: boolean,
): { hidden: tf.Tensor; layers: LayerCache[] } {
  const { hidden_size: width, num_attention_heads: heads, rms_norm_eps: epsilon } = config;
  const [batch, count, headSize] = [tokens.length, at(tokens, 0).length, width / heads];
  const rotate = rotary(positionsOf(layout).slice(-count), headSize, config.rope_theta);
  const mask = attentionMask(layout, count);
  const byHead = (x: tf.Tensor): tf.Tensor =>
    tf.transpose(tf.reshape(x, [batch, count, heads, headSize]), [0, 2, 1, 3]);

  // [batch × token, width]
  let hidden = tf.gather(
    weightOf(weights, EMBEDDING),
    tf.tensor1d(Int32Array.from(tokens.flat()), 'int32'),
  );
  const layers: LayerCache[] = [];
  for (const layer of range(config.num_hidden_layers)) {
    const weight = (name: string): tf.Tensor =>
      weightOf(weights, `model.layers.${layer}.${name}.weight`);
    const input = rmsNorm(hidden, weight('input_layernorm'), epsilon);
    let keys = rotate(byHead(linear(input, weight('self_attn.k_proj'))));
    let values = byHead(linear(input, weight('self_attn.v_proj')));
    const earlier = past[layer];
    if (earlier)
      [keys, values] = [tf.concat([earlier[0], keys], 2), tf.concat([earlier[1], values], 2)];
    layers.push([keys, values]);
    if (!needsOutput && layer === config.num_hidden_layers - 1) break;

    const queries = rotate(byHead(linear(input, weight('self_attn.q_proj'))));
    const scores = tf.matMul(tf.mul(queries, headSize ** -0.5), keys, false, true);
    const attended = tf.matMul(tf.softmax(tf.add(scores, mask)), values);
    const merged = tf.reshape(tf.transpose(attended, [0, 2, 1, 3]), [-1, width]);
    hidden = tf.add(hidden, linear(merged, weight('self_attn.o_proj')));

    const normed = rmsNorm(hidden, weight('post_attention_layernorm'), epsilon);
    const gate = linear(normed, weight('mlp.gate_proj'));
    const gated = tf.mul(tf.mul(gate, tf.sigmoid(gate)), linear(normed, weight('mlp.up_proj')));
    hidden = tf.add(hidden, linear(gated, weight('mlp.down_proj')));
  }
  return { hidden, layers };
}

/** Reads each prompt once, for all the completions that will share it. */
export function readPrompts(model: Llama, prompts: readonly (readonly number[])[]): Context {
  const promptLength = Math.max(...prompts.map(({ length }) => length));
  const padding = prompts.map(({ length }) => promptLength - length);
  const layout = { padding, promptLength, group: 1, steps: 0 };
  const padded = prompts.map((prompt, row) => [...range(at(padding, row)).fill(0), ...prompt]);
  return { layout, layers: decode(model, padded, layout, [], false).layers };
}

/**
 * Feeds one or more steps of every completion, as [batch][step × group]. Returns the logits that
 * follow each of those tokens, as [batch × step × group, vocabulary].
 */
export function readCompletions(
  model: Llama,
  context: Context,
  tokens: readonly (readonly number[])[],
): { logits: tf.Tensor; context: Context } {
  const { steps, group } = context.layout;
  const layout = { ...context.layout, steps: steps + at(tokens, 0).length / group };
  const { hidden, layers } = decode(model, tokens, layout, context.layers, true);
  const { weights, config } = model;
  const normed = rmsNorm(hidden, weightOf(weights, 'model.norm.weight'), config.rms_norm_eps);
  return {
    logits: linear(normed, weightOf(weights, 'lm_head.weight')),
    context: { layout, layers },
  };
}
