import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planEpisodes } from '../../../producers/signal-jobs.ts';
import { packagePath } from '../../../src/base/paths.ts';
import { appendEvents } from '../../../src/log/event-log.ts';
import { query } from '../../../src/store/query.ts';
import { pretrainedWith } from '../../../testing/decisions.ts';
import { feedIn, madeUpEpisode } from '../../../testing/episodes.ts';
import { temporaryFolder, worldOf } from '../../../testing/fixtures.ts';
import { validateDataset } from '../../datasets/validate.ts';
import { generate } from '../../generate.ts';
import type { ProgressEvent } from '../../reporter.ts';

const SHORT = { warmup: 30, duration: 30, horizons: [10], exploration: 0.2, seed: 0 };
const FOREVER = { ...SHORT, scenarios: 'junction', dataset: 'd', forever: true, workers: 1 };

const rowsOf = async (store: string, sql: string) =>
  (await query(await feedIn(store).dataset.at(), sql)).rows;

test('scenarios take turns until a budget, and later runs resume and never meet', async () => {
  const store = temporaryFolder();
  const first = await generate({
    ...FOREVER,
    store,
    scenarios: ['junction', 'corridor'],
    maxRows: 20,
  });
  expect(first.stoppedBy).toBe('rows');
  expect(first.rows).toBeGreaterThanOrEqual(20);
  const turns = await rowsOf(
    store,
    'SELECT count(*) AS n FROM episodes GROUP BY scenario ORDER BY n',
  );
  expect(Number(turns[1]!.n) - Number(turns[0]!.n)).toBeLessThanOrEqual(1);
  const world = await worldOf('junction');
  const planned = planEpisodes(world, { ...SHORT, episodes: 30, policyId: 'greedy' });
  expect(await rowsOf(store, 'SELECT id FROM episodes')).toContainEqual({ id: planned[0]!.id });
  expect(await generate({ ...FOREVER, store, maxRows: 20 })).toMatchObject({ episodes: 0 });
  expect(await generate({ ...FOREVER, store, maxDisk: 0.001 })).toMatchObject({
    stoppedBy: 'disk',
    episodes: 0,
  });

  // What a kill leaves behind.
  const { id, settings } = planned.at(-1)!;
  const episode = { ...settings, scenario: 'junction', manifest: world.manifest, signals: [] };
  const started = { ...madeUpEpisode(id, 'killed')[0]!, episode };
  await appendEvents(feedIn(store).log, 'd', [started]);
  const resumed = await generate({ ...FOREVER, store, maxRows: first.rows + 1 });
  expect(resumed.episodes).toBe(1);
  expect(await rowsOf(store, 'SELECT id FROM episodes')).toContainEqual({ id });

  const both = await Promise.all(
    [1, 2].map(() => generate({ ...FOREVER, store, maxRows: resumed.rows + 8 })),
  );
  const run = [first, resumed, ...both].reduce((total, { episodes }) => total + episodes, 0);
  expect(await rowsOf(store, 'FROM episodes')).toHaveLength(run);
});

test('it follows a model that is replaced, outlasts its absence, and resolves when cancelled', async () => {
  const store = temporaryFolder();
  const policy = join(temporaryFolder(), 'model');
  cpSync(packagePath('pretrained', 'cycle'), policy, { recursive: true });
  const stop = new AbortController();
  let episodes = 0;
  const steps = [
    { when: () => episodes > 0, then: () => rmSync(join(policy, 'model.safetensors')) },
    {
      when: (notice: string) => notice.startsWith('Going on with the model'),
      then: () => cpSync(pretrainedWith('cycle', 'detectors'), policy, { recursive: true }),
    },
    { when: (notice: string) => notice.includes('is now model:'), then: () => undefined },
    {
      // Only the next report of progress has counted all of the first model's episodes.
      when: (notice: string) => notice === '',
      then() {
        const before = episodes;
        steps.push({ when: () => episodes > before + 1, then: () => stop.abort() });
      },
    },
  ];
  const onProgress = (event: ProgressEvent) => {
    if (event.type === 'progress') episodes = parseInt(event.detail ?? '') || episodes;
    if (steps[0]?.when(event.type === 'notice' ? event.message : '')) steps.shift()!.then();
  };
  const result = await generate({ ...FOREVER, store, policy, onProgress, signal: stop.signal });
  expect(result.stoppedBy).toBe('cancel');
  expect(await rowsOf(store, 'SELECT DISTINCT policy FROM episodes')).toHaveLength(2);
  expect(await validateDataset({ datasets: 'd', store })).toMatchObject({ ok: true });
});

test.for([
  [{ forever: false, maxTime: 5 }, /--max-time ends a run of --forever/],
  [{ episodes: 3 }, /Leave out --episodes/],
  [{ maxRows: 5, noMaterialize: true }, /--max-rows counts the rows/],
] as const)('%j is refused', async ([options, message]) => {
  await expect(generate({ ...FOREVER, store: temporaryFolder(), ...options })).rejects.toThrow(
    message,
  );
});
