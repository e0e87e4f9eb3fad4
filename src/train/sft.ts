import * as tf from '@tensorflow/tfjs';
import { pick } from '../base/random.ts';
import { PromptBatch } from '../nn/completions.ts';
import type { LanguageResult, LanguageStep } from './language-step.ts';

/** Teaches the format alone: each target is a well-formed answer drawn at random. */
export function sftStep(step: LanguageStep): LanguageResult {
  const { task, optimizer, examples, prompts, random, learningRate } = step;
  const { config, tokenizer } = step.model;
  const groups = examples.map((example) => [
    tokenizer.encodeAnswer(pick(task.answers(example), random)),
  ]);
  const { loss, gradientNorm } = optimizer.update(
    (weights) =>
      tf.neg(tf.mean(new PromptBatch({ config, weights }, prompts).score(groups).chosen)),
    learningRate,
  );
  return { metrics: { loss, grad_norm: gradientNorm }, groups, rewardParts: {} };
}
