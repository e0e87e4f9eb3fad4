import { join } from 'node:path';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dedupeDataset } from '../library/datasets/dedupe.ts';
import { exportDataset } from '../library/datasets/export.ts';
import { importDataset } from '../library/datasets/import.ts';
import { validateDataset } from '../library/datasets/validate.ts';
import { generate } from '../library/generate.ts';
import type { ProgressEvent } from '../library/reporter.ts';
import { verify } from '../library/verify.ts';
import { planEpisodes } from '../producers/signal-jobs.ts';
import { produceEpisode } from '../producers/signal-producer.ts';
import type { SignalEvent } from '../schemas/signals.ts';
import { appendEvents } from '../src/log/event-log.ts';
import { withoutDoubles } from '../src/signals/models/doubles.ts';
import { greedy } from '../src/signals/control/greedy.ts';
import { query } from '../src/store/query.ts';
import { putTag } from '../src/store/tags.ts';
import { type Source, unionOf } from '../src/store/union.ts';
import { feedIn } from '../testing/episodes.ts';
import { temporaryFolder, worldOf } from '../testing/fixtures.ts';
import { materialize } from './materializer.ts';
import { rebuild } from './rebuild.ts';

const world = await worldOf('junction');
const SETTINGS = {
  episodes: 1,
  seed: 0,
  warmup: 40,
  duration: 40,
  horizons: [10],
  exploration: 0.2,
};

async function eventsOf(changes: object) {
  const { log } = feedIn(temporaryFolder());
  const [job] = planEpisodes(world, { ...SETTINGS, policyId: 'greedy', ...changes });
  const production = { log, topic: 'd', policy: greedy, continuation: greedy, onProgress() {} };
  await produceEpisode(job!, production);
  const events: SignalEvent[] = [];
  for await (const records of log.read('d', new Map()))
    events.push(...records.map(({ value }) => JSON.parse(String(value))));
  return events;
}

const short = await eventsOf({});
const long = await eventsOf({ duration: 80 });
const decisionsIn = (events: SignalEvent[]) =>
  events.filter(({ type }) => type === 'decision-point').length;

/** As a release wrote them that did not look for doubles. */
const fromBefore = (events: SignalEvent[]) =>
  JSON.parse(JSON.stringify(events).replaceAll(',"earlier_runs":0', '')) as SignalEvent[];

/** A dataset with a version for each list of events. */
async function datasetOf(...versions: SignalEvent[][]) {
  const store = temporaryFolder();
  const feed = feedIn(store);
  for (const { bytes } of world.scenario.files) await feed.store.putBlob(bytes);
  for (const events of versions) {
    await appendEvents(feed.log, 'd', events);
    await materialize(feed);
  }
  return { store, feed, version: await feed.dataset.at() };
}

const idsOf = async (source: Source, where = 'true') =>
  (await query(source, `SELECT id FROM decisions WHERE ${where} ORDER BY id`)).rows;

test('a second run adds the decisions that the first lacks, and says so', async () => {
  const { store, feed, version: first } = await datasetOf(long);
  const notices: string[] = [];
  const onProgress = (event: ProgressEvent) => {
    if (event.type === 'notice') notices.push(event.message);
  };
  const options = { ...SETTINGS, scenarios: 'junction', dataset: 'd', store, onProgress };
  const again = await generate({ ...options, warmup: 30, duration: 120, backend: 'traci' });
  expect(again.doubles).toBe(first.rows);
  expect(notices.join()).toContain(`${first.rows} decisions were in d already`);
  const version = await feed.dataset.at();
  expect(await idsOf(version, 'exact')).toEqual(await idsOf(first));
  const { rows } = await query(version, 'SELECT DISTINCT sim_time FROM decisions');
  expect(rows.length).toBe(version.rows);
  expect(version.rows).toBeGreaterThan(first.rows);
  expect(await verify({ datasets: 'd', store, sample: 2 })).toMatchObject({ mismatched: 0 });
});

test('the same rows stay in any order, and also where two writers race', async () => {
  const expected = await idsOf((await datasetOf(short, long)).version);
  expect(expected.length).toBe(decisionsIn(long));
  const reversed = await datasetOf(long, short);
  expect(await idsOf(reversed.version)).toEqual(expected);
  expect(await validateDataset({ datasets: 'd', store: reversed.store })).toMatchObject({
    ok: true,
  });

  // Each writer reads a partition of its own, so that neither is out of date by its offsets.
  const { store, feed } = await datasetOf();
  await appendEvents(feed.log, 'd', [...short, ...long]);
  const used = [...(await feed.log.extents('d')).entries()].filter(([, { end }]) => end > 0);
  expect(used.length).toBe(2);
  await Promise.all(
    used.map(([partition, { end }]) =>
      materialize(feedIn(store), { until: new Map([[partition, end]]) }),
    ),
  );
  expect(await idsOf(await feed.dataset.at())).toEqual(expected);
});

