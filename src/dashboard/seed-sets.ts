// Means are comparable only over the same seeds, since a seed's traffic may be light or heavy.
import { intersection, isSubset, orderBy, uniqBy } from 'es-toolkit';
import { at } from '../base/collections.ts';

export interface Entrant {
  readonly policy: string;
  /** Those that it was run with, in rising order. */
  readonly seeds: readonly number[];
}

export interface SeedSet {
  readonly seeds: readonly number[];
  /** The policies that were run with all of them, and those that were not. */
  readonly ranked: readonly string[];
  readonly unranked: readonly string[];
}

const MOST_RANGES = 6;

/** As in `7, 8, 101–103`. */
export function seedsInWords(seeds: readonly number[]): string {
  const present = new Set(seeds);
  const ends = seeds.filter((seed) => !present.has(seed + 1));
  const ranges = seeds
    .filter((seed) => !present.has(seed - 1))
    .map((start, index) => {
      const end = at(ends, index);
      return end === start ? `${start}` : `${start}${end === start + 1 ? ', ' : '–'}${end}`;
    });
  if (ranges.length <= MOST_RANGES) return ranges.join(', ');
  return `${seeds.length} from ${at(seeds, 0)} to ${at(seeds, seeds.length - 1)}`;
}

/** The seeds of each policy, and those that two share. The set that compares the most runs is first. */
export function seedSetsOf(entrants: readonly Entrant[]): SeedSet[] {
  const owned = uniqBy(
    entrants.map(({ seeds }) => seeds),
    String,
  );
  const shared = owned.flatMap((one) => owned.map((other) => intersection(one, other)));
  const sets = uniqBy(shared, String)
    .filter((seeds) => seeds.length > 0)
    .map((seeds): SeedSet => {
      const named = (hasAll: boolean): string[] =>
        entrants
          .filter((entrant) => isSubset(entrant.seeds, seeds) === hasAll)
          .map(({ policy }) => policy);
      return { seeds, ranked: named(true), unranked: named(false) };
    });
  return orderBy(
    sets,
    [
      ({ ranked }) => ranked.length > 1,
      ({ ranked, seeds }) => ranked.length * seeds.length,
      ({ seeds }) => seeds[0],
    ],
    ['desc', 'desc', 'asc'],
  );
}
