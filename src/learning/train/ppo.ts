/** PPO for a language model with a value head, where a whole completion earns one reward. */
import * as tf from '@tensorflow/tfjs';
import { chunk } from 'es-toolkit';
import { at, mean } from '../../base/collections.ts';
import { type Random, shuffled } from '../../base/random.ts';
import { PromptBatch } from '../nn/completions.ts';
import { type Device, onDevice, operations } from '../nn/devices/current.ts';
import { scoped } from '../nn/gradients.ts';
import type { Llama } from '../nn/llama.ts';
import type { Adam, MeanLoss, Part } from '../nn/optimizer.ts';
import type { Tokens } from '../nn/tokenizer.ts';
import { indicesOf, numberIn } from '../nn/weights.ts';
import { generalisedAdvantages, normalised } from './advantages.ts';
import { clippedGain } from './surrogate.ts';
import { meanMetrics, type Metrics } from './task.ts';
import type { LoadedModel } from './trainable-model.ts';
import { valuesOf } from './value-head.ts';

export interface PpoSettings {
  readonly learningRate: number;
  /** Over the samples of one update. */
  readonly passes: number;
  readonly batchSize: number;
  readonly microBatchSize: number;
  /** Of the ratio, and of the value. */
  readonly clip: number;
  /** These two are for each token. */
  readonly gamma: number;
  readonly lambda: number;
  readonly valueWeight: number;
  readonly entropyWeight: number;
  /** At which the samples were drawn. The policy is the model at this temperature. */
  readonly temperature: number;
}

export interface Completion {
  readonly prompt: Tokens;
  readonly tokens: Tokens;
  /** By token, as they were when it was drawn. */
  readonly logProbs: readonly number[];
}

export interface Sample extends Completion {
  readonly reward: number;
}

/** The lists are by token. */
export interface Rollout extends Completion {
  readonly values: readonly number[];
  readonly advantages: readonly number[];
  readonly returns: readonly number[];
}

type Text = Pick<Completion, 'prompt' | 'tokens'>;

/** [token, vocabulary] and [token], for the tokens of all texts in turn. */
function outputsOf(model: Llama, texts: readonly Text[]): Record<'logits' | 'values', tf.Tensor> {
  const batch = new PromptBatch(
    model,
    texts.map(({ prompt }) => prompt),
  );
  // With one completion a prompt, the rows are in the order of the tokens.
  const { logits, states } = batch.logitsFor(texts.map(({ tokens }) => [tokens]));
  return { logits, values: valuesOf(model.weights, states) };
}

/** By text, the value before each of its tokens. */
export async function valuesAlong(
  model: Llama,
  texts: readonly Text[],
  atOnce: number,
  device: Device,
): Promise<number[][]> {
  const values: number[][] = [];
  for (const some of chunk(texts, atOnce)) {
    const all = await onDevice(device, () =>
      scoped(async () => [...(await outputsOf(model, some).values.data())]),
    );
    values.push(...some.map(({ tokens }) => all.splice(0, tokens.length)));
  }
  return values;
}

/** The reward comes with the last token, and nothing follows it. Advantages are normalised over all samples. */
export function rolloutsOf(
  samples: readonly Sample[],
  values: readonly (readonly number[])[],
  discounts: Pick<PpoSettings, 'gamma' | 'lambda'>,
): Rollout[] {
  const estimates = samples.map(({ tokens, reward }, index) =>
    generalisedAdvantages(
      tokens.map((_, step) => [step === tokens.length - 1 ? reward : 0]),
      [...at(values, index), 0].map((value) => [value]),
      discounts,
    ),
  );
  const advantages = normalised(estimates.map((estimate) => estimate.advantages.flat()));
  return samples.map((sample, index) => ({
    ...sample,
    values: at(values, index),
    advantages: at(advantages, index),
    returns: at(estimates, index).returns.flat(),
  }));
}

/**
 * The mean over all tokens of
 *
 *     −min(r·A, clip(r)·A) + c_v · ½·max((V − R)², (clip(V) − R)²) − c_e · entropy.
 */
export async function ppoLoss(
  model: Llama,
  rollouts: readonly Rollout[],
  {
    clip,
    valueWeight,
    entropyWeight,
    temperature,
  }: Pick<PpoSettings, 'clip' | 'valueWeight' | 'entropyWeight' | 'temperature'>,
): Promise<MeanLoss & { metrics: Metrics }> {
  const column = (name: 'logProbs' | 'values' | 'advantages' | 'returns'): tf.Tensor =>
    tf.tensor1d(rollouts.flatMap((rollout) => rollout[name]));
  const { logits, values } = outputsOf(model, rollouts);
  const all = operations().logSoftmax(tf.mul(logits, 1 / temperature));
  const places = rollouts
    .flatMap(({ tokens }) => tokens)
    .map((token, row) => row * at(all.shape, 1) + token);
  const chosen = tf.gather(tf.reshape(all, [-1]), indicesOf(places));

  const { gain, ratio } = clippedGain(chosen, column('logProbs'), column('advantages'), clip);
  const earlier = column('values');
  const returns = column('returns');
  const held = tf.add(earlier, tf.clipByValue(tf.sub(values, earlier), -clip, clip));
  const errors = tf.maximum(tf.square(tf.sub(values, returns)), tf.square(tf.sub(held, returns)));
  const valueLoss = tf.mul(operations().mean(errors), 0.5);
  const entropy = tf.mul(operations().mean(tf.mul(tf.exp(all), all)), -at(all.shape, 1));
  const loss = tf.sub(
    tf.mul(valueLoss, valueWeight),
    tf.add(operations().mean(gain), tf.mul(entropy, entropyWeight)),
  );

  const ratios = [...(await ratio.data())];
  const metrics = {
    valueLoss: await numberIn(valueLoss),
    entropy: await numberIn(entropy),
    kl: mean(ratios.map((r) => r - 1 - Math.log(r))),
    clipShare: mean(ratios.map((r) => Number(Math.abs(r - 1) > clip))),
  };
  return { loss, count: places.length, metrics };
}

/** One update: some passes over the samples, with a step of the optimiser for each batch. */
export async function ppoUpdate(
  samples: readonly Sample[],
  {
    device,
    modelWith,
    optimizer,
    random,
  }: Pick<LoadedModel, 'device' | 'modelWith'> & { optimizer: Adam; random: Random },
  settings: PpoSettings,
): Promise<Metrics> {
  const { passes, batchSize, microBatchSize, learningRate } = settings;
  const values = await valuesAlong(modelWith(optimizer.weights), samples, microBatchSize, device);
  const rollouts = rolloutsOf(samples, values, settings);
  const seen: Metrics[] = [];
  for (let pass = 0; pass < passes; pass++) {
    for (const batch of chunk(shuffled(rollouts, random), batchSize)) {
      const parts = chunk(batch, microBatchSize).map((piece): Part => async (weights) => {
        const { metrics, ...part } = await ppoLoss(modelWith(weights), piece, settings);
        seen.push(metrics);
        return part;
      });
      const { loss, gradientNorm } = await onDevice(device, () =>
        optimizer.update(parts, learningRate),
      );
      seen.push({ loss, gradientNorm });
    }
  }
  return meanMetrics(seen);
}
