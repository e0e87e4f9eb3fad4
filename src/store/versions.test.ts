import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { collect, temporaryFolder } from '../../testing/fixtures.ts';
import {
  append,
  datasetOf,
  item,
  ITEMS,
  items,
  prepareAppend,
  rowsOf,
} from '../../testing/items.ts';
import { numberedName } from '../storage/numbered.ts';
import { compact, planCompaction, planTiers } from './compaction.ts';
import { Dataset, type DatasetVersion } from './dataset.ts';
import { bytesIn, type DataFile } from './delta-actions.ts';
import { diff } from './diff.ts';
import { historyOf } from './history.ts';
import { openReference } from './references.ts';
import { shuffledPass } from './selection.ts';
import { Store } from './store.ts';
import { checkTagName, deleteTag, pinForTraining, putTag } from './tags.ts';
import { vacuum } from './vacuum.ts';
import { validate } from './validation.ts';

const MEGABYTE = 2 ** 20;
const NOW = { cutoff: Infinity, dryRun: false };
const reopen = ({ storage, folder }: Dataset, kind = ITEMS) =>
  new Dataset(storage, folder, 'd', kind);
const all = (version: DatasetVersion) => rowsOf(version, 'FROM items ORDER BY count');
const three = () => datasetOf([items(0, 20), items(20, 40), items(40, 60)]);
const fileOf = ({ primary }: DatasetVersion, index = 0) =>
  primary.delta.pathOf(primary.snapshot.files[index]!);
const commitOf = (dataset: Dataset, version: number, extension = 'json') =>
  join(dataset.primary.folder, '_delta_log', numberedName(version, extension));

describe('tags', () => {
  test('a tagged version and a trained one keep their rows and batch order', async () => {
    const dataset = await three();
    await putTag(dataset, await dataset.at(0), 'paper', false);
    await pinForTraining(dataset, await dataset.at(1));
    const batches = async (ref: string) => {
      const version = await openReference(reopen(dataset), ref);
      return collect(shuffledPass({ version, columns: ['id', 'parts'], where: 'true' }, 's', 7));
    };
    const before = [await batches('paper'), await batches('1'), await batches('2')];
    expect(before.map((own) => own.flat().length)).toEqual([20, 40, 60]);
    await compact(dataset, MEGABYTE);
    expect(await batches('latest')).toEqual(before[2]);
    await append(dataset, items(60, 70));
    expect(await vacuum(dataset, NOW)).toMatchObject({ versions: 1, files: { length: 2 } });
    expect([await batches('paper'), await batches('1')]).toEqual(before.slice(0, 2));
    await expect(batches('2')).rejects.toThrow(/d@2 had no tag, and `dataset vacuum`/);

    await deleteTag(dataset, 'trained-1');
    await vacuum(dataset, NOW);
    await expect(batches('1')).rejects.toThrow(/vacuum/);
    expect(await batches('paper')).toEqual(before[0]);
  });

  test('a tag moves only on request, and its name is no path, number or keyword', async () => {
    const dataset = await three();
    const first = await putTag(dataset, await dataset.at(0), '__proto__', false);
    expect(await putTag(dataset, await dataset.at(0), '__proto__', false)).toEqual(first);
    await expect(putTag(dataset, await dataset.at(1), '__proto__', false)).rejects.toThrow(
      /--force/,
    );
    const moved = await putTag(dataset, await dataset.at(1), '__proto__', true);
    expect(moved.fingerprint).not.toBe(first.fingerprint);
    expect((await openReference(dataset, '__proto__')).version).toBe(1);
    for (const name of ['../up', 'a/b', '', '.', '12', 'latest', 'trained-3', 'a@b'])
      expect(() => checkTagName(name), name).toThrow(/cannot name a tag/);
  });

  test('a tag that races a vacuum either keeps its version or is refused', async () => {
    const dataset = await three();
    await compact(dataset, MEGABYTE);
    const opened = await dataset.at(1);
    await vacuum(dataset, NOW);
    await expect(putTag(dataset, opened, 'late', false)).rejects.toThrow(/vacuum/);
  });

  test('a tag is not taken for the same number of a table that was made again', async () => {
    const dataset = await three();
    await putTag(dataset, await dataset.at(0), 'old', false);
    rmSync(dataset.primary.folder, { recursive: true });
    await append(dataset, items(5, 6));
    await expect(openReference(dataset, 'old')).rejects.toThrow(/has been deleted/);
  });
});

