import { readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { numberedName } from '../src/storage/numbered.ts';
import { appendEvents } from '../src/log/event-log.ts';
import { FileLog } from '../src/log/file-log.ts';
import { partitionOf } from '../src/log/partitioner.ts';
import { compact } from '../src/store/compaction.ts';
import { query } from '../src/store/query.ts';
import { openReference } from '../src/store/references.ts';
import { deleteTag, pinForTraining, putTag } from '../src/store/tags.ts';
import { feedIn, madeUpEpisode } from '../testing/episodes.ts';
import { temporaryFolder } from '../testing/fixtures.ts';
import { materialize } from './materializer.ts';
import { rebuild } from './rebuild.ts';
import { skipExpired } from './skip-expired.ts';
import { trimLog } from './trim.ts';

async function grow(root: string, ...keys: string[]) {
  const feed = feedIn(root);
  for (const key of keys) await appendEvents(feed.log, 'd', madeUpEpisode(key, 'a'));
  await feed.log.append('d', [{ key: keys[0]!, value: 'oops' }]);
  return materialize(feed);
}

/** Three versions, of which the second is tagged. */
async function storeWithTag() {
  const root = temporaryFolder();
  await grow(root, 'a', 'b');
  await putTag(feedIn(root).dataset, await grow(root, 'c'), 'paper', false);
  await grow(root, 'd', 'e');
  return root;
}

async function contents(root: string, ref = 'latest') {
  const version = await openReference(feedIn(root).dataset, ref);
  const tables = ['decisions', 'episodes', 'rejected'];
  return Promise.all(
    tables.map(async (table) => (await query(version, `FROM ${table} ORDER BY ALL`)).rows),
  );
}

async function cutDataFile(root: string, index: number) {
  const { delta, snapshot } = (await feedIn(root).dataset.at()).primary;
  truncateSync(delta.pathOf(snapshot.files[index]!), 5);
}

const tableIn = (root: string, ...parts: string[]) => join(root, 'datasets', 'd', ...parts);

test.for([
  ['nothing', () => undefined, []],
  ['a data file after the tag', (root: string) => cutDataFile(root, 2), []],
  ['a data file of the tag', (root: string) => cutDataFile(root, 0), ['paper']],
  [
    'a commit',
    (root: string) =>
      writeFileSync(tableIn(root, 'episodes', '_delta_log', numberedName(1, 'json')), '{'),
    ['paper'],
  ],
  [
    'the primary table',
    (root: string) => rmSync(tableIn(root, 'decisions'), { recursive: true }),
    ['paper'],
  ],
] as const)(
  'after damage to %s, the log gives the same rows and tags',
  async ([, damage, restoredTags]) => {
    const root = await storeWithTag();
    const before = [await contents(root), await contents(root, 'paper')];
    expect(before.map(([decisions]) => decisions!.length)).toEqual([10, 6]);
    await damage(root);
    expect(await rebuild(feedIn(root))).toMatchObject({ restoredTags, lostTags: [] });
    expect([await contents(root), await contents(root, 'paper')]).toEqual(before);
    expect((await grow(root, 'a', 'f')).rows).toBe(12);
    expect(readdirSync(tableIn(root)).filter((name) => /^\.|rebuild/.test(name))).toEqual([]);
  },
);

test('a damaged log stops a rebuild, and leaves the dataset as it was', async () => {
  const root = await storeWithTag();
  const before = await contents(root);
  truncateSync(join(root, 'log', 'd', String(partitionOf('e', 8)), numberedName(0, 'segment')), 40);
  await expect(rebuild(feedIn(root))).rejects.toThrow(/The log is damaged/);
  expect(await contents(root)).toEqual(before);
});

test('a trim keeps open attempts, and a rebuild then goes back to it and no further', async () => {
  const root = await storeWithTag();
  const feed = feedIn(root);
  const slow = madeUpEpisode('slow', 'a');
  await appendEvents(feed.log, 'd', slow.slice(0, 3));
  await grow(root, 'f');
  const planned = await trimLog(feed, true);
  expect(await trimLog(feedIn(root), false)).toMatchObject({ bytes: planned.bytes });
  expect((await trimLog(feed, true)).bytes).toBe(0);
  await appendEvents(feed.log, 'd', slow.slice(3));
  expect((await grow(root, 'g')).rows).toBe(16);
  const before = await contents(root);

  await cutDataFile(root, 4);
  expect(await rebuild(feedIn(root))).toMatchObject({ keptVersion: 3 });
  expect(await contents(root)).toEqual(before);
  await compact(feed.dataset, 2 ** 20);
  rmSync(tableIn(root), { recursive: true });
  await expect(rebuild(feedIn(root))).rejects.toThrow(/cannot be rebuilt: the start of its log/);
  await expect(materialize(feedIn(root))).rejects.toThrow(/has lost its records from offset 0/);
});

test('a producer that was idle during a trim loses nothing', async () => {
  const root = temporaryFolder();
  const { log } = feedIn(root);
  await appendEvents(log, 'd', madeUpEpisode('a', 'a'));
  await grow(root, 'a');
  await trimLog(feedIn(root), false);
  await log.append('d', [{ key: 'a', value: 'late' }]);
  const { rows } = await query(await materialize(feedIn(root)), 'SELECT excerpt FROM rejected');
  expect(rows).toEqual([{ excerpt: 'oops' }, { excerpt: 'late' }]);
});

test('the log is not trimmed while the dataset is damaged', async () => {
  const root = await storeWithTag();
  await cutDataFile(root, 0);
  await expect(trimLog(feedIn(root), false)).rejects.toThrow(/has 5 bytes/);
  expect((await rebuild(feedIn(root))).version.rows).toBe(10);
});

test('a log that has lost its tail is noticed, even behind a held offset', async () => {
  const root = temporaryFolder();
  await appendEvents(feedIn(root).log, 'd', madeUpEpisode('b', 'abandoned').slice(0, 2));
  await feedIn(root).log.append(
    'd',
    madeUpEpisode('a', 'a').map((event) => ({ key: 'b', value: JSON.stringify(event) })),
  );
  expect((await materialize(feedIn(root))).position!.offsets.get(partitionOf('b', 8))).toBe(0);
  rmSync(join(root, 'log', 'd', String(partitionOf('b', 8)), numberedName(2, 'segment')));
  for (const work of [materialize, rebuild])
    await expect(work(feedIn(root))).rejects.toThrow(/ends at offset 2, though 8 were read/);
  await feedIn(root).log.append('d', Array(6).fill({ key: 'b', value: 'other' }));
  await expect(rebuild(feedIn(root))).rejects.toThrow(/gives 0 rows, and the dataset has 2/);
});

test('a damaged checkpoint is no reason to set the tables aside', async () => {
  const root = await storeWithTag();
  await compact(feedIn(root).dataset, 2 ** 20);
  truncateSync(tableIn(root, 'decisions', '_delta_log', numberedName(3, 'checkpoint.parquet')), 9);
  await expect(rebuild(feedIn(root))).rejects.toThrow(/checkpoint .* Delete it/);
});

test('expired records are passed over only on request, and leave a row', async () => {
  const root = await storeWithTag();
  const feed = feedIn(root);
  await appendEvents(feed.log, 'd', madeUpEpisode('lost', 'a'));
  await new FileLog(join(root, 'log')).trim('d', new Map([[partitionOf('lost', 8), Infinity]]));
  await expect(materialize(feed)).rejects.toThrow(/--skip-expired/);
  await skipExpired(feed);
  const version = await grow(root, 'lost');
  expect(version.rows).toBe(12);
  expect((await query(version, "FROM rejected WHERE reason LIKE '%expired%'")).rows).toHaveLength(
    1,
  );
});

test("a model's pin stays with its rows when a rebuild gives their number to others", async () => {
  const root = await storeWithTag();
  await pinForTraining(feedIn(root).dataset, await feedIn(root).dataset.at(1));
  const trainedOn = await contents(root, 'trained-1');
  await deleteTag(feedIn(root).dataset, 'paper');
  rmSync(tableIn(root, 'decisions'), { recursive: true });
  const { version } = await rebuild(feedIn(root));
  expect(version).toMatchObject({ version: 1, rows: 10 });
  await pinForTraining(feedIn(root).dataset, version);
  expect(await contents(root, 'trained-1')).toEqual(trainedOn);
  expect(await contents(root, 'trained-1-2')).toEqual(await contents(root));
});

test('a tag does not serve another version that took its number', async () => {
  const root = await storeWithTag();
  for (const version of [1, 2])
    rmSync(tableIn(root, 'decisions', '_delta_log', numberedName(version, 'json')));
  expect((await materialize(feedIn(root))).version).toBe(1);
  await expect(contents(root, 'paper')).rejects.toThrow(/has been deleted/);
  expect(await rebuild(feedIn(root))).toMatchObject({ restoredTags: ['paper'] });
});
