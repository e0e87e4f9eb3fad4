import { expect, test } from 'vitest';
import { mean } from '../../src/base/collections.ts';
import { bestOf, bestRound, comparedWithBest, type Round } from './record.ts';

const scored = (policy: string, bySeed: number[]) =>
  ({ policy, id: policy, delay: mean(bySeed), scenarios: [], bySeed }) as unknown as Round;

test('in a city, a round takes over by a steady gain, and not by one lucky seed', () => {
  const start = scored('start', [200, 260, 205, 198]);
  const lucky = scored('lucky', [210, 200, 215, 208]);
  const steady = scored('steady', [196, 255, 202, 193]);
  expect(lucky.delay).toBeLessThan(steady.delay);
  expect(bestOf([start, lucky]).policy).toBe('start');
  expect(bestOf([start, lucky, steady]).policy).toBe('steady');
  expect(comparedWithBest({ start, rounds: [lucky] }, lucky)).toMatch(/7.50 s better.*luck/);
});

test('where no round takes over, the best of them has the least delay', () => {
  const start = scored('start', [150, 150, 150, 150]);
  const rounds = [scored('first', [200, 260, 205, 198]), scored('second', [210, 200, 215, 208])];
  expect(bestRound({ start, rounds }).policy).toBe('second');
});
