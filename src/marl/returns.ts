/** From rewards to what a learner is paid. Lists of lists go by step and then by stream. */
import { at, mean, sum } from '../base/collections.ts';
import { deviationOf } from '../base/statistics.ts';
import type { Settings } from './settings.ts';

/** [i][j]: how much of agent j's reward agent i learns from. It is α to the power of their hops. */
export function spatialDiscount(
  hops: readonly (readonly number[])[],
  {
    alpha,
    reach,
    dividesByNeighbourhood,
  }: Pick<Settings, 'alpha' | 'reach' | 'dividesByNeighbourhood'>,
): number[][] {
  return hops.map((row) => {
    const divisor = dividesByNeighbourhood ? row.filter((steps) => steps <= 1).length : 1;
    return row.map((steps) => (steps <= reach && steps < Infinity ? alpha ** steps / divisor : 0));
  });
}

/** By agent, the weighted sum of all agents' rewards. */
export function shared(
  rewards: readonly number[],
  weights: readonly (readonly number[])[],
): number[] {
  return weights.map((row) => sum(row.map((weight, other) => weight * at(rewards, other))));
}

/**
 * Generalised advantage estimates, and the returns that the critic is fitted to. `values` has one more
 * step than `rewards`. It is used at the time limit too, because traffic does not end there.
 */
export function advantagesOf(
  rewards: readonly (readonly number[])[],
  values: readonly (readonly number[])[],
  { gamma, lambda }: Pick<Settings, 'gamma' | 'lambda'>,
): { advantages: number[][]; returns: number[][] } {
  const advantages: number[][] = [];
  for (let step = rewards.length - 1; step >= 0; step--) {
    const [now, next, later] = [at(values, step), at(values, step + 1), advantages[0]];
    advantages.unshift(
      at(rewards, step).map((reward, stream) => {
        const surprise = reward + gamma * at(next, stream) - at(now, stream);
        return surprise + gamma * lambda * (later?.[stream] ?? 0);
      }),
    );
  }
  const returns = advantages.map((own, step) =>
    own.map((gain, s) => gain + at(at(values, step), s)),
  );
  return { advantages, returns };
}

export function normalised(advantages: readonly (readonly number[])[]): number[][] {
  const all = advantages.flat();
  const [centre, spread] = [mean(all), deviationOf(all) + 1e-8];
  return advantages.map((own) => own.map((advantage) => (advantage - centre) / spread));
}
