import * as tf from '@tensorflow/tfjs';
import { range } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { attentionMask, type Layout, lengthOf, positionsOf } from './layout.ts';

/** The last `count` tokens of each row of a layout, on their way through the layers. */
export interface Pass {
  readonly layout: Layout;
  readonly count: number;
  readonly frequencies: readonly number[];
}

export interface Attention {
  /** [batch × token, head × headSize] → [batch, head, token, headSize] */
  byHead(x: tf.Tensor): tf.Tensor;
  /** The same, with rotary positions. Element i pairs with i + headSize / 2. */
  rotated(x: tf.Tensor): tf.Tensor;
  /** → [batch × token, head × headSize]. Keys and values cover all tokens, and may have fewer heads. */
  attend(queries: tf.Tensor, keys: tf.Tensor, values: tf.Tensor): tf.Tensor;
}

/** `weight` is [out, in]. An adapter adds scale · up · down to it. */
export interface ProjectionWeights {
  readonly weight: tf.Tensor;
  readonly bias?: tf.Tensor | undefined;
  readonly lora?:
    { readonly down: tf.Tensor; readonly up: tf.Tensor; readonly scale: number } | undefined;
}

/** Vectors over all weights. */
export type AdamState = Readonly<Record<'weights' | 'mean' | 'square', tf.Tensor>>;

/** How much of the running mean and of the running square each step keeps, and the least divisor. */
export type AdamCoefficients = Readonly<Record<'beta1' | 'beta2' | 'epsilon', number>>;

export interface AdamStep extends AdamCoefficients {
  readonly gradient: tf.Tensor;
  /** What the gradient is multiplied by. */
  readonly clip: number;
  readonly learningRate: number;
  /** From 1. */
  readonly count: number;
  readonly decayRate: number;
  /** What the weights decay towards, if not 0. */
  readonly anchor: tf.Tensor | undefined;
}

/** What a device may fuse. `PLAIN` defines each, and the tests hold every device to it. */
export interface Operations {
  /** [row, in] → [row, out] */
  project(x: tf.Tensor, weights: ProjectionWeights): tf.Tensor;
  /** A weight that training never changes, as `project` is fastest with it, even if less exact. Nothing else may read it. */
  frozen(weight: tf.Tensor): tf.Tensor;
  /** x: [row, width] */
  rmsNorm(x: tf.Tensor, gain: tf.Tensor, epsilon: number): tf.Tensor;
  attention(pass: Pass): Attention;
  /** SiLU(gate) · up */
  swiglu(gate: tf.Tensor, up: tf.Tensor): tf.Tensor;
  /** Of [row, vocabulary]. */
  logSoftmax(logits: tf.Tensor): tf.Tensor;
  /** By row, KL(reference ‖ policy) of log-probabilities. Only the policy has a gradient. */
  divergence(reference: tf.Tensor, policy: tf.Tensor): tf.Tensor;
  /** Of all elements. */
  mean(x: tf.Tensor): tf.Tensor;
  /** Of all elements. It has no gradient. */
  sumOfSquares(x: tf.Tensor): tf.Tensor;
  /** [1, …] → [batch, …] */
  repeated(x: tf.Tensor, batch: number): tf.Tensor;
  adam(state: AdamState, step: AdamStep): AdamState;
}

/** What attention needs of the host. Each table is [batch or 1, 1, token, …]. */
export function attentionTables({
  layout,
  count,
  frequencies,
}: Pass): Record<'cos' | 'sin' | 'rotateHalf' | 'mask', tf.Tensor> {
  const half = frequencies.length;
  const positions = positionsOf(layout, count);
  const table = (of: (angle: number) => number): tf.Tensor => {
    const values = new Float32Array(positions.length * count * 2 * half);
    positions.flat().forEach((position, token) =>
      frequencies.forEach((frequency, pair) => {
        const place = 2 * half * token + pair;
        values[place] = values[place + half] = of(position * frequency);
      }),
    );
    return tf.tensor(values, [positions.length, 1, count, 2 * half]);
  };
  // (x1, x2) → (−x2, x1) as a product, whose gradient is far cheaper than that of two slices.
  const turn = new Float32Array(4 * half * half);
  for (const pair of range(half)) {
    turn[pair * 2 * half + pair + half] = 1;
    turn[(pair + half) * 2 * half + pair] = -1;
  }
  const mask = attentionMask(layout, count);
  const length = lengthOf(layout);
  return {
    cos: table(Math.cos),
    sin: table(Math.sin),
    rotateHalf: tf.tensor(turn, [2 * half, 2 * half]),
    mask: tf.tensor(mask, [mask.length / count / length, 1, count, length]),
  };
}

