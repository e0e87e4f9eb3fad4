import * as tf from '@tensorflow/tfjs';
import { range, sumBy } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { type Random, weightedPicker } from '../../base/random.ts';
import type { Decay } from '../nn/optimizer.ts';
import { layersOf, type Scorer } from '../nn/scorer.ts';
import { weightOf, type Weights } from '../nn/weights.ts';
import { type Selection, shuffledBatches } from '../../store/selection.ts';
import type { Step, StepResult } from './stage.ts';
import { type ScoringTask, weightIn } from './task.ts';

/** Features cost more to work out than a step does, so those of this many rows are kept at a time. */
const WINDOW_ROWS = 100_000;
const READ_ROWS = 500;

export interface Choices {
  /** [option, feature] */
  readonly features: Float32Array;
  readonly rewards: readonly number[];
  readonly weight: number;
}

export type DrawBatch = (random: Random) => Choices[];

/**
 * For each step from `skip` on, a way to draw rows by their weights. Rows that do not fit one window
 * are taken a window after another, each for its share of the steps.
 */
export async function* weightedBatches(
  rows: Selection,
  task: ScoringTask,
  { seed, steps, batchSize }: { seed: number; steps: number; batchSize: number },
  skip: number,
): AsyncGenerator<DrawBatch> {
  const windows = Math.ceil(rows.rows / WINDOW_ROWS);
  const reads = Math.ceil(rows.rows / windows / READ_ROWS);
  const size = Math.ceil(rows.rows / windows / reads);
  for (let step = skip; step < steps;) {
    const window = Math.floor((step * windows) / steps);
    const held: Choices[] = [];
    const order = { seed: `fit:${seed}`, size, skip: window * reads };
    for await (const examples of shuffledBatches(rows, order)) {
      for (const example of examples) {
        const features = task.features(example);
        const rewards = task.rewards(example);
        held.push({ features, rewards, weight: weightIn(example) });
      }
      if (held.length >= size * reads) break;
    }
    const pick = weightedPicker(held, ({ weight }) => weight);
    for (; step < steps && Math.floor((step * windows) / steps) === window; step++)
      yield (random) => range(batchSize).map(() => pick(random));
  }
}

/** [item, feature] to [item, 1], as `scoring` does it without a back end. */
export function scoresOf(
  config: Scorer['config'],
  weights: Weights,
  features: tf.Tensor,
): tf.Tensor {
  return layersOf(config).reduce(
    (inputs, { weight, bias }, layer) =>
      tf.add(
        tf.matMul(layer === 0 ? inputs : tf.relu(inputs), weightOf(weights, weight)),
        weightOf(weights, bias),
      ),
    features,
  );
}

/**
 * For each pair of a row's options, the logistic loss of ranking the better one first, weighted by
 * how much better it is. Its minimum ranks options by their expected rewards, however noisy they are.
 */
function rankingLoss(
  config: Scorer['config'],
  weights: Weights,
  batch: readonly Choices[],
): tf.Tensor {
  const width = at(config.widths, 0);
  const features = new Float32Array(sumBy(batch, (row) => row.features.length));
  const better: number[] = [];
  const worse: number[] = [];
  const gaps: number[] = [];
  let first = 0;
  for (const { features: rowFeatures, rewards } of batch) {
    features.set(rowFeatures, first * width);
    rewards.forEach((high, one) =>
      rewards.forEach((low, other) => {
        if (high < low || one === other) return;
        better.push(first + one);
        worse.push(first + other);
        gaps.push((high - low) / (rewards.length - 1) / batch.length);
      }),
    );
    first += rewards.length;
  }
  const scores = scoresOf(config, weights, tf.tensor2d(features, [first, width]));
  const of = (items: number[]): tf.Tensor => tf.gather(scores, tf.tensor1d(items, 'int32'));
  const losses = tf.softplus(tf.sub(of(worse), of(better)));
  return tf.sum(tf.mul(losses, tf.tensor2d(gaps, [gaps.length, 1])));
}

export async function fitStep(
  { batch: draw, optimizer, random, learningRate }: Step<DrawBatch>,
  config: Scorer['config'],
  decay: Decay,
): Promise<StepResult> {
  const batch = draw(random);
  const { loss, gradientNorm } = await optimizer.update(
    [(weights) => ({ loss: rankingLoss(config, weights, batch), count: batch.length })],
    learningRate,
    decay,
  );
  return { metrics: { loss, grad_norm: gradientNorm }, tokens: 0, rewardParts: {} };
}
