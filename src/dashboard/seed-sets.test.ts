import { expect, test } from 'vitest';
import { seedSetsOf, seedsInWords } from './seed-sets.ts';

test('policies are ranked on seeds that they all have, and the fullest comparison is first', () => {
  const sets = seedSetsOf([
    { policy: 'a', seeds: [1, 2, 3] },
    { policy: 'b', seeds: [2, 3, 4] },
    { policy: 'c', seeds: [3] },
    { policy: 'd', seeds: [10, 11, 12, 13, 14] },
  ]);
  expect(sets.map(({ seeds, ranked }) => `${seedsInWords(seeds)}: ${ranked.join('')}`)).toEqual([
    '2, 3: ab',
    '3: abc',
    '10–14: d',
    '1–3: a',
    '2–4: b',
  ]);
  expect(sets[0]!.unranked).toEqual(['c', 'd']);
});

test('many scattered seeds are counted', () => {
  expect(seedsInWords([1, 3, 5, 7, 9, 11, 13])).toBe('7 from 1 to 13');
});
