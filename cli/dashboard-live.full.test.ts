// What an open page does while the store changes and the reader moves about.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { drawn } from '../bench/dashboard/browser.ts';
import { materialize } from '../consumers/materializer.ts';
import { Workspace } from '../library/workspace.ts';
import { shellWord } from '../src/base/format.ts';
import { packagePath } from '../src/base/paths.ts';
import { appendEvents } from '../src/log/event-log.ts';
import { FileLog } from '../src/log/file-log.ts';
import { go, open, panel, press } from '../testing/browser.ts';
import { runJson } from '../testing/cli.ts';
import { startDashboard } from '../testing/dashboard.ts';
import { madeUpEpisode } from '../testing/episodes.ts';
import { scenarioWith, temporaryFolder } from '../testing/fixtures.ts';
import { recordRuns } from '../testing/training-runs.ts';

const MARKUP = '<img src=x onerror=alert(1)>';

async function addEpisode(store: string, dataset: string, key: string) {
  const feed = new Workspace({ store, log: 'file' }).feed(dataset);
  await appendEvents(feed.log, dataset, madeUpEpisode(key, key));
  await materialize(feed);
}

/** A page of a store that is not the default, and holds one version of `d`. */
async function pageOfNewStore(address: string, title: string) {
  const store = temporaryFolder("Ann's $store");
  await addEpisode(store, 'd', 'a');
  const { url } = await startDashboard(temporaryFolder(), '--store', store);
  const permissions = ['clipboard-read', 'clipboard-write'];
  return { store, page: await open(`${url}/#${address}`, title, { permissions }) };
}

async function run(page: Page, sql: string, awaited: string | RegExp) {
  await page.getByLabel('Query').fill(sql);
  await press(page.locator('#console'), 'Run');
  await page.locator('#console').getByText(awaited).waitFor();
}

test('an empty store says how to begin, and fills while the page is open', async () => {
  const folder = temporaryFolder();
  const server = await startDashboard(folder);
  const page = await open(server.url, 'Datasets');
  expect(await page.locator('.notice').textContent()).toContain('npx greenfork demo');
  const generate = [
    'generate',
    scenarioWith(),
    '--duration',
    '300',
    '--warmup',
    '60',
    '--dataset',
    'live',
    '--episodes',
  ];
  await runJson([...generate, '1', '--no-materialize'], { cwd: folder });
  await page.getByText('no version yet').waitFor();
  const figures = async () => (await page.locator('#panel-store td').allTextContents()).join(' ');
  await expect.poll(figures, { timeout: 60_000 }).toMatch(/^live – 0 [1-9]\d* [1-9]\d* 0$/);
  const coming = (await figures()).split(' ')[3];
  await runJson(['materialize'], { cwd: folder });
  await expect.poll(figures, { timeout: 60_000 }).toBe(`live 0 ${coming} 0 0 0`);
  await press(panel(page, 'versions'), 'SQL');

  await new FileLog(join(folder, 'greenfork-store', 'log')).append('live', [
    { key: 'k', value: MARKUP },
  ]);
  const { rows } = await runJson([...generate, '2'], { cwd: folder });
  await expect.poll(figures, { timeout: 60_000 }).toBe(`live 1 ${rows} 0 0 1`);
  await panel(page, 'rejected').getByRole('cell', { name: MARKUP, exact: true }).waitFor();
  expect(await page.locator(':focus').getAttribute('aria-expanded')).toBe('true');
  await runJson(['dataset', 'tag', 'live', 'fresh'], { cwd: folder });
  await panel(page, 'versions').getByRole('cell', { name: 'fresh' }).waitFor();

  expect((await server.stop()).status).toBe(130);
  await page.getByText('The server does not answer').waitFor();
});

test('the console keeps its dataset and its query, and drops an old failure', async () => {
  const { store, page } = await pageOfNewStore('sql', 'SQL');
  const editor = page.getByLabel('Query');
  await run(page, 'SELECT nope', /nope.*not found/);
  await editor.fill('SELECT 1 AS typed');
  expect(await page.getByRole('alert').count()).toBe(0);

  await addEpisode(store, 'a-first', 'a');
  await page.getByRole('option', { name: 'a-first' }).waitFor({ state: 'attached' });
  expect(await page.getByLabel('Dataset').inputValue()).toBe('d');
  expect(await editor.inputValue()).toBe('SELECT 1 AS typed');

  const sql = "SELECT '#?&%+ é' AS odd";
  await run(page, sql, '1 row from d@0');
  await page.reload();
  await drawn(page, 'SQL');
  expect(await editor.inputValue()).toBe(sql);
  await go(page, 'Datasets');
  await page.reload();
  await drawn(page, 'Datasets');
  await page.goBack();
  await drawn(page, 'SQL');
  expect(await editor.inputValue()).toBe(sql);
});

test("a panel's query runs as it is copied, and in the console follows the dataset or says that it does not", async () => {
  const { store, page } = await pageOfNewStore('datasets', 'Datasets');
  const growth = panel(page, 'growth');
  const ticks = await growth.locator('[aria-label="x-axis tick label"] text').allTextContents();
  expect(ticks.length).toBeGreaterThan(1);
  for (const tick of ticks) expect(tick).toMatch(/^\d\d:[03]0(\d{4}-\d\d-\d\d)?$/);

  await press(growth, 'SQL');
  await press(growth, 'Copy as a command');
  const copied = await page.evaluate<string>('navigator.clipboard.readText()');
  const program = [process.execPath, packagePath('dist', 'cli', 'main.js')].map(shellWord);
  const { stdout } = await promisify(execFile)(
    'sh',
    ['-c', `${copied.replace('npx greenfork', program.join(' '))} --json`],
    { cwd: temporaryFolder(), timeout: 200_000 },
  );
  expect(JSON.parse(stdout)).toMatchObject([{ version: 0, rows: 2 }]);

  await growth.getByRole('link', { name: 'Open in the console' }).click();
  await drawn(page, 'SQL');
  await addEpisode(store, 'd', 'b');
  await page.getByRole('option', { name: '1', exact: true }).waitFor({ state: 'attached' });
  await run(page, 'FROM decisions', '4 rows from d@1');
  await page.getByRole('combobox', { name: 'Version' }).selectOption('0');
  await page.getByText('pinned to version 0 of d, whose latest is 1').waitFor();
  expect(await page.getByLabel('Query').inputValue()).toBe('FROM decisions');
});

test('runs keep their colours as others come and go', async () => {
  const { store, page } = await pageOfNewStore('training', 'Training');
  expect(await page.locator('.notice pre').textContent()).toBe(
    `npx greenfork train d --out models/d --store ${shellWord(store)}`,
  );
  const loss = panel(page, 'loss');
  const colourOf = (name: string) =>
    loss
      .locator('svg > g', { has: page.getByText(name, { exact: true }) })
      .locator('[aria-label=dot]')
      .getAttribute('fill');
  await recordRuns(store, [1, 2]);
  const before = [await colourOf('m1'), await colourOf('m2')];
  await recordRuns(store, [3]);
  expect(new Set([await colourOf('m3'), ...before]).size).toBe(3);
  expect([await colourOf('m1'), await colourOf('m2')]).toEqual(before);
  await page.getByRole('row', { name: 'm1' }).getByRole('link', { name: 'Hide' }).click();
  await loss.getByText('m1').waitFor({ state: 'detached' });
  expect(await colourOf('m2')).toBe(before[1]);
  const ticks = loss.locator('[aria-label="x-axis tick label"] text');
  expect(await ticks.allTextContents()).toEqual(expect.arrayContaining(['0', '1,000', '2,000']));
});
