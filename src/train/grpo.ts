import * as tf from '@tensorflow/tfjs';
import { at, mean, range } from '../base/collections.ts';
import { deviationOf } from '../base/statistics.ts';
import { type Groups, PromptBatch } from '../nn/completions.ts';
import { MAX_ANSWER_TOKENS } from '../nn/language-model.ts';
import type { Llama } from '../nn/llama.ts';
import { advantagesOf, grpoLoss } from './grpo-loss.ts';
import type { RewardScaling } from './reward-scaling.ts';
import { meanMetrics, type Step, type StepResult } from './stage.ts';
import type { Metrics } from './task.ts';

export interface GrpoSettings {
  readonly groupSize: number;
  readonly clip: number;
  readonly klWeight: number;
  /** Updates on each sampled batch. Clipping can only act from the second. */
  readonly iterations: number;
  readonly scaleRewards: RewardScaling;
}

function completionMetrics(groups: Groups, endOfText: number): Metrics {
  const completions = groups.flat();
  const lengths = completions.map(({ length }) => length);
  return {
    'completions/mean_length': mean(lengths),
    'completions/min_length': Math.min(...lengths),
    'completions/max_length': Math.max(...lengths),
    'completions/clipped_ratio': mean(
      completions.map((tokens) => Number(tokens.at(-1) !== endOfText)),
    ),
  };
}

function rewardMetrics(rewards: readonly number[][], parts: StepResult['rewardParts']): Metrics {
  const metrics: Metrics = {
    reward: mean(rewards.flat()),
    reward_std: deviationOf(rewards.flat()),
    frac_reward_zero_std: mean(rewards.map((group) => Number(new Set(group).size === 1))),
  };
  for (const [name, values] of Object.entries(parts)) {
    metrics[`rewards/${name}/mean`] = mean(values);
    metrics[`rewards/${name}/std`] = deviationOf(values);
  }
  return metrics;
}

function clipMetrics(
  ratios: ArrayLike<number>,
  advantages: readonly number[],
  clip: number,
): Metrics {
  const low = mean(advantages.map((a, token) => Number(a < 0 && at(ratios, token) < 1 - clip)));
  const high = mean(advantages.map((a, token) => Number(a > 0 && at(ratios, token) > 1 + clip)));
  return {
    'clip_ratio/low_mean': low,
    'clip_ratio/high_mean': high,
    'clip_ratio/region_mean': low + high,
  };
}

/** Sampled answers, and all about them that stays fixed while the policy is updated. */
interface Rollout extends StepResult {
  /** One for each token. */
  readonly advantages: number[];
  old?: Float32Array;
}

function rollOut(
  batch: PromptBatch,
  step: Step,
  { groupSize, scaleRewards }: GrpoSettings,
): Rollout {
  const { task, examples, random } = step;
  const { tokenizer } = step.model;
  const { endOfText } = tokenizer;
  const groups = batch.generate({ groupSize, maxTokens: MAX_ANSWER_TOKENS, endOfText, random });
  const rewardParts: Record<string, number[]> = {};
  const rewards = groups.map((group, index) =>
    group.map((tokens) => {
      const { total, parts } = task.reward(at(examples, index), tokenizer.decodeAnswer(tokens));
      for (const [name, value] of Object.entries(parts)) (rewardParts[name] ??= []).push(value);
      return total;
    }),
  );
  const byCompletion = advantagesOf(rewards, scaleRewards).flat();
  const advantages = groups
    .flat()
    .flatMap((tokens, index) => tokens.map(() => at(byCompletion, index)));
  const metrics = {
    ...rewardMetrics(rewards, rewardParts),
    ...completionMetrics(groups, endOfText),
  };
  return { groups, advantages, rewardParts, metrics };
}

/** Samples a group of answers to each prompt, rewards them, and moves towards the better ones. */
export function grpoStep(step: Step, reference: Llama, settings: GrpoSettings): StepResult {
  const { optimizer, prompts, learningRate } = step;
  const { clip, klWeight } = settings;
  let rollout = undefined as Rollout | undefined;

  const updates = range(settings.iterations).map((): Metrics => {
    const seen: Metrics = {};
    const { loss, gradientNorm } = optimizer.update((weights) => {
      const batch = new PromptBatch({ config: step.model.config, weights }, prompts);
      // The first update samples, from the same pass over the prompts that its gradient uses.
      rollout ??= rollOut(batch, step, settings);
      const { groups, advantages } = rollout;
      const policy = batch.score(groups);
      rollout.old ??= policy.chosen.dataSync<'float32'>();

      const { loss, ratio, kl } = grpoLoss({
        policy,
        old: tf.tensor1d(rollout.old),
        advantages: tf.tensor1d(advantages),
        reference: klWeight > 0 ? new PromptBatch(reference, prompts).score(groups).all : undefined,
        clip,
        klWeight,
      });
      Object.assign(seen, clipMetrics(ratio.dataSync(), advantages, clip));
      seen.entropy =
        -at(tf.sum(tf.mul(tf.exp(policy.all), policy.all)).dataSync(), 0) / advantages.length;
      if (kl) seen.kl = at(kl.dataSync(), 0);
      return loss;
    }, learningRate);
    return { loss, grad_norm: gradientNorm, ...seen };
  });
  if (rollout === undefined) throw new RangeError('GRPO needs at least one iteration');
  return { ...rollout, metrics: { ...meanMetrics(updates), ...rollout.metrics } };
}
