import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { materialize } from '../consumers/materializer.ts';
import { packagePath } from '../src/base/paths.ts';
import { appendEvents } from '../src/log/event-log.ts';
import { groupEnds, launch, refusal, runJson, until } from '../testing/cli.ts';
import { feedIn, madeUpEpisode } from '../testing/episodes.ts';
import { temporaryFolder } from '../testing/fixtures.ts';

async function storeOf(...keys: string[]) {
  const root = temporaryFolder();
  for (const key of keys) {
    await appendEvents(feedIn(root).log, 'd', madeUpEpisode(key, 'a'));
    await materialize(feedIn(root));
  }
  const inStore = (args: string[]) => [...args, '--store', root];
  return {
    root,
    json: (...args: string[]) => runJson(inStore(args)),
    refused: (...args: string[]) => refusal(inStore(args)),
    run: (...args: string[]) => launch(inStore(args)).done,
  };
}

test('tag, diff, compact, vacuum and log tell one story', async () => {
  const { json, refused } = await storeOf('a', 'b', 'c');
  expect(await json('dataset', 'tag', 'd@0', 'paper')).toMatchObject({ version: 0, rows: 2 });
  expect(await json('dataset', 'tag', 'd')).toMatchObject([{ tag: 'paper', version: 0 }]);
  for (const references of [
    ['d@paper'],
    ['d', '0'],
    ['d@0', '2'],
    ['d@0', 'd@2'],
    ['d', 'paper', 'latest'],
  ])
    expect(await json('dataset', 'diff', ...references)).toMatchObject({
      added: 4,
      removed: 0,
      changed: 0,
    });
  expect(await json('dataset', 'compact', 'd')).toMatchObject({
    version: 3,
    rows: 6,
    filesBefore: 6,
    files: 2,
  });
  expect(await json('dataset', 'vacuum', 'd')).toMatchObject({ filesDeleted: 0 });
  expect(await json('dataset', 'vacuum', 'd', '--retain-hours', '0')).toMatchObject({
    filesDeleted: 4,
    versions: 2,
  });
  expect(await json('dataset', 'log', 'd')).toMatchObject([
    { tags: ['paper'], vacuumed: false },
    { vacuumed: true },
    { vacuumed: true },
    { operation: 'optimize', rowsAdded: 0, rows: 6, vacuumed: false },
  ]);
  expect(await json('sql', 'SELECT count(*) AS n FROM decisions', '--dataset', 'd@paper')).toEqual([
    { n: 2 },
  ]);
  expect(await refused('sql', 'SELECT 1', '--dataset', 'd@1')).toMatch(/had no tag/);
  expect(await refused('dataset', 'tag', 'd', '../out')).toMatch(/cannot name a tag/);
  expect(await refused('dataset', 'vacuum', '..')).toMatch(/cannot name a dataset/);
  await json('dataset', 'tag', 'd', 'paper', '--delete');
  expect(await refused('dataset', 'stats', 'd@paper')).toMatch(/no version or tag "paper"/);
});

test('diff never takes a tag for the dataset of that name', async () => {
  const { root, json, refused } = await storeOf('a', 'b');
  await appendEvents(feedIn(root).log, 'e', madeUpEpisode('c', 'a'));
  await json('dataset', 'tag', 'd@0', 'd');
  await json('dataset', 'tag', 'd@1', 'e');
  expect(await json('dataset', 'diff', 'd', 'd', 'e')).toMatchObject({
    from: { dataset: 'd', version: 0 },
    to: { dataset: 'd', version: 1 },
    added: 2,
  });
  expect(await refused('dataset', 'diff', 'd@0', 'e')).toMatch(
    /both a dataset and a tag of d.*`d@0 d@e` for the tag, or `d@0 e@latest`/,
  );
});

test('a full standard output is an error, and a closed pipe is none', async () => {
  const { root } = await storeOf('a');
  const printInto = (destination: string) => {
    const script = `set -o pipefail; "$@" ${destination}`;
    const command = [process.execPath, packagePath('dist', 'cli', 'main.js')];
    const args = [
      'sql',
      'FROM range(100000)',
      '--dataset',
      'd',
      '--format',
      'csv',
      '--store',
      root,
    ];
    const options = { encoding: 'utf8', timeout: 60_000 } as const;
    return spawnSync('bash', ['-c', script, 'bash', ...command, ...args], options);
  };
  expect(printInto('> /dev/full')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error: Could not write to standard output: ENOSPC.*\n$/),
  });
  expect(printInto('| head -n 1')).toMatchObject({ status: 0, stderr: '' });
});