describe('compaction', () => {
  test('by tiers, it keeps the files few, and rewrites a row once for each tier', () => {
    const file = (rows: number) => ({ size: rows, stats: `{"numRecords":${rows}}` }) as DataFile;
    let files: DataFile[] = [];
    let rewritten = 0;
    let most = 0;
    for (const commit of range(4000)) {
      files.push(file(1 + (commit % 3)));
      for (const group of planTiers(files, MEGABYTE)) {
        files = [...files.filter((own) => !group.includes(own)), file(bytesIn(group))];
        rewritten += bytesIn(group);
      }
      most = Math.max(most, files.length);
    }
    expect(most).toBeLessThan(16 * 3);
    expect(rewritten).toBeLessThan(2 * bytesIn(files));
  });

  test('it packs small files in order, and leaves large and lone ones', () => {
    const sizes = (files: number[]) =>
      planCompaction(
        files.map((size) => ({ size }) as DataFile),
        100,
      ).map((group) => group.map(({ size }) => size));
    expect(sizes([40, 70, 40, 30, 30, 45, 10])).toEqual([
      [40, 40],
      [30, 30],
      [45, 10],
    ]);
    expect(sizes([60, 60, 5])).toEqual([]);
  });

  test('it changes no row, does nothing twice, and lets a writer from before it commit', async () => {
    const dataset = await three();
    const before = await dataset.at();
    const change = await prepareAppend(before, items(60, 61));
    const after = await compact(dataset, MEGABYTE);
    expect(after.primary.snapshot.files).toHaveLength(1);
    expect(readFileSync(commitOf(dataset, 3), 'utf8')).not.toContain('"dataChange":true');
    expect(await diff(before, after)).toMatchObject(
      range(2).map(() => ({ added: 0, removed: 0, changed: 0 })),
    );
    expect((await compact(dataset, MEGABYTE)).version).toBe(3);
    expect(await all((await dataset.commit(before, change, () => true))!)).toEqual(items(0, 61));
  });
});

describe('vacuum', () => {
  test('it keeps what is recent, and a dry run deletes nothing', async () => {
    const dataset = await three();
    const cutoff = Date.now() - 1;
    await compact(dataset, MEGABYTE);
    expect((await vacuum(dataset, { cutoff, dryRun: false })).files).toEqual([]);
    const planned = await vacuum(dataset, { ...NOW, dryRun: true });
    expect(await all(await openReference(dataset, '2'))).toEqual(items(0, 60));
    expect(await vacuum(dataset, NOW)).toEqual(planned);
    expect((await vacuum(dataset, { cutoff, dryRun: false })).oldest).toBe(3);
    expect(readdirSync(dataset.primary.folder)).toHaveLength(2);
  });

  test('a writer whose file it deleted cannot commit', async () => {
    const dataset = await three();
    const base = await dataset.at();
    const change = await prepareAppend(base, items(60, 61));
    expect((await vacuum(dataset, NOW)).files).toHaveLength(2);
    expect(await dataset.commit(base, change, () => true)).toBeUndefined();
    expect(await all(await dataset.at())).toEqual(items(0, 60));
  });
});

test('a checkpoint alone gives the rows and the offsets, and a damaged one is named', async () => {
  const dataset = await datasetOf(range(12).map((i) => items(i, i + 1)));
  const expected = await dataset.at();
  const checkpoint = commitOf(dataset, 10, 'checkpoint.parquet');
  const whole = readFileSync(checkpoint);
  writeFileSync(checkpoint, whole.subarray(0, 100));
  await expect(reopen(dataset).at()).rejects.toThrow(/checkpoint .* is damaged.*Delete it/);
  writeFileSync(checkpoint, whole);
  for (const version of range(10)) rmSync(commitOf(dataset, version));
  expect((await reopen(dataset).at(10)).position?.offsets).toEqual(new Map([[3, 11]]));
  const opened = await reopen(dataset).at();
  expect(opened.position).toEqual(expected.position);
  expect(await all(opened)).toEqual(items(0, 12));
  expect((await historyOf(dataset)).entries.map(({ version }) => version)).toEqual([10, 11]);
});

