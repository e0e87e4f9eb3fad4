import * as tf from '@tensorflow/tfjs';
import { at, mean, range, sum } from '../base/collections.ts';
import { deviationOf } from '../base/statistics.ts';
import { type Groups, PromptBatch } from '../nn/completions.ts';
import { MAX_ANSWER_TOKENS } from '../nn/language-model.ts';
import type { Llama } from '../nn/llama.ts';
import { advantagesOf, exactAdvantages, grpoLoss } from './grpo-loss.ts';
import type { Gradient, RewardScaling } from './grpo-options.ts';
import type { LanguageResult, LanguageStep } from './language-step.ts';
import { meanMetrics, type StepResult } from './stage.ts';
import { type Metrics, weightIn } from './task.ts';

export interface GrpoSettings {
  readonly gradient: Gradient;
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

/** A batch's answers, and all about them that stays fixed while the policy is updated. */
interface Rollout extends LanguageResult {
  /** These two have one entry for each token. `old` holds log-probabilities. */
  readonly advantages: number[];
  readonly old: Float32Array;
}

/** Every well-formed answer. Groups must be of one size, so a short one repeats its answers. */
function allAnswers({ task, examples, model }: LanguageStep): Groups {
  const answers = examples.map((example) => task.answers(example));
  const size = Math.max(...answers.map(({ length }) => length));
  return answers.map((own) =>
    range(size).map((index) => model.tokenizer.encodeAnswer(at(own, index % own.length))),
  );
}

function answersTo(batch: PromptBatch, step: LanguageStep, settings: GrpoSettings): Groups {
  if (settings.gradient === 'exact') return allAnswers(step);
  const [{ groupSize }, { random }, { endOfText }] = [settings, step, step.model.tokenizer];
  return batch.generate({ groupSize, maxTokens: MAX_ANSWER_TOKENS, endOfText, random });
}

/** By prompt and answer, the chance of the whole answer. That of a repeated one counts once. */
function chancesOf(
  groups: Groups,
  old: Float32Array,
  { task, examples }: LanguageStep,
): number[][] {
  let end = 0;
  return groups.map((group, prompt) => {
    const distinct = task.answers(at(examples, prompt)).length;
    return group.map(({ length }, index) => {
      const chance = Math.exp(sum([...old.subarray(end, (end += length))]));
      return index < distinct ? chance : 0;
    });
  });
}

function rollOut(
  groups: Groups,
  old: Float32Array,
  step: LanguageStep,
  settings: GrpoSettings,
): Rollout {
  const { task, examples } = step;
  const { tokenizer } = step.model;
  const rewardParts: Record<string, number[]> = {};
  const rewards = groups.map((group, index) =>
    group.map((tokens) => {
      const { total, parts } = task.reward(at(examples, index), tokenizer.decodeAnswer(tokens));
      for (const [name, value] of Object.entries(parts)) (rewardParts[name] ??= []).push(value);
      return total;
    }),
  );
  const byToken = (byAnswer: number[][]): number[] =>
    groups.flatMap((group, prompt) =>
      group.flatMap((tokens, index) =>
        tokens.map(() => at(at(byAnswer, prompt), index) * weightIn(at(examples, prompt))),
      ),
    );
  if (settings.gradient === 'sampled') {
    const advantages = byToken(advantagesOf(rewards, settings.scaleRewards));
    const metrics = {
      ...rewardMetrics(rewards, rewardParts),
      ...completionMetrics(groups, tokenizer.endOfText),
    };
    return { groups, old, advantages, rewardParts, metrics };
  }
  const exact = chancesOf(groups, old, step).map((chances, prompt) =>
    exactAdvantages(at(rewards, prompt), chances, task.reward(at(examples, prompt), '').total),
  );
  const advantages = byToken(exact.map((each) => each.advantages));
  const metrics = { reward: mean(exact.map(({ expected }) => expected)) };
  return { groups, old, advantages, rewardParts: {}, metrics };
}

/** Takes a group of answers to each prompt, rewards them, and moves towards the better ones. */
export function grpoStep(
  step: LanguageStep,
  reference: Llama,
  settings: GrpoSettings,
): LanguageResult {
  const { optimizer, prompts, learningRate } = step;
  const { clip, klWeight } = settings;
  let rollout = undefined as Rollout | undefined;

  const updates = range(settings.iterations).map((): Metrics => {
    const seen: Metrics = {};
    const { loss, gradientNorm } = optimizer.update((weights) => {
      const batch = new PromptBatch({ config: step.model.config, weights }, prompts);
      // The first update samples, from the same pass over the prompts that its gradient uses.
      const groups = rollout?.groups ?? answersTo(batch, step, settings);
      const policy = batch.score(groups);
      rollout ??= rollOut(groups, policy.chosen.dataSync<'float32'>(), step, settings);
      const { advantages } = rollout;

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
