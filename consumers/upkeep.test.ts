import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { appendEvents } from '../src/log/event-log.ts';
import { query } from '../src/store/query.ts';
import { openReference } from '../src/store/references.ts';
import { deleteTag, putTag } from '../src/store/tags.ts';
import { validate } from '../src/store/validation.ts';
import { versionsUpTo } from '../src/store/version-list.ts';
import { feedIn, madeUpEpisode } from '../testing/episodes.ts';
import { temporaryFolder } from '../testing/fixtures.ts';
import { follow } from './follower.ts';
import { materialize } from './materializer.ts';
import type { Feed } from './projection.ts';
import { rebuild } from './rebuild.ts';
import { Upkeep } from './upkeep.ts';

const NEVER = new AbortController().signal;

/** Makes a version of each episode. */
async function grow(feed: Feed, from: number, to: number) {
  for (const index of range(from, to))
    await appendEvents(feed.log, 'd', madeUpEpisode(`e${index}`, `attempt ${index}`, 1));
  return materialize(feed, { rowsPerVersion: 1 });
}

const count = (folder: string, pattern: RegExp) =>
  readdirSync(folder, { recursive: true }).filter((name) => pattern.test(String(name))).length;

test('upkeep leaves a few files, commits and events, and all that a tag needs', async () => {
  const root = temporaryFolder();
  const feed = feedIn(root);
  const { dataset } = feed;
  const upkeep = new Upkeep(feed, { retainHours: 0, keptCommits: 2 });
  await putTag(dataset, await grow(feed, 0, 2), 'early', false);
  const stale = feedIn(root).dataset;
  const staleBase = await stale.at();
  await grow(feed, 2, 15);
  await upkeep.run(NEVER);
  expect(await dataset.latestVersion()).toBe(14);
  await grow(feed, 15, 16);
  await upkeep.run(NEVER);

  const decisions = `${root}/datasets/d/decisions`;
  expect(count(decisions, /^part-/)).toBe(3);
  expect(count(decisions, /\d\.json$/)).toBe(3);
  expect(count(`${root}/log`, /\.segment$/)).toBe(0);
  const fresh = feedIn(root);
  const open = (ref: string) => openReference(fresh.dataset, ref);
  const ids = async (ref: string) => (await query(await open(ref), 'SELECT id FROM episodes')).rows;
  expect([(await ids('early')).length, (await ids('latest')).length]).toEqual([2, 16]);
  await expect(open('5')).rejects.toThrow(/d@5 had no tag/);
  expect(await versionsUpTo(await open('latest'))).toMatchObject([
    { version: 1, rows: 2, rowsAdded: 1, tags: ['early'], vacuumed: false },
    { version: 15, rows: 16, vacuumed: true },
    { version: 16, rows: 16, operation: 'optimize', vacuumed: false },
  ]);

  // The name of the commit after the tagged one is free again.
  const late = stale.commit(staleBase, { operation: 'WRITE' }, () => true);
  await expect(late).rejects.toThrow(/Version 2 .* has expired/);
  expect(await stale.latestVersion()).toBe(16);

  await deleteTag(dataset, 'early');
  const { primary } = await grow(feed, 16, 17);
  // The log may be the only sound copy of a row.
  const newest = primary.delta.pathOf(primary.snapshot.files.at(-1)!);
  const sound = readFileSync(newest);
  const time = new Date(primary.snapshot.files.at(-1)!.modificationTime);
  writeFileSync(newest, sound.with(10, sound[10]! ^ 1));
  utimesSync(newest, time, time);
  await expect(upkeep.expire(NEVER)).rejects.toThrow(/checksum/);
  expect(count(`${root}/log`, /\.segment$/)).toBe(1);
  writeFileSync(newest, sound);
  await upkeep.expire(NEVER);
  expect(count(decisions, /^part-/)).toBe(2);
  expect(count(decisions, /\d\.json$/)).toBe(2);
  await expect(open('1')).rejects.toThrow(/had no tag/);
  const { version } = await rebuild(fresh);
  expect(version.rows).toBe(17);
  const findings = await validate(fresh.store, fresh.dataset, version);
  expect(findings.slice(0, 4).map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'ok']);
});

test('a follower compacts, and by default keeps the versions and the events of a day', async () => {
  const root = temporaryFolder();
  const feed = feedIn(root);
  await grow(feed, 0, 16);
  const stop = new AbortController();
  const latest = await follow(feed, {
    signal: stop.signal,
    intervalMs: 0,
    onProgress: ({ version }) => void (version.version > 15 && stop.abort()),
  });
  expect(latest.primary.snapshot.files).toHaveLength(1);
  await new Upkeep(feed).expire(NEVER);
  expect((await query(await openReference(feed.dataset, '0'), 'FROM decisions')).rows).toHaveLength(
    1,
  );
  expect(count(`${root}/log`, /\.segment$/)).toBe(16);
});
