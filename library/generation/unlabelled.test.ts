import { join } from 'node:path';
import { omit } from 'es-toolkit';
import { expect, test } from 'vitest';
import { materialize } from '../../consumers/materializer.ts';
import { labelledAs, planEpisodes } from '../../producers/signal-jobs.ts';
import { produceEpisode } from '../../producers/signal-producer.ts';
import { readEpisodes } from '../../producers/stored-episode.ts';
import { verifyRow } from '../../producers/verification.ts';
import { signalInvariants } from '../../consumers/signal-invariants.ts';
import { UNLABELLED } from '../../schemas/signals.ts';
import type { Row } from '../../src/base/json.ts';
import { greedy } from '../../src/signals/control/greedy.ts';
import { query } from '../../src/store/query.ts';
import { feedIn } from '../../testing/episodes.ts';
import { temporaryFolder, worldOf } from '../../testing/fixtures.ts';
import { exportDataset } from '../datasets/export.ts';
import { datasetStats } from '../datasets/stats.ts';

const world = await worldOf('junction');
const REQUEST = {
  episodes: 1,
  seed: 0,
  warmup: 30,
  duration: 60,
  horizons: [10],
  policyId: 'greedy',
  exploration: 0.2,
  sample: 0.4,
  snapshots: 2,
};
const jobFor = (changes: object) => planEpisodes(world, { ...REQUEST, ...changes })[0]!;

async function generated(changes: object) {
  const store = temporaryFolder();
  const feed = feedIn(store);
  const production = { log: feed.log, topic: 'd', policy: greedy, continuation: greedy };
  const produced = await produceEpisode(jobFor(changes), { ...production, onProgress() {} });
  const version = await materialize(feed);
  const { rows } = await query(version, 'FROM decisions ORDER BY id');
  return { store, produced, version, rows };
}

test('the setting changes an id only where decisions are sampled, and outlasts relabelling', () => {
  const kept = jobFor({ keepUnlabelled: true });
  const whole = jobFor({ sample: 1 });
  expect(kept.id).not.toBe(jobFor({}).id);
  expect(jobFor({ sample: 1, keepUnlabelled: true }).id).toBe(whole.id);
  expect(labelledAs(world, kept.settings, { keepUnlabelled: false }).id).toBe(kept.id);
  expect(labelledAs(world, kept.settings, { sample: 1 }).id).toBe(whole.id);
});

test.for(['cycle', 'free'])('under %s rules, unlabelled rows are no faults', async (rules) => {
  const plain = await generated({ rules });
  const { store, produced, version, rows } = await generated({ rules, keepUnlabelled: true });
  const labelled = rows.filter(({ failure }) => failure === null);
  const unlabelled = rows.filter(({ failure }) => failure === UNLABELLED);
  const values = (row: Row) => omit(row, ['id', 'episode_id']);
  expect(labelled.map(values)).toEqual(plain.rows.map(values));
  expect(unlabelled[0]).toMatchObject({ outcomes: [], state_file: null, delay_extend: null });
  expect(produced.failures).toBe(0);
  for (const sql of Object.values(signalInvariants))
    expect((await query(version, sql)).rows).toEqual([]);

  const stats = await datasetStats({ datasets: ['d'], store });
  expect(stats).toMatchObject({ rows: rows.length, unlabelled: unlabelled.length, failures: 0 });
  expect(stats.warnings.join()).not.toMatch(/failure/);
  if (rules === 'cycle') {
    const out = join(temporaryFolder(), 'rows.jsonl');
    expect((await exportDataset({ datasets: ['d'], store, out })).rows).toBe(labelled.length);
  }

  const [episode] = (await readEpisodes(version)).values();
  const check = { episode: episode!, world, continuation: greedy, state: undefined };
  const differences = async (row: Row, withEpisode = false) =>
    (await verifyRow(row, { ...check, withEpisode })).differences.map(({ value }) => value);
  expect(await differences(unlabelled.at(-1)!, true)).toEqual([]);
  expect(await differences({ ...unlabelled[0], failure: 'it broke' })).toEqual(['failure']);
  expect(await differences({ ...labelled[1], failure: UNLABELLED, outcomes: [] })).toEqual([
    'failure',
  ]);
});
