import * as tf from '@tensorflow/tfjs';
import { at, mean, sum } from '../base/collections.ts';
import { deviationOf } from '../base/statistics.ts';
import type { Scores } from '../nn/completions.ts';
import { operations } from '../nn/devices/current.ts';
import type { RewardScaling } from './grpo-options.ts';
import { clippedGain } from './surrogate.ts';

/** TRL's guard against dividing by a deviation of 0. */
const DEVIATION_FLOOR = 1e-4;

/** Each reward less its group's mean, divided by the deviation of the group, the batch or nothing. */
export function advantagesOf(
  rewards: readonly (readonly number[])[],
  scaling: RewardScaling,
  batchDeviation = deviationOf(rewards.flat()),
): number[][] {
  return rewards.map((group) => {
    const deviation = scaling === 'group' ? deviationOf(group) : batchDeviation;
    const divisor = scaling === 'none' ? 1 : deviation + DEVIATION_FLOOR;
    return group.map((reward) => (reward - mean(group)) / divisor);
  });
}

/**
 * For a group that holds every well-formed answer once, the advantages that make the loss's gradient
 * that of the expected reward, Σ p·R + (1 − Σ p)·`otherwise`, where all other text earns `otherwise`.
 */
export function exactAdvantages(
  rewards: readonly number[],
  chances: readonly number[],
  otherwise: number,
): { advantages: number[]; expected: number } {
  const gains = rewards.map((reward, answer) => at(chances, answer) * (reward - otherwise));
  // The loss is a mean over the group, and the expectation a sum.
  return { advantages: gains.map((gain) => gain * gains.length), expected: otherwise + sum(gains) };
}

export interface LossInputs {
  readonly policy: Scores;
  /** [token]: log-probabilities under the policy that sampled the tokens. */
  readonly old: tf.Tensor;
  /** [token]: the advantage of each token's completion. */
  readonly advantages: tf.Tensor;
  /** Like `policy.all`, under the reference. Absent when `klWeight` is 0. */
  readonly reference: tf.Tensor | undefined;
  readonly clip: number;
  readonly klWeight: number;
}

/**
 * The mean over all completion tokens of
 *
 *     −min(r·A, clip(r, 1 − ε, 1 + ε)·A) + β·KL(reference ‖ policy),   r = p / p_old.
 *
 * The KL is exact, over the whole vocabulary. In this direction it grows without bound as the policy
 * drops an answer that the reference gives, which keeps every answer being sampled.
 */
export function grpoLoss(inputs: LossInputs): {
  loss: tf.Tensor;
  ratio: tf.Tensor;
  kl?: tf.Tensor;
} {
  const { policy, old, advantages, reference, clip, klWeight } = inputs;
  const { gain, ratio } = clippedGain(policy.chosen, old, advantages, clip);
  const objective = operations().mean(gain);
  if (reference === undefined) return { loss: tf.neg(objective), ratio };
  const kl = operations().mean(policy.byToken(operations().divergence(reference, policy.all)));
  return { loss: tf.sub(tf.mul(kl, klWeight), objective), ratio, kl };
}