describe('a new column', () => {
  const part = item.shape.parts.element.extend({ colour: z.string().nullable() });
  const row = item.extend({ extra: z.int().nullable(), parts: z.array(part) });
  const LATER = { ...ITEMS, primary: { ...ITEMS.primary, row } };
  const widened = (from: number, extra: number | null, colour: string | null) =>
    items(from, from + 1).map((own) => ({ ...own, extra, parts: [{ ...own.parts[0], colour }] }));

  test('needs no rewrite, at any depth, and a release that lacks it does not lose it', async () => {
    const dataset = await datasetOf([items(0, 1)]);
    const later = reopen(dataset, LATER);
    expect(await all(await later.at())).toEqual(widened(0, null, null));
    const before = await later.at();
    const after = await append(later, widened(1, 7, 'red'));
    expect(fileOf(after)).toBe(fileOf(before));
    expect((await diff(before, after))[0]).toMatchObject({ added: 1, columnsAdded: ['extra'] });
    await append(dataset, items(2, 3));
    await compact(dataset, MEGABYTE);
    expect(await all(await later.at())).toEqual([
      ...widened(0, null, null),
      ...widened(1, 7, 'red'),
      ...widened(2, null, null),
    ]);
  });

  test('of another type than is stored is refused', async () => {
    const other = {
      ...ITEMS,
      primary: { ...ITEMS.primary, row: item.extend({ count: z.string() }) },
    };
    await expect(reopen(await three(), other).at()).rejects.toThrow(/items.count.*Upgrade/);
  });
});

test('diff tells added, removed and changed rows, also between datasets', async () => {
  const changed = items(1, 5).map((row) =>
    row.count === 2 ? { ...row, parts: [{ ok: true, sizes: [9] }] } : row,
  );
  const from = await datasetOf([items(0, 3)]);
  const to = await datasetOf([changed]);
  expect((await diff(await from.at(), await to.at()))[0]).toMatchObject({
    added: 2,
    removed: 1,
    changed: 1,
    examples: ['i0', 'i2', 'i3'],
  });
});

describe('validate', () => {
  const failures = async (dataset: Dataset) => {
    const fresh = reopen(dataset);
    const findings = await validate(new Store(temporaryFolder()), fresh, await fresh.at());
    return findings
      .filter(({ status }) => status === 'failed')
      .map((f) => `${f.check}: ${f.problem}`);
  };
  const flipByte = (path: string) => {
    const bytes = readFileSync(path);
    writeFileSync(path, bytes.with(10, bytes[10]! ^ 1));
  };

  test('passes a sound dataset, and finds repeated ids and broken invariants', async () => {
    const dataset = await three();
    expect(await failures(dataset)).toEqual([]);
    await append(dataset, [...items(3, 4), { ...items(99, 100)[0], count: -1 }]);
    expect(await failures(dataset)).toEqual([
      'ids are unique: Not so for 1, such as i3.',
      'no count is negative: Not so for 1, such as i99.',
    ]);
  });

  test('a changed byte stops a query, and is found even if the file kept its time', async () => {
    const dataset = await three();
    const version = await dataset.at();
    await putTag(dataset, version, 't', false);
    flipByte(fileOf(version));
    await expect(all(version)).rejects.toThrow(/does not match its checksum/);
    const time = new Date(version.primary.snapshot.files[0]!.modificationTime);
    utimesSync(fileOf(version), time, time);
    expect((await failures(dataset)).join('\n')).toMatch(/^files match their checksums[^]*^tag t/m);
    await expect(compact(dataset, MEGABYTE)).rejects.toThrow(/checksum/);
  });

  test.for([
    ['count', 'numRecords\\":1', 'numRecords\\":2', /has 1 rows, not 2/],
    ['schema', '\\"share\\"', '\\"other\\"', /a column or a type that the table's schema lacks/],
  ] as const)('finds a commit with a wrong %s', async ([, from, to, message]) => {
    const dataset = await datasetOf([items(0, 1)]);
    writeFileSync(
      commitOf(dataset, 0),
      readFileSync(commitOf(dataset, 0), 'utf8').replace(from, to),
    );
    expect((await failures(dataset)).join()).toMatch(message);
  });

  test('finds a checkpoint that disagrees with the commits', async () => {
    const dataset = await three();
    const { snapshot } = (await dataset.at()).primary;
    await dataset.primary.checkpoint({ ...snapshot, files: snapshot.files.slice(1) });
    expect((await failures(dataset)).join()).toMatch(/checkpoint .* disagrees/);
  });
});
