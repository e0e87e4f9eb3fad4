import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { groupEnds, launch, refusal, runJson, until } from '../testing/cli.ts';
import { fileWith, temporaryFolder } from '../testing/fixtures.ts';
import { town } from '../testing/osm.ts';

test('generate takes a folder of created scenarios as it is', async () => {
  const cwd = temporaryFolder();
  const made = await runJson(
    ['scenario', 'create', 'my nets', '--count', '2', '--size', '2', '--duration', '300'],
    { cwd },
  );
  expect(made).toMatchObject([{ path: 'my nets/corridor-1', signals: 2 }, { seed: 2 }]);
  await runJson(
    [
      'generate',
      'my nets',
      '--dataset',
      'd',
      '--episodes',
      '1',
      '--duration',
      '40',
      '--warmup',
      '20',
      '--workers',
      '1',
    ],
    { cwd },
  );
  const rows = await runJson(
    ['sql', 'select distinct scenario from decisions order by 1', '--dataset', 'd'],
    { cwd },
  );
  expect(rows).toEqual([{ scenario: 'corridor-1' }, { scenario: 'corridor-2' }]);
});

test('an extract with counts prints the fit and the credit, and runs under any name', async () => {
  const cwd = temporaryFolder();
  const files = [
    '--osm',
    fileWith('t.osm', town()),
    '--traffic-counts',
    fileWith('c.csv', 'edge,count\n10,400'),
  ];
  const { stdout } = await launch(
    ['scenario', 'create', 'Köln, 100%', ...files, '--duration', '600'],
    { cwd },
  ).done;
  expect(stdout).toMatch(/Places: +1 \(edges 10\)\nTime: +00:00 to 00:10\nTotal: +67 vehicles/);
  expect(stdout).toMatch(
    /Simulated: 1 of 1 counts have a GEH below 5[^]*OpenStreetMap contributors/,
  );
  const [run] = await runJson(['evaluate', 'Köln, 100%', '--policy', 'greedy', '--seeds', '101'], {
    cwd,
  });
  expect(run.throughput).toBeGreaterThan(60);
});

test.each([
  [['.'], /is the current folder/],
  [['..'], /already holds files/],
  [['mine.txt'], /is not a folder/],
  [['a', '--layout', 'grid', '--size', '4'], /makes a corridor, not a grid/],
  [['a', '--size', '50x50'], /up to 1024 signals/],
  [['a', '--size', '5x5', '--uniform', '--duration', '86400'], /limit is 500000/],
  [['a', '--traffic-counts', 'mine.txt'], /--traffic-counts needs --osm/],
  [['a', '--osm', 'mine.txt', '--uniform'], /--uniform is for random networks/],
])('create %j is refused, and changes nothing', async (args, message) => {
  const cwd = dirname(fileWith('mine.txt', 'mine'));
  expect(await refusal(['scenario', 'create', ...args], { cwd })).toMatch(message);
  expect(readdirSync(cwd)).toEqual(['mine.txt']);
  expect(readFileSync(join(cwd, 'mine.txt'), 'utf8')).toBe('mine');
});

test('Ctrl-C leaves no half of a batch', async () => {
  const cwd = temporaryFolder();
  const { pid, done } = launch(['scenario', 'create', 'nets', '--count', '5000'], { cwd });
  await until(() => readdirSync(cwd, { recursive: true }).length > 4, 'a scenario is written');
  process.kill(pid, 'SIGINT');
  expect((await done).status).toBe(130);
  await groupEnds(pid);
  expect(readdirSync(cwd)).toEqual([]);
});

test.each([
  ['cologne1', 'echo "No module named pip" >&2', /has no pip.*\n.*--wheel/],
  [
    'cologne1',
    'echo "ERROR: No matching distribution" >&2',
    /No matching distribution\nCheck the network/,
  ],
  ['cologne2', '', /no scenario "cologne2" to fetch. Choose from cologne1, /],
])('fetch %s names the remedy when python3 does: %s', async (name, script, message) => {
  const python = fileWith('python3', `#!/bin/sh\n${script}\nexit 1`);
  chmodSync(python, 0o755);
  const env = { GREENFORK_CACHE: temporaryFolder(), PATH: dirname(python) };
  expect(await refusal(['scenario', 'fetch', name], { env })).toMatch(message);
});
