import { expect, onTestFinished, test, vi } from 'vitest';
import { materialize } from '../../consumers/materializer.ts';
import { scenarioWith, temporaryFolder } from '../../testing/fixtures.ts';
import { edgeGenerate } from '../edge/generate.ts';
import { openEnvironment } from '../marl/environment.ts';
import { Workspace } from '../workspace.ts';
import { dataSourceOf } from './data-source.ts';

const store = temporaryFolder();
const workspace = new Workspace({ store, log: 'file' });

/** A slow log gives no answer at first, so this asks again, as a page does. */
async function rowsComing(dataset: string) {
  const source = dataSourceOf(workspace, '');
  return (await vi.waitUntil(() => source.backlog(dataset), { timeout: 60_000 })).rows;
}

test('the offloads that are still in the log are counted', async () => {
  const site = { vehicles: 12, edges: 3, slots: 4 };
  await edgeGenerate({ store, ...site, episodes: 1, dataset: 'edge', noMaterialize: true });
  const coming = await rowsComing('edge');
  const { rows } = await materialize((await workspace.known('edge'))!);
  expect(rows).toBeGreaterThan(site.slots);
  expect(coming).toBe(rows);
});

test('so are the transitions of an environment that is still open', async () => {
  const environment = await openEnvironment(scenarioWith(), { store, record: 'team' });
  onTestFinished(() => environment.close());
  await environment.reset([1]);
  for (const phase of [0, 1, 1]) await environment.step([[phase]]);
  await environment.reset([2]);
  expect(await rowsComing('team')).toBe(3);
});
