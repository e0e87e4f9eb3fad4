import * as tf from '@tensorflow/tfjs';
import { sumBy } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { weightedPicker } from '../../base/random.ts';
import { type Groups, PromptBatch } from '../nn/completions.ts';
import { operations } from '../nn/devices/current.ts';
import type { Llama } from '../nn/llama.ts';
import type { MeanLoss } from '../nn/optimizer.ts';
import type { Tokens } from '../nn/tokenizer.ts';
import { indicesOf } from '../nn/weights.ts';
import { type LanguageStep, type SftExample, tokenCount } from './language-step.ts';
import type { StepResult } from './stage.ts';
import { weightIn } from './task.ts';
import type { Demonstrate } from './teacher.ts';

/** The cross-entropy of the targets' tokens. */
export function sftLoss(model: Llama, prompts: readonly Tokens[], targets: Groups): MeanLoss {
  const { chosen } = new PromptBatch(model, prompts).score(targets);
  return { loss: tf.neg(operations().mean(chosen)), count: chosen.size };
}

interface Target {
  readonly tokens: Tokens;
  readonly probability: number;
}

/** At each place of `drawn`, the probability of each token among the targets that agree up to there. */
export function nextTokenShares(targets: readonly Target[], drawn: Tokens): Map<number, number>[] {
  let agreeing = targets;
  return drawn.map((token, place) => {
    const total = sumBy(agreeing, ({ probability }) => probability);
    const shares = new Map<number, number>();
    for (const { tokens, probability } of agreeing) {
      const next = at(tokens, place);
      shares.set(next, (shares.get(next) ?? 0) + probability / total);
    }
    agreeing = agreeing.filter(({ tokens }) => tokens[place] === token);
    return shares;
  });
}

interface Taught extends SftExample {
  readonly drawn: Tokens;
  readonly shares: readonly ReadonlyMap<number, number>[];
}

/**
 * The cross-entropy against the shares, along one drawn reply for each prompt. On average that is the
 * cross-entropy against all replies, at the cost of one and without the noise of a drawn decision.
 */
function distillationLoss(model: Llama, piece: readonly Taught[]): MeanLoss {
  const prompts = piece.map(({ prompt }) => prompt);
  const groups = piece.map(({ drawn }) => [drawn]);
  const { logits, rows } = new PromptBatch(model, prompts).logitsFor(groups);
  const vocabulary = at(logits.shape, 1);
  const places: number[] = [];
  const weights: number[] = [];
  let count = 0;
  for (const { example, shares } of piece) {
    for (const next of shares) {
      const row = at(rows, count++);
      for (const [token, share] of next) {
        places.push(row * vocabulary + token);
        weights.push(share * weightIn(example));
      }
    }
  }
  const logProbs = tf.gather(tf.reshape(operations().logSoftmax(logits), [-1]), indicesOf(places));
  const scaled = tf.tensor1d(weights.map((weight) => (-weight * weights.length) / count));
  return { loss: operations().mean(tf.mul(logProbs, scaled)), count };
}

export async function sftStep(
  { pieces, random, tokenizer, modelWith, update }: LanguageStep,
  demonstrate: Demonstrate,
): Promise<StepResult> {
  const taught = pieces.map((piece) =>
    piece.map((item): Taught => {
      const targets = demonstrate(item.example)
        .filter(({ probability }) => probability > 0)
        .map(({ text, probability }) => ({ tokens: tokenizer.encodeAnswer(text), probability }));
      const drawn = weightedPicker(targets, ({ probability }) => probability)(random).tokens;
      return { ...item, drawn, shares: nextTokenShares(targets, drawn) };
    }),
  );
  const { loss, gradientNorm } = await update(
    taught.map((piece) => (learned) => distillationLoss(modelWith(learned), piece)),
  );
  const groups = taught.flat().map(({ drawn }) => [drawn]);
  return {
    metrics: { loss, grad_norm: gradientNorm },
    tokens: tokenCount(pieces, groups),
    rewardParts: {},
  };
}
