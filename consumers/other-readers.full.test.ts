import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { numberedName } from '../src/storage/numbered.ts';
import { appendEvents } from '../src/log/event-log.ts';
import { compact } from '../src/store/compaction.ts';
import { Dataset, type DatasetVersion, tablesOf } from '../src/store/dataset.ts';
import { query } from '../src/store/query.ts';
import { vacuum } from '../src/store/vacuum.ts';
import { runJson } from '../testing/cli.ts';
import { feedIn, madeUpEpisode } from '../testing/episodes.ts';
import { temporaryFolder } from '../testing/fixtures.ts';
import { append, datasetOf, item, ITEMS, items } from '../testing/items.ts';
import { runPython } from '../testing/python.ts';
import { materialize } from './materializer.ts';
import { rebuild } from './rebuild.ts';

/** `table` is an index among a version's tables. */
async function expectSameRows(
  versions: DatasetVersion[],
  table: number,
  column: string,
  value: string,
) {
  const tables = versions.map((version) => tablesOf(version)[table]!);
  const {
    folder,
    table: { name },
  } = tables[0]!.delta;
  const numbers = tables.map(({ snapshot }) => String(snapshot.version));
  const theirs = await runPython('read_delta.py', [folder, column, value, ...numbers]);
  for (const [index, version] of versions.entries()) {
    const { rows } = await query(version, `FROM ${name} ORDER BY id`);
    expect(rows.length).toBeGreaterThan(0);
    const filtered = rows.filter((row) => row[column] === value);
    expect(theirs[index], `version ${version.version}`).toEqual({
      deltalake: rows,
      polars: rows,
      filtered,
    });
  }
}

test('deltalake and Polars read every version, through checkpoints, compaction and a rebuild', async () => {
  const root = temporaryFolder('a store');
  const feed = feedIn(root);
  const { dataset } = feed;
  const grow = async (key: string) => {
    await appendEvents(feed.log, 'd', madeUpEpisode(key, 'é'));
    await materialize(feed);
  };
  const short = ['--episodes', '2', '--warmup', '60', '--duration', '60'];
  await runJson(['generate', 'junction', '--dataset', 'd', '--store', root, ...short]);
  for (const index of range(11)) await grow(`e${index}`);
  await compact(dataset, 2 ** 20);
  await grow('later');
  const versions = await Promise.all(range(14).map((version) => dataset.at(version)));
  await expectSameRows(versions, 0, 'scenario', 'junction');
  await expectSameRows(versions, 1, 'scenario', 'junction');

  await rebuild(feed);
  await vacuum(dataset, { cutoff: Infinity, dryRun: false });
  const latest = await dataset.at();
  const checkpoint = (await dataset.primary.log.checkpoints()).at(-1)!;
  expect(checkpoint).toBe(12);
  for (const version of range(checkpoint))
    rmSync(join(dataset.primary.folder, '_delta_log', numberedName(version, 'json')));
  await expectSameRows([latest], 0, 'action', 'extend');
});

test('they read the files from before a column was added', async () => {
  const earlier = await datasetOf([items(0, 2)]);
  const part = item.shape.parts.element.extend({ weight: item.shape.share });
  const row = item.extend({ extra: item.shape.share, parts: part.array() });
  const later = new Dataset(earlier.storage, earlier.folder, 'd', {
    ...ITEMS,
    primary: { ...ITEMS.primary, row },
  });
  const version = await append(
    later,
    items(2, 3).map((own) => ({ ...own, extra: 0.5 })),
  );
  await expectSameRows([version], 0, 'group', 'g1');
});
