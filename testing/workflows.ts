import type { PooledEntry } from '../schemas/workflows.ts';
import { LimitPassed } from '../src/workflows/language/meter.ts';
import { runSearch, type Search } from '../src/workflows/run-search.ts';
import { SearchFolder } from '../src/workflows/search-folder.ts';
import type { SearchSettings } from '../src/workflows/settings.ts';
import type { Task } from '../src/workflows/task.ts';
import { temporaryFolder } from './fixtures.ts';

/** Nothing to do with traffic: "return 7" scores 0.7, and a number above 10 passes a limit. */
export const TENTHS: Task = {
  name: 'tenths',
  goal: 'Return a large number.',
  root: 'return 1',
  vocabulary: { constants: new Map(), operators: new Map(), gives: 'number' },
  sample: (random) => `return ${Math.floor(10 * random())}`,
  score([line]) {
    const value = line?.value.kind === 'literal' ? Number(line.value.value) : 0;
    if (value > 10) return Promise.reject(new LimitPassed('10'));
    return Promise.resolve({ score: value / 10, misses: [], calls: 0, tokens: 0 });
  },
};

export async function searchTenths(
  search: Pick<Search, 'writer'> & Partial<Search>,
  changes: Partial<SearchSettings> = {},
) {
  const entries: PooledEntry[] = [];
  const folder = await SearchFolder.claim(temporaryFolder(), {}, false);
  await runSearch(
    {
      task: TENTHS,
      isFrozen: false,
      folder,
      onProgress() {},
      journal: {
        record: async (more) => void entries.push(...more),
        async *recall() {
          yield* entries;
        },
      },
      ...search,
    },
    {
      seed: 0,
      epochs: 1,
      flatEpochs: 0,
      episodes: 1,
      rounds: 5,
      attempts: 2,
      evaluations: Infinity,
      growEvery: Infinity,
      poolSize: 100,
      eviction: 'oldest',
      ...changes,
    },
  );
  return { entries, epochs: folder.card.epochs };
}
