import { expect, test } from 'vitest';
import { configuration, scenarioWith, temporaryFolder } from '../../testing/fixtures.ts';
import { generate } from '../generate.ts';
import { marlCompare } from './compare.ts';

test('comparisons from rows with two training seeds share a folder', async () => {
  const scenarios = [scenarioWith({ 'a.sumocfg': configuration('<end value="60"/>') })];
  const shared = { store: temporaryFolder(), scenarios, interval: 5, yellow: 2, workers: 1 };
  const rows = { episodes: 1, warmup: 20, duration: 20, horizons: [15] };
  await generate({ ...shared, ...rows, dataset: 'rows', rules: 'free' });
  const out = temporaryFolder();
  for (const seed of [0, 1]) {
    const { sections } = await marlCompare({
      ...shared,
      out,
      seed,
      from: 'rows',
      parts: ['algorithms'],
      algorithms: ['ia2c'],
      objectives: ['queue'],
      policy: ['greedy'],
      steps: 2,
      seeds: [2000],
      validationSeeds: [1000],
      validatedOnly: true,
      device: 'wasm',
    });
    expect(sections).toMatchObject([{ trainingSeeds: [seed] }]);
  }
});
