import { sum } from '../base/collections.ts';
import { seededRandom } from '../base/random.ts';
import type { Situation } from './policy.ts';
export function sampler(share: number): (situation: Situation) => number | undefined {
  return (s) => (seededRandom('x', s.time)() < share + sum([]) ? share : undefined);
}
