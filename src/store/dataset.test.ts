import { existsSync, readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { describe, expect, test } from 'vitest';
import { collect, temporaryFolder } from '../../testing/fixtures.ts';
import { append, datasetOf, ITEMS, items, prepareAppend, rowsOf } from '../../testing/items.ts';
import { Dataset } from './dataset.ts';
import { historyOf } from './history.ts';
import { query } from './query.ts';
import { fingerprint, select, shuffledBatches, shuffledPass } from './selection.ts';
import { Store } from './store.ts';

test('every version keeps its rows, in a store with an awkward path that was moved', async () => {
  const folder = temporaryFolder();
  await datasetOf([items(0, 2), items(2, 5)], join(folder, "it's [a] *store?"));
  renameSync(join(folder, "it's [a] *store?"), join(folder, 'count=7 [é]'));
  const dataset = new Store(join(folder, 'count=7 [é]')).dataset('d', ITEMS);
  expect(await rowsOf(await dataset.at(0), 'FROM items ORDER BY id')).toEqual(items(0, 2));
  expect(await rowsOf(await dataset.at(), 'FROM items ORDER BY id')).toEqual(items(0, 5));
  expect(await rowsOf(await dataset.at(0), 'SELECT count(*) AS n FROM notes')).toEqual([{ n: 1 }]);
  expect((await dataset.at()).position).toMatchObject({ logId: 'log', offsets: new Map([[3, 5]]) });
  expect((await historyOf(dataset)).entries).toMatchObject([
    { version: 0, rows: 2 },
    { version: 1, rowsAdded: 3, rows: 5 },
  ]);
  await expect(dataset.at(2)).rejects.toThrow(/no version 2: it has versions 0 to 1/);
});

test('an independent Parquet reader sees the rows', async () => {
  const { delta, snapshot } = (await (await datasetOf([items(1, 2)])).at()).primary;
  const file = await asyncBufferFromFile(delta.pathOf(snapshot.files[0]!));
  expect(await parquetReadObjects({ file })).toEqual([
    { id: 'i1', group: 'g1', count: 1n, share: 0.125, parts: [{ ok: true, sizes: [1n] }] },
  ]);
});

test('a stale writer is refused, and its rows are in no table', async () => {
  const dataset = await datasetOf([items(0, 1)]);
  const stale = await dataset.at();
  const change = await prepareAppend(stale, items(2, 3), 'loser');
  await append(dataset, items(1, 2), 'winner');
  expect(await dataset.commit(stale, change, () => false)).toBeUndefined();
  const latest = await dataset.at();
  expect(await rowsOf(latest, 'SELECT list(note ORDER BY note) AS notes FROM notes')).toEqual([
    { notes: ['after -1', 'winner'] },
  ]);
  expect(latest.rows).toBe(2);
  const notes = latest.others[0]!;
  expect(new Set((await notes.delta.snapshot()).files)).toEqual(new Set(notes.snapshot.files));
});

test('a damaged data file and a newer format are named', async () => {
  const dataset = await datasetOf([items(0, 1)]);
  const version = await dataset.at();
  const { delta, snapshot } = version.primary;
  truncateSync(delta.pathOf(snapshot.files[0]!), 10);
  await expect(query(version, 'FROM items')).rejects.toThrow(/parquet has 10 bytes/);
  const commit = join(delta.folder, '_delta_log', `${'0'.repeat(20)}.json`);
  writeFileSync(
    commit,
    readFileSync(commit, 'utf8').replace('"greenfork.format":"1"', '"greenfork.format":"2"'),
  );
  await expect(new Dataset(dataset.storage, dataset.folder, 'd', ITEMS).at()).rejects.toThrow(
    /format 2.*Upgrade Greenfork/,
  );
});

test('rows too long for the usual memory are written and shuffled all the same', async () => {
  const long = items(0, 2040).map((row) => ({ ...row, group: row.id.padEnd(65_000, 'x') }));
  const version = await (await datasetOf([long])).at();
  const batches = await collect(
    shuffledPass({ version, columns: ['group'], where: 'true' }, 's', 2040),
  );
  expect(batches).toMatchObject([{ length: 2040 }]);
});

describe('SQL', async () => {
  const version = await (await datasetOf([items(0, 4)])).at();
  const outside = join(temporaryFolder(), 'outside.csv');

  test('numbers stay numbers, and an integer too large for that stays exact', async () => {
    const sql =
      'SELECT sum(count) AS total, 1.5 AS decimal, [count(*)] AS list, 9007199254740993 AS huge FROM big';
    expect(await rowsOf(version, sql)).toEqual([
      { total: 5, decimal: 1.5, list: [2], huge: '9007199254740993' },
    ]);
  });

  test('it writes nothing, and reads nothing but the version', async () => {
    const own = version.primary.delta.pathOf(version.primary.snapshot.files[0]!);
    for (const sql of [
      `COPY items TO '${outside}'`,
      `COPY (SELECT 1) TO '${own}'`,
      'SELECT 1; DROP VIEW items',
      'DROP VIEW items',
      '',
      '-- nothing',
    ]) {
      await expect(query(version, sql), sql).rejects.toThrow(/read-only|disabled/);
    }
    expect(existsSync(outside)).toBe(false);
    writeFileSync(outside, 'a\n1\n');
    await expect(query(version, `FROM read_csv('${outside}')`)).rejects.toThrow(/disabled/);
    expect(await rowsOf(version, 'FROM items ORDER BY id')).toEqual(items(0, 4));
  });

  test('a result past the limit is refused', async () => {
    await expect(query(version, 'FROM range(1000000000000)')).rejects.toThrow(/limit of 200000/);
  });

  test('an error late in a long result is not taken for its end', async () => {
    await expect(
      query(
        version,
        "SELECT if(range < 150000, repeat('x', 100), error('late')) FROM range(150001)",
      ),
    ).rejects.toThrow(/late/);
  });
});

describe('batches', async () => {
  const selectionOf = async (batches: object[][]) =>
    select({
      version: await (await datasetOf(batches)).at(),
      columns: ['id', 'group', 'count'],
      where: 'count >= 100',
    });
  // More rows than one of DuckDB's chunks holds.
  const whole = await selectionOf([items(0, 5100)]);
  const pieces = await selectionOf([items(3000, 5100), items(0, 3000)]);
  const ids = async (selection: typeof whole, seed: string, count: number, skip = 0) =>
    (await collect(shuffledBatches(selection, { seed, size: 300, skip }), count))
      .flat()
      .map(({ id }) => id);

  test('each pass has every row once, in a new order', async () => {
    const seen = await ids(whole, 'a', 34);
    expect(seen.slice(0, 5000).toSorted()).toEqual(
      items(100, 5100)
        .map(({ id }) => id)
        .sort(),
    );
    expect(new Set(seen.slice(5000, 10_000)).size).toBe(5000);
    expect(seen.slice(0, 10)).not.toEqual(seen.slice(5000, 5010));
  });

  test('the order and the fingerprint follow the content and the seed, not the files', async () => {
    expect(await ids(pieces, 'a', 3)).toEqual(await ids(whole, 'a', 3));
    expect(await ids(whole, 'b', 3)).not.toEqual(await ids(whole, 'a', 3));
    expect(await fingerprint(pieces)).toBe(await fingerprint(whole));
    const changed = await selectionOf([
      items(0, 5100).map((row) => (row.count === 200 ? { ...row, count: 201 } : row)),
    ]);
    expect(await fingerprint(changed)).not.toBe(await fingerprint(whole));
  });

  test('skipping resumes exactly, also in a later pass', async () => {
    expect(await ids(whole, 'a', 20, 18)).toEqual((await ids(whole, 'a', 38)).slice(18 * 300));
  });
});
