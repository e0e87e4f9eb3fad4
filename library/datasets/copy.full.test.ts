import { readdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { materialize } from '../../consumers/materializer.ts';
import { rebuild } from '../../consumers/rebuild.ts';
import { rejectedTable } from '../../schemas/rejected.ts';
import { appendEvents } from '../../src/log/event-log.ts';
import { Disk } from '../../src/storage/disk.ts';
import { compact } from '../../src/store/compaction.ts';
import { rowsOfTable } from '../../src/store/dataset.ts';
import { openReference } from '../../src/store/references.ts';
import { fingerprintOf, putTag } from '../../src/store/tags.ts';
import { vacuum } from '../../src/store/vacuum.ts';
import { runJson } from '../../testing/cli.ts';
import { feedIn, madeUpEpisode } from '../../testing/episodes.ts';
import { temporaryFolder } from '../../testing/fixtures.ts';
import { runPython } from '../../testing/python.ts';
import { newPrefix, useS3 } from '../../testing/s3.ts';
import { copyDataset, generate, validateDataset, verify } from '../index.ts';

useS3();

const copy = (store: string, to: string, reference = 'd') =>
  copyDataset({ datasets: [reference], store, to });
const open = (root: string, ref = 'latest') => openReference(feedIn(root).dataset, ref);
const tag = async (root: string, ref: string, name: string) =>
  putTag(feedIn(root).dataset, await open(root, ref), name, false);
const isValid = async (store: string) => (await validateDataset({ datasets: ['d'], store })).ok;

/** One version for each episode. */
async function grow(root: string, ...keys: string[]) {
  const feed = feedIn(root);
  for (const key of keys) {
    await appendEvents(feed.log, 'd', madeUpEpisode(key, key));
    await materialize(feed);
  }
  return root;
}

async function expectSame(source: string, to: string, ...refs: string[]) {
  const stateOf = async (root: string, ref: string) => {
    const opened = await open(root, ref);
    return [opened.version, await fingerprintOf(opened)];
  };
  for (const ref of refs) expect(await stateOf(to, ref), ref).toEqual(await stateOf(source, ref));
}

async function squeeze(root: string) {
  const { dataset } = feedIn(root);
  await compact(dataset, 2 ** 20);
  await vacuum(dataset, { cutoff: Infinity, dryRun: false, keptCommits: 1 });
}

test('a dataset goes through buckets with its scenario, and grows there without doubles', async () => {
  const source = temporaryFolder();
  const bucket = newPrefix();
  const other = newPrefix();
  const folder = temporaryFolder();
  const short = { scenarios: ['junction'], dataset: 'd', warmup: 60, duration: 40, workers: 1 };
  await generate({ ...short, store: source, episodes: 1 });
  await tag(source, '0', 'first');
  await grow(source, 'a', 'b', 'c');
  const { rows } = await open(source);
  const result = await runJson(['dataset', 'copy', 'd', '--store', source, '--to', bucket]);
  expect(result).toMatchObject({ dataset: 'd', version: 3, rows, tags: ['first'], filesSent: 8 });
  await copy(bucket, other);
  await copy(other, folder, 'd@first');
  expect(readdirSync(join(process.env.GREENFORK_S3_CACHE!, 'files'))).toEqual([]);
  expect(await verify({ datasets: ['d'], store: folder, sample: 1 })).toMatchObject({
    checked: 1,
    mismatched: 0,
  });
  await expectSame(source, other, 'latest', 'first');

  const table = `${other}/datasets/d/decisions`;
  const steps = JSON.stringify([
    [table, 'read'],
    [table, 'read', 0],
  ]);
  expect(await runPython('other_engine.py', [steps])).toMatchObject([
    { version: 3, ids: { length: rows } },
    { version: 0, ids: { length: rows - 6 } },
  ]);

  await grow(bucket, 'c', 'd');
  expect((await open(bucket)).rows).toBe(rows + 2);
  expect(await copy(bucket, source)).toMatchObject({ version: 4, filesSent: 2, blobsSent: 0 });
  await grow(source, 'd', 'e');
  expect((await open(source)).rows).toBe(rows + 4);
  expect(await isValid(source)).toBe(true);
});

test('a later copy sends what is new or damaged, and the copy can be kept up and rebuilt', async () => {
  const source = await grow(temporaryFolder(), 'a', 'b', 'c');
  const to = temporaryFolder();
  await copy(source, to);
  await tag(to, 'latest', 'theirs');
  expect(await copy(source, to)).toMatchObject({ version: 2, bytesSent: 0 });
  await grow(source, 'd', 'e');
  await tag(source, '0', 'old');
  await tag(source, '3', 'new');
  const { primary } = await open(to);
  writeFileSync(primary.delta.pathOf(primary.snapshot.files[0]!), 'damaged');
  expect(await copy(source, to)).toMatchObject({ version: 4, filesSent: 5, tags: ['old', 'new'] });
  await squeeze(to);
  await expectSame(source, to, 'old', 'new');
  expect((await open(to, 'theirs')).rows).toBe(6);
  expect(await copy(source, to)).toMatchObject({ sourceVersion: 4, bytesSent: 0 });

  await grow(source, 'f');
  expect(await copy(source, to)).toMatchObject({ sourceVersion: 5, version: 6, rows: 12 });
  expect((await rebuild(feedIn(to))).version.rows).toBe(12);
  await grow(to, 'g');
  expect((await rebuild(feedIn(to))).version.rows).toBe(14);
  await squeeze(to);
  expect(await isValid(to)).toBe(true);
});

test('the same store, another dataset, other rows and a damaged file are refused', async () => {
  const source = await grow(temporaryFolder(), 'a');
  const to = temporaryFolder();
  const alias = join(temporaryFolder(), 'alias');
  symlinkSync(source, alias);
  await expect(copy(source, alias)).rejects.toThrow(/is the store that d is in/);
  await expect(copy(source, await grow(temporaryFolder(), 'a'))).rejects.toThrow(/another dataset/);
  await copy(source, to);
  await grow(to, 'theirs');
  await grow(source, 'b');
  await expect(copy(source, to)).rejects.toThrow(/has diverged: d@1 lacks 1 /);
  await tag(source, '0', 'best');
  await tag(to, '1', 'best');
  await expect(copy(source, to)).rejects.toThrow(/has the tag best on other rows/);
  expect((await open(to)).version).toBe(1);

  const { primary } = await open(source);
  const [file] = primary.snapshot.files;
  writeFileSync(primary.delta.pathOf(file!), Buffer.alloc(file!.size));
  await expect(copy(source, temporaryFolder())).rejects.toThrow(/does not match its checksum/);
});

test('a copy that stops at any write never looks whole, and goes on from there', async () => {
  const source = await grow(temporaryFolder(), 'a', 'b');
  const to = temporaryFolder();
  const { add, create } = Disk.prototype;
  /** Each run gets one write further than the last, and half of a data file. */
  async function copyInSteps(before: number) {
    const written = new Set<string>();
    const stopAtNew = (path: string) => {
      // Each run commits the secondary tables anew.
      const key = path.replace(/episodes\/_delta_log.*/, '');
      if (written.size < written.add(key).size) throw new Error('killed');
    };
    const spies = [
      vi.spyOn(Disk.prototype, 'create').mockImplementation(function (this: Disk, path, data) {
        stopAtNew(path);
        return create.call(this, path, data);
      }),
      vi.spyOn(Disk.prototype, 'add').mockImplementation(async function (this: Disk, path, write) {
        const file = await add.call(this, path, write);
        if (!written.has(path)) truncateSync(path, 10);
        stopAtNew(path);
        return file;
      }),
    ];
    let runs = 1;
    for (
      ;
      await copy(source, to).then(
        () => false,
        (error) => /killed/.test(error.message) || Promise.reject(error),
      );
      runs++
    ) {
      const seen = await open(to).then(
        ({ version }) => version,
        ({ message }) => message,
      );
      if (seen !== before) expect(seen).toMatch(/is not finished/);
    }
    for (const spy of spies) spy.mockRestore();
    expect(runs).toBeGreaterThan(8);
  }
  await copyInSteps(-1);
  await grow(source, 'c', 'd', 'e');
  await tag(source, '3', 'kept');
  await copyInSteps(1);
  await expectSame(source, to, 'latest', 'kept', '1');
  expect(await isValid(to)).toBe(true);
});

test('a copy that goes on with the log of its source doubles nothing', async () => {
  const source = await grow(temporaryFolder(), 'a');
  const to = temporaryFolder();
  const { log } = feedIn(source);
  await log.append('d', [{ key: 'junk', value: 'no event' }]);
  await grow(source, 'b');
  await copy(source, to);
  await grow(source, 'c');
  const version = await materialize({ ...feedIn(to), log });
  expect([version.rows, rowsOfTable(version, rejectedTable)]).toEqual([6, 1]);
});

test('a source that is vacuumed meanwhile is copied at its new version', async () => {
  const source = await grow(temporaryFolder(), 'a', 'b');
  const to = temporaryFolder();
  const { add } = Disk.prototype;
  const spy = vi.spyOn(Disk.prototype, 'add').mockImplementationOnce(async function (
    this: Disk,
    path,
    write,
  ) {
    const file = await add.call(this, path, write);
    await squeeze(source);
    return file;
  });
  expect(await copy(source, to)).toMatchObject({ version: 2, rows: 4 });
  spy.mockRestore();
  await expectSame(source, to, 'latest');
});