/** Stacks the heads that share a key head, so that no key or value is repeated. It moves nothing. */
export function regrouped(x: tf.Tensor, heads: number): tf.Tensor {
  return heads === x.shape[1] ? x : tf.reshape(x, [at(x.shape, 0), heads, -1, at(x.shape, 3)]);
}

function attention(pass: Pass): Attention {
  const batch = pass.layout.padding.length;
  const { count } = pass;
  const headSize = 2 * pass.frequencies.length;
  const { cos, sin, rotateHalf, mask } = attentionTables(pass);
  const byHead = (x: tf.Tensor): tf.Tensor =>
    tf.transpose(tf.reshape(x, [batch, count, -1, headSize]), [0, 2, 1, 3]);
  return {
    byHead,
    rotated(flat) {
      const x = byHead(flat);
      const turned = tf.reshape(tf.matMul(tf.reshape(x, [-1, headSize]), rotateHalf), x.shape);
      return tf.add(tf.mul(x, cos), tf.mul(turned, sin));
    },
    attend(queries, keys, values) {
      const heads = at(queries.shape, 1);
      const keyHeads = at(keys.shape, 1);
      const scaled = regrouped(tf.mul(queries, headSize ** -0.5), keyHeads);
      const probs = tf.softmax(
        tf.add(regrouped(tf.matMul(scaled, keys, false, true), heads), mask),
      );
      const attended = regrouped(tf.matMul(regrouped(probs, keyHeads), values), heads);
      return tf.reshape(tf.transpose(attended, [0, 2, 1, 3]), [-1, heads * headSize]);
    },
  };
}

function adam(state: AdamState, step: AdamStep): AdamState {
  const { beta1, beta2, epsilon, learningRate, count, decayRate, anchor } = step;
  const gradient = tf.mul(step.gradient, step.clip);
  const blend = (old: tf.Tensor, beta: number, fresh: tf.Tensor): tf.Tensor =>
    tf.add(tf.mul(old, beta), tf.mul(fresh, 1 - beta));
  const mean = blend(state.mean, beta1, gradient);
  const square = blend(state.square, beta2, tf.square(gradient));
  const denominator = tf.add(tf.sqrt(tf.div(square, 1 - beta2 ** count)), epsilon);
  const change = tf.mul(tf.div(mean, denominator), learningRate / (1 - beta1 ** count));
  let kept = state.weights;
  if (decayRate > 0)
    kept = tf.sub(kept, tf.mul(anchor ? tf.sub(kept, anchor) : kept, learningRate * decayRate));
  return { weights: tf.sub(kept, change), mean, square };
}

function project(x: tf.Tensor, { weight, bias, lora }: ProjectionWeights): tf.Tensor {
  const linear = (rows: tf.Tensor, matrix: tf.Tensor): tf.Tensor =>
    tf.matMul(rows, matrix, false, true);
  const y = bias ? tf.add(linear(x, weight), bias) : linear(x, weight);
  return lora ? tf.add(y, linear(tf.mul(linear(x, lora.down), lora.scale), lora.up)) : y;
}

export const PLAIN: Operations = {
  project,
  frozen: (weight) => weight,
  rmsNorm: (x, gain, epsilon) =>
    tf.mul(tf.mul(x, tf.rsqrt(tf.add(tf.mean(tf.square(x), -1, true), epsilon))), gain),
  attention,
  swiglu: (gate, up) => tf.mul(tf.mul(gate, tf.sigmoid(gate)), up),
  logSoftmax: (logits) => tf.logSoftmax(logits),
  divergence: (reference, policy) =>
    tf.sum(tf.mul(tf.exp(reference), tf.sub(reference, policy)), -1),
  mean: (x) => tf.mean(x),
  sumOfSquares: (x) => tf.sum(tf.square(x)),
  repeated: (x, batch) =>
    tf.reshape(tf.add(tf.reshape(x, [1, -1]), tf.zeros([batch, 1])), x.shape.with(0, batch)),
  adam,
};