test('validate finds damage, rebuild mends it, and trim warns first', async () => {
  const { root, json, refused, run } = await storeOf('a', 'b');
  const folder = join(root, 'datasets', 'd', 'decisions');
  truncateSync(
    join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.parquet'))!,
    ),
    9,
  );
  expect(await run('dataset', 'validate', 'd')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/has 9 bytes[^]*dataset rebuild/),
  });
  expect(await json('dataset', 'rebuild', 'd')).toMatchObject({ version: 2, rows: 4 });
  expect(await json('dataset', 'validate', 'd')).toMatchObject({ ok: true });

  expect(await refused('dataset', 'trim', 'd')).toMatch(/cannot go back further.*--yes/);
  rmSync(join(root, 'datasets'), { recursive: true });
  expect(await json('dataset', 'rebuild', 'd')).toMatchObject({ version: 0, rows: 4 });
  expect((await json('dataset', 'trim', 'd', '--yes')).bytes).toBeGreaterThan(1000);
  expect(readdirSync(join(root, 'log'), { recursive: true }).join()).not.toContain('.segment');
  expect(await json('dataset', 'rebuild', 'd')).toMatchObject({ rows: 4, keptVersion: 0 });
});

test('a dataset that cannot grow does not hold up the others', async () => {
  const { root, run } = await storeOf('a');
  const { log } = feedIn(root);
  await log.append('d', [{ key: 'a', value: '{"schema_version":2}' }]);
  await appendEvents(log, 'e', madeUpEpisode('a', 'a'));
  const { status, stdout, stderr } = await run('materialize', '--json');
  expect([status, JSON.parse(stdout)]).toEqual([1, [{ dataset: 'e', version: 0, rows: 2 }]]);
  expect(stderr).toMatch(/error: d: .*Upgrade Greenfork/);
});

describe('sql', async () => {
  const { json, run, refused } = await storeOf('a');
  const print = async (query: string, format: string) =>
    (await run('sql', query, '--dataset', 'd', '--format', format)).stdout;

  test('CSV keeps text as text, and has a header even without rows', async () => {
    const query = `SELECT '=1+1' AS formula, -1.5 AS n, 'a,"b"' AS "x,y", NULL AS none, '' AS empty, [1, 2] AS list`;
    expect(await print(query, 'csv')).toBe(
      `formula,n,"x,y",none,empty,list\n'=1+1,-1.5,"a,""b""",,"","[1,2]"\n`,
    );
    expect(await print('SELECT id FROM decisions LIMIT 0', 'csv')).toBe('id\n');
    const empty = await run('sql', 'SELECT id FROM decisions LIMIT 0', '--dataset', 'd', '--json');
    expect(empty.stdout).toBe('[]\n');
  });

  test('a long result is streamed whole, and a table says that it is cut', async () => {
    expect(await json('sql', 'FROM range(250000)', '--dataset', 'd')).toHaveLength(250_000);
    expect(await print('FROM range(1000000000000)', 'table')).toMatch(
      /999\n\nThese are the first 1000 rows/,
    );
  });

  test('a failure is not taken for the end', async () => {
    const late = "SELECT if(range < 400000, 1, error('too late')) FROM range(400001)";
    expect(await run('sql', late, '--dataset', 'd', '--format', 'csv')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/too late/),
    });
    expect(await refused('sql', 'FROM nothing', '--dataset', 'd', '--json')).toMatch(
      /The tables are decisions/,
    );
  });
});

test('two followers grow a dataset that comes later, show the lag, and stop cleanly', async () => {
  const root = temporaryFolder();
  const followers = [[], ['--dataset', 'd']].map((only) =>
    launch([
      'materialize',
      '--follow',
      '--version-interval',
      '0',
      '--store',
      root,
      '--json',
      ...only,
    ]),
  );
  const { log, dataset } = feedIn(root);
  await log.append('d', [{ key: 'k', value: 'oops' }]);
  for (const [index, key] of ['a', 'b', 'c'].entries()) {
    await appendEvents(log, 'd', madeUpEpisode(key, 'a'));
    await expect
      .poll(async () => (await dataset.at()).rows, { timeout: 100_000 })
      .toBe(2 * (index + 1));
  }
  await until(
    () => followers.every(({ stderr }) => /6 rows {2}lag 0 events/.test(stderr())),
    'both have caught up',
  );
  for (const { pid, done } of followers) {
    process.kill(pid, 'SIGINT');
    const { status, stdout } = await done;
    expect(status).toBe(130);
    expect(JSON.parse(stdout)).toMatchObject([{ dataset: 'd', rows: 6 }]);
    await groupEnds(pid);
  }
  expect(
    await runJson(['sql', 'SELECT excerpt FROM rejected', '--dataset', 'd', '--store', root]),
  ).toEqual([{ excerpt: 'oops' }]);
});
