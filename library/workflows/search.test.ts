import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scenarioWith, temporaryFolder } from '../../testing/fixtures.ts';
import { generate } from '../generate.ts';
import { searchWorkflows } from './search.ts';

test('a search does not go on with other scenarios or growths than it began with', async () => {
  const shared = { store: temporaryFolder(), workers: 1 };
  const first = scenarioWith();
  const rows = { dataset: 'rows', episodes: 1, warmup: 30, duration: 60, horizons: [15] };
  await generate({ ...shared, ...rows, scenarios: [first] });
  const out = join(temporaryFolder(), 'search');
  const size = { writer: 'random', episodes: 1, epochs: 1, leaders: 0 };
  const search = (changes = {}) =>
    searchWorkflows({ ...shared, ...size, datasets: ['rows'], scenario: [first], out, ...changes });
  const { searchId } = await search();
  await expect(search({ scenario: ['junction'] })).rejects.toThrow(
    'whose scenario is a, not junction',
  );
  await expect(search({ leaders: 1, growEvery: 5 })).rejects.toThrow('whose growEvery is unset');
  expect(await search({ epochs: 2 })).toMatchObject({ searchId, epochs: { length: 2 } });
});
