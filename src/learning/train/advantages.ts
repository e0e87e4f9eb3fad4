import { sum } from 'es-toolkit';
import { at, mean } from '../../base/collections.ts';
import { deviationOf } from '../../base/statistics.ts';
import type { RewardScaling } from '../settings.ts';

/**
 * Generalised advantage estimates, and the returns that the critic is fitted to. `values` has one more
 * step than `rewards`. It is 0 there if nothing follows. Lists of lists go by step and then by stream.
 */
export function generalisedAdvantages(
  rewards: readonly (readonly number[])[],
  values: readonly (readonly number[])[],
  { gamma, lambda }: Readonly<Record<'gamma' | 'lambda', number>>,
): { advantages: number[][]; returns: number[][] } {
  const advantages: number[][] = [];
  for (let step = rewards.length - 1; step >= 0; step--) {
    const now = at(values, step);
    const next = at(values, step + 1);
    const later = advantages[0];
    advantages.unshift(
      at(rewards, step).map((reward, stream) => {
        const tdError = reward + gamma * at(next, stream) - at(now, stream);
        return tdError + gamma * lambda * (later?.[stream] ?? 0);
      }),
    );
  }
  const returns = advantages.map((ofStep, step) =>
    ofStep.map((gain, s) => gain + at(at(values, step), s)),
  );
  return { advantages, returns };
}

export function normalised(advantages: readonly (readonly number[])[]): number[][] {
  const all = advantages.flat();
  const centre = mean(all);
  const spread = deviationOf(all) + 1e-8;
  return advantages.map((ofStep) => ofStep.map((advantage) => (advantage - centre) / spread));
}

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
  probs: readonly number[],
  otherwise: number,
): { advantages: number[]; expected: number } {
  const gains = rewards.map((reward, answer) => at(probs, answer) * (reward - otherwise));
  // The loss is a mean over the group, and the expectation a sum.
  return { advantages: gains.map((gain) => gain * gains.length), expected: otherwise + sum(gains) };
}
