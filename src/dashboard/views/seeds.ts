import { counted, shortList } from '../../base/format.ts';
import { contentId } from '../../base/hash.ts';
import type { Control, Data } from '../page.ts';
import type { PageRequest } from '../page-request.ts';
import { type Entrant, seedSetsOf, seedsInWords } from '../seed-sets.ts';

const MOST_SETS = 50;
const MOST_NAMED = 5;

export interface ChosenSeeds {
  readonly seeds: readonly number[];
  /** None if there is no choice. */
  readonly controls: readonly Control[];
  /** Sentences that name the seeds, and the policies that lack some of them. */
  readonly text: string;
}

/** Ends a query on runs with a `seed`: it keeps the chosen seeds, of the policies that have them all. */
export function onSeedsSql({ seeds }: Pick<ChosenSeeds, 'seeds'>, policy: string): string {
  return `WHERE seed IN (${seeds.join(', ')}) QUALIFY count(DISTINCT seed) OVER (PARTITION BY ${policy}) = ${seeds.length}`;
}

/** Reads the page's choice of seeds. `entrants` has a `policy` and its `seeds` in each row. */
export function chooseSeeds(request: PageRequest, entrants: Data): ChosenSeeds {
  const options = seedSetsOf(entrants.rows as unknown as Entrant[])
    .slice(0, MOST_SETS)
    .map((set) => ({
      ...set,
      value: contentId(set.seeds).slice(0, 8),
      label: `${seedsInWords(set.seeds)} (${counted(set.ranked.length, 'policy', 'policies')})`,
    }));
  const [{ seeds, unranked }, control] = request.choose('Seeds', 'seeds', options, ['against']);
  const leftOut =
    unranked.length > 0
      ? ` Not run with all of these, and so left out: ${shortList(unranked, MOST_NAMED)}.`
      : '';
  return {
    seeds,
    controls: options.length > 1 ? [control] : [],
    text: `Seeds: ${seedsInWords(seeds)}.${leftOut}`,
  };
}
