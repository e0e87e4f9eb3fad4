import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { appendEvents } from '../src/log/event-log.ts';
import { compact } from '../src/store/compaction.ts';
import { type DatasetVersion, tablesOf } from '../src/store/dataset.ts';
import { openReference } from '../src/store/references.ts';
import { putTag } from '../src/store/tags.ts';
import { vacuum } from '../src/store/vacuum.ts';
import { validate } from '../src/store/validation.ts';
import { versionsUpTo } from '../src/store/version-list.ts';
import { feedIn, madeUpEpisode } from '../testing/episodes.ts';
import { temporaryFolder } from '../testing/fixtures.ts';
import { rowsOf } from '../testing/items.ts';
import { runPython } from '../testing/python.ts';
import { materialize } from './materializer.ts';
import { rebuild } from './rebuild.ts';
import { trimLog } from './trim.ts';

const both = (...operations: string[]) =>
  ['decisions', 'episodes'].flatMap((table) => operations.map((own) => `${table}: ${own}`));

const CHANGES = [
  ...['restore', 'delete', 'update', 'append', 'overwrite'].map((own) => `decisions: ${own}`),
  ...['restore', 'append'].map((own) => `episodes: ${own}`),
];

/** By store, what deltalake does to which table. It starts slowly, so it does all of this in one run. */
const WORK: Record<string, string[]> = {
  described: both('describe', 'constrain', 'drop constraint'),
  optimized: both('optimize', 'drop statistics', 'vacuum'),
  episodesOptimized: ['episodes: optimize', 'episodes: vacuum'],
  cleanedUp: both('clean up', 'split checkpoint'),
  trimmed: ['decisions: restore'],
  constrained: ['episodes: constrain'],
  invariant: ['decisions: set invariant'],
  raised: ['decisions: deletion vectors'],
  ...Object.fromEntries(CHANGES.map((change) => [change, [change]])),
};

const tableIn = (root: string, table: string) => join(root, 'datasets', 'd', table);

const otherEngine = (steps: unknown[][]) => runPython('other_engine.py', [JSON.stringify(steps)]);

async function grow(root: string, key: string) {
  const feed = feedIn(root);
  await appendEvents(feed.log, 'd', madeUpEpisode(key, key));
  return materialize(feed);
}

/** Each has versions 0 to 2, of one more episode each, and the tag `early` on version 1. */
async function makeStores() {
  const first = temporaryFolder();
  await grow(first, 'e0');
  await putTag(feedIn(first).dataset, await grow(first, 'e1'), 'early', false);
  await grow(first, 'e2');
  const roots = Object.fromEntries(Object.keys(WORK).map((name) => [name, temporaryFolder()]));
  for (const root of Object.values(roots)) cpSync(first, root, { recursive: true });
  for (const name of ['trimmed', 'raised']) await trimLog(feedIn(roots[name]!), false);
  await otherEngine(
    Object.entries(WORK).flatMap(([name, steps]) =>
      steps
        .map((step) => step.split(': '))
        .map(([table, own]) => [tableIn(roots[name]!, table!), own]),
    ),
  );
  return roots;
}

let stores: ReturnType<typeof makeStores> | undefined;
const storeNamed = async (name: string) => (await (stores ??= makeStores()))[name]!;

const open = (root: string, ref = 'latest') => openReference(feedIn(root).dataset, ref);

async function expectEpisodes(version: DatasetVersion, count: number) {
  const sql = `SELECT (SELECT count(*) FROM episodes) AS episodes, count(*) AS rows,
    count(DISTINCT id) AS ids FROM decisions WHERE scenario = 's'`;
  expect(await rowsOf(version, sql)).toEqual([
    { episodes: count, rows: 2 * count, ids: 2 * count },
  ]);
  expect(version.rows).toBe(2 * count);
}

async function faultsIn(root: string) {
  const { store, dataset } = feedIn(root);
  const findings = await validate(store, dataset, await dataset.at());
  return findings.flatMap(({ problem }) => problem ?? []);
}

const expireAll = (root: string) =>
  vacuum(feedIn(root).dataset, { cutoff: Infinity, dryRun: false, keptCommits: 1 });

