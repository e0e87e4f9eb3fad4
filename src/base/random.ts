import { createHash } from 'node:crypto';
import { at } from './collections.ts';

/** Draws uniformly from [0, 1). */
export type Random = () => number;

/**
 * A stream fixed by its key, for example `('explore', seed, signal, time)`. Keyed streams need no
 * saved state, so a fork or a resumed run draws what the unbroken run would. The generator (sfc32)
 * is part of the stored formats: an episode is replayed from its seed.
 */
export function seededRandom(...key: (string | number)[]): Random {
  const digest = createHash('sha256').update(JSON.stringify(key)).digest();
  let a = digest.readInt32LE(0);
  let b = digest.readInt32LE(4);
  let c = digest.readInt32LE(8);
  let counter = digest.readInt32LE(12);
  return () => {
    const result = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return (result >>> 0) / 2 ** 32;
  };
}

export function pick<T>(items: readonly T[], random: Random): T {
  return at(items, Math.floor(random() * items.length));
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/** Steps of this, modulo 1, spread evenly over [0, 1) in any stretch of them. */
export const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** SUMO takes seeds below this. */
export const SEED_LIMIT = 2 ** 31;

/** The seed, from `first` up, that a draw stands for. */
export function seedFrom(first: number, draw: number): number {
  return first + Math.floor(draw * (SEED_LIMIT - first));
}

export function between(low: number, high: number, random: Random): number {
  return low + (high - low) * random();
}

/** Prepares to draw items with probabilities in proportion to their weights. */
export function weightedPicker<T>(
  items: readonly T[],
  weightOf: (item: T, index: number) => number,
): (random: Random) => T {
  let total = 0;
  const totals = items.map((item, index) => (total += weightOf(item, index)));
  return (random) => {
    const drawn = random() * total;
    let low = 0;
    let high = items.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (at(totals, middle) > drawn) high = middle;
      else low = middle + 1;
    }
    return at(items, low);
  };
}

export function standardNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}