test('a label replaces the lack of one, and another kind of label or other traffic is no double', async () => {
  const sampled = await eventsOf({ sample: 0.3, keepUnlabelled: true });
  const { version } = await datasetOf(sampled, long);
  expect(version.rows).toBe(decisionsIn(long));
  expect(await idsOf(version, 'failure IS NOT NULL')).toEqual([]);

  const others = [...(await eventsOf({ horizons: [20] })), ...(await eventsOf({ exploration: 1 }))];
  const mixed = (await datasetOf([...short, ...others])).version;
  expect(mixed.rows).toBe(decisionsIn([...short, ...others]));
});

test('an import adds only the decisions that no episode of the dataset has', async () => {
  const file = join(temporaryFolder(), 'rows.jsonl');
  await exportDataset({ datasets: 'd', store: (await datasetOf(long)).store, out: file });
  const { store } = await datasetOf(short);
  expect(await importDataset({ datasets: 'd', file, store })).toMatchObject({
    rows: decisionsIn(long),
    skipped: decisionsIn(short),
  });

  // An earlier release exported doubles, and a user may generate what was imported.
  const lines = readFileSync(file, 'utf8');
  const key = long[0]!.key;
  writeFileSync(file, lines + lines.replaceAll(key, 'f'.repeat(key.length)));
  const into = { store: temporaryFolder(), dataset: 'd' };
  for (const imported of [decisionsIn(long), 0])
    expect(await importDataset({ datasets: 'd', file, store: into.store })).toMatchObject({
      imported,
    });
  const again = await generate({ scenarios: ['junction'], ...SETTINGS, ...into });
  expect(again).toMatchObject({ rows: decisionsIn(long), episodesRun: 0 });
  const out = 's3://bucket/rows.jsonl';
  await expect(exportDataset({ datasets: 'd', store, out })).rejects.toThrow(/Only a store can/);
});

test('a decision that several datasets hold counts once among them', async () => {
  const { store, feed, version: longer } = await datasetOf(long);
  const file = join(store, 'rows.jsonl');
  await exportDataset({ datasets: 'd', store, out: file });
  await importDataset({ datasets: 'imported', file, store });
  const imported = await feed.store.dataset('imported', longer.kind).at();
  const shorter = { ...(await datasetOf(short)).version, name: 'shorter' };
  for (const versions of [
    [longer, shorter, imported],
    [imported, { ...imported, name: 'copy' }],
  ]) {
    const union = unionOf(versions);
    const { where } = await withoutDoubles(union, 'true');
    expect(await idsOf(union, where)).toHaveLength(longer.rows);
  }
});

test('doubles from an earlier release stay whole, are found, are not learned from, and can be removed', async () => {
  const { store, feed, version } = await datasetOf(fromBefore([...short, ...long]));
  const options = { datasets: 'd', store };
  expect(version.rows).toBe(decisionsIn([...short, ...long]));
  await putTag(feed.dataset, version, 'doubled', false);
  expect((await validateDataset(options)).verdict).toMatch(/has doubles.*dataset dedupe d`/);
  const learned = await idsOf(version, (await withoutDoubles(version, 'true')).where);
  const both = unionOf([version, { ...version, name: 'e' }]);
  expect(await idsOf(both, (await withoutDoubles(both, "dataset = 'e'")).where)).toEqual(learned);
  const out = `${temporaryFolder()}/d.csv`;
  expect(await exportDataset({ ...options, out })).toMatchObject({ rows: learned.length });

  expect(await dedupeDataset(options)).toMatchObject({ removed: decisionsIn(short) });
  expect(await idsOf(await feed.dataset.at())).toEqual(learned);
  await appendEvents(feed.log, 'd', await eventsOf({ duration: 100 }));
  const grown = await materialize(feed);
  const expected = await idsOf(grown);
  expect(expected).toEqual(expect.arrayContaining(learned));
  await putTag(feed.dataset, grown, 'cured', false);

  rmSync(join(store, 'datasets', 'd', 'decisions'), { recursive: true });
  const rebuilt = await rebuild(feedIn(store));
  expect(rebuilt.restoredTags).toEqual(['doubled', 'cured']);
  expect(await idsOf(rebuilt.version)).toEqual(expected);
  expect(await validateDataset(options)).toMatchObject({ ok: true });
});