test('comments, properties and columns are kept, and old commits expire, in a way that deltalake reads', async () => {
  const root = await storeNamed('described');
  await grow(root, 'e3');
  await compact(feedIn(root).dataset, 2 ** 20);
  await expireAll(root);
  const { version } = await grow(root, 'e4');
  await expectEpisodes(await open(root), 5);
  expect(await faultsIn(root)).toEqual([]);

  const early = await open(root, 'early');
  const [decisions, episodes, earlyDecisions, earlyEpisodes] = await otherEngine([
    [tableIn(root, 'decisions'), 'read'],
    [tableIn(root, 'episodes'), 'read'],
    [tableIn(root, 'decisions'), 'read', early.version],
    [tableIn(root, 'episodes'), 'read', early.others[0]!.snapshot.version],
  ]);
  const properties = { 'delta.enableChangeDataFeed': 'true' };
  const kept = { comment: 'Names a row', description: 'Ours', properties };
  expect(decisions).toMatchObject({ ...kept, version, ids: { length: 10 } });
  expect(episodes).toMatchObject({ ...kept, ids: ['e0', 'e1', 'e2', 'e3', 'e4'] });
  expect(earlyDecisions.ids).toHaveLength(4);
  expect(earlyEpisodes.ids).toEqual(['e0', 'e1']);
});

test('merged files are taken over, and a tag that lost its files names the cause and the cure', async () => {
  const root = await storeNamed('optimized');
  await expectEpisodes(await open(root), 3);
  const grown = await grow(root, 'e3');
  expect(
    tablesOf(grown)
      .slice(0, 2)
      .map(({ snapshot }) => snapshot.files.length),
  ).toEqual([2, 2]);
  await expireAll(root);
  await expectEpisodes(await open(root), 4);
  await expect(expectEpisodes(await open(root, 'early'), 2)).rejects.toThrow(
    /VACUUM.*dataset rebuild/,
  );
  expect(await faultsIn(root)).toEqual([expect.stringMatching(/VACUUM/)]);
  expect((await rebuild(feedIn(root))).restoredTags).toEqual(['early']);
  await expectEpisodes(await open(root, 'early'), 2);
});

test('a version that is tagged after its episodes were merged keeps the merged files', async () => {
  const root = await storeNamed('episodesOptimized');
  await putTag(feedIn(root).dataset, await open(root), 'early', true);
  await grow(root, 'e3');
  await compact(feedIn(root).dataset, 2 ** 20);
  await expireAll(root);
  await expectEpisodes(await open(root, 'early'), 3);
});

test('a checkpoint in parts stands in for the commits that were cleaned up', async () => {
  const root = await storeNamed('cleanedUp');
  await expectEpisodes(await open(root), 3);
  expect((await versionsUpTo(await grow(root, 'e3'))).map(({ rows }) => rows)).toEqual([6, 8]);
  expect(await faultsIn(root)).toEqual([expect.stringMatching(/another engine's clean-up/)]);
  expect(await rebuild(feedIn(root))).toMatchObject({
    restoredTags: ['early'],
    setAside: undefined,
  });
  await expireAll(root);
  await expectEpisodes(await open(root), 4);
});

test.each([...CHANGES, 'trimmed'])('%s stops the dataset until it is rebuilt', async (name) => {
  const root = await storeNamed(name);
  const message = /Another engine .* changed rows by its [A-Z]+ in version 3.*dataset rebuild d/;
  await expect(open(root)).rejects.toThrow(message);
  await expect(grow(root, 'e3')).rejects.toThrow(message);
  expect((await open(root, '2')).rows).toBe(6);
  expect(await rebuild(feedIn(root))).toMatchObject({ lostTags: [], setAside: undefined });
  await expectEpisodes(await open(root), 4);
});

test.each([
  ['constrained', /delta.constraints.named .* Drop it/],
  ['invariant', /delta.invariants on the column decisions.id/],
  ['raised', /the Delta feature (deletionVectors|variantType).*dataset rebuild/],
])('a table that is %s takes no rows until it is made anew', async (name, message) => {
  const root = await storeNamed(name);
  await expect(grow(root, 'e3')).rejects.toThrow(message);
  expect((await rebuild(feedIn(root))).setAside).toBeDefined();
  await expectEpisodes(await open(root), 4);
});
