/** Lists of lists go by step and then by stream. */
import { at, mean } from '../base/collections.ts';
import { deviationOf } from '../base/statistics.ts';

/**
 * Generalised advantage estimates, and the returns that the critic is fitted to. `values` has one more
 * step than `rewards`. It is 0 there if nothing follows.
 */
export function generalisedAdvantages(
  rewards: readonly (readonly number[])[],
  values: readonly (readonly number[])[],
  { gamma, lambda }: Readonly<Record<'gamma' | 'lambda', number>>,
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
