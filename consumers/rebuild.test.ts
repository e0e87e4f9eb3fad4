import { readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { numberedName } from '../src/base/files.ts';
import { appendEvents } from '../src/log/event-log.ts';
import { partitionOf } from '../src/log/partitioner.ts';
import { compact } from '../src/store/compaction.ts';
import { query } from '../src/store/query.ts';
import { openReference } from '../src/store/references.ts';
import { putTag } from '../src/store/tags.ts';
import { feedIn, madeUpEpisode } from '../testing/episodes.ts';
import { temporaryFolder } from '../testing/fixtures.ts';
import { materialize } from './materializer.ts';
import { rebuild } from './rebuild.ts';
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
