import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { mapValues } from 'es-toolkit';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { drawn } from '../bench/dashboard/browser.ts';
import { Recorder } from '../library/recorder.ts';
import { train } from '../library/train.ts';
import { searchWorkflows } from '../library/workflows/search.ts';
import { WORKFLOWS_DATASET } from '../schemas/workflows.ts';
import { mean } from '../src/base/collections.ts';
import { readCookbook } from '../src/dashboard/cookbook.ts';
import { VIEWS } from '../src/dashboard/pages.ts';
import { query } from '../src/store/query.ts';
import { catalogueFor, versionsUpTo } from '../src/store/version-list.ts';
import { parseXml } from '../src/sumo/scenario/xml.ts';
import { go, open, panel, press, rowsOf, saved, violations } from '../testing/browser.ts';
import { launch, refusal, runJson } from '../testing/cli.ts';
import { startDashboard } from '../testing/dashboard.ts';
import { entry, jsonLines } from '../testing/entries.ts';
import { configuration, fileWith, scenarioWith, temporaryFolder } from '../testing/fixtures.ts';
import { Workspace } from '../library/workspace.ts';

const MARKUP = '<img src=x onerror=alert(1)>';
const cwd = temporaryFolder();
const scenario = scenarioWith();
const json = (...args: string[]) => runJson(args, { cwd });
const GENERATE = ['generate', scenario, '--duration', '300', '--warmup', '60', '--dataset'];
const workspace = new Workspace({ store: join(cwd, 'greenfork-store'), log: 'file' });

let summaries: {
  policy: string;
  delay: { mean: number; margin: number };
  difference: { mean: number; margin: number } | null;
}[];
let team: { standings: Record<'queue' | 'delay', { mean: number; margin: number }>[] };
let trials: { policy: string; reward: number; gap: { share: number } }[];
let search: { best: { code: string; node: string }; epochs: Record<string, number>[] };

beforeAll(async () => {
  await json(...GENERATE, 'first', '--episodes', '2');
  await json('dataset', 'tag', 'first', 'paper');
  await json(...GENERATE, 'first', '--episodes', '3');
  const language = ['--sft-steps', '20', '--steps', '20', '--batch-size', '4', '--group-size', '4'];
  await json('train', 'first@0', '--out', 'models/tiny', ...language);
  await json('train', 'first', '--model', 'mlp', '--out', `models/${MARKUP}`, '--steps', '2000');
  const policies = ['fixed', 'greedy', join(cwd, 'models', MARKUP)];
  summaries = await json('evaluate', scenario, '--policy', ...policies, '--summary');
  const other = scenarioWith({ 'a.sumocfg': undefined, 'b.sumocfg': configuration() });
  const small = ['--steps', '60', '--interval', '30', '--seeds', '2000,2010', '--record', 'seen'];
  const inPairs = ['--parallel-episodes', '2'];
  team = await json('marl', 'train', other, '--out', 'models/team', ...small, ...inPairs);
  const site = ['--vehicles', '12', '--edges', '3', '--slots', '6'];
  await json('edge', 'generate', ...site, '--episodes', '1', '--dataset', 'offloads');
  trials = await json('edge', 'evaluate', ...site, '--seeds', '1-3', '--policy', 'local', 'random');
  const brief = ['--writer', 'random', '--epochs', '3', '--episodes', '60', '--leaders', '0'];
  search = await json('workflow', 'search', 'first', '--out', `rules/${MARKUP}`, ...brief);
});

async function view(address: string, title: string, options?: BrowserContextOptions) {
  return open(`${(await startDashboard(cwd)).url}/#${address}`, title, options);
}

/** DuckDB adds in no fixed order, so the last digits of a number may differ. */
function expectSameRows(found: Record<string, string>[], wanted: Record<string, string>[]) {
  const read = (rows: typeof found, as: (value: number) => unknown) =>
    rows.map((row) => mapValues(row, (text) => (/^-?\d/.test(text) ? as(Number(text)) : text)));
  expect(read(found, Number)).toEqual(read(wanted, (value) => expect.closeTo(value, 9)));
}

/** Tables with a column cut off, tabs that their text overflows, and plots of under half the screen. */
function cramped(page: Page) {
  return page.evaluate<string[]>(`[
    ...[...document.querySelectorAll('.scroller:has(table), nav a')]
      .filter((own) => own.scrollWidth > own.clientWidth),
    ...[...document.querySelectorAll('.chart svg')]
      .filter((own) => own.scale?.('x')?.range[1] - own.scale?.('x')?.range[0] < innerWidth / 2)
      .filter((own) => own.querySelector('[aria-label="x-axis label"]')),
  ].map((own) => own.closest('section, a').textContent.slice(0, 40))`);
}

test('Datasets lists versions and tags, and compares two versions', async () => {
  const page = await view('datasets', 'Datasets');
  const log = await json('dataset', 'log', 'first');
  expect(await rowsOf(panel(page, 'versions'))).toMatchObject([
    { version: '1', rows: String(log[1].rows) },
    { version: '0', rows: String(log[0].rows), tags: expect.stringContaining('paper') },
  ]);
  expect(await panel(page, 'growth').locator('svg').first().textContent()).toContain('paper');
  expect(await rowsOf(panel(page, 'changes'))).toMatchObject([
    { scenario: 'a', version: '0', episodes: '2' },
    { scenario: 'a', version: '1', episodes: '3' },
  ]);
});

test('Rewards agrees with stats, splits four ways, and gives its SQL and its pictures', async () => {
  const page = await view('rewards', 'Rewards', {
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const stats = await json('dataset', 'stats', 'first');
  const [labels] = await rowsOf(panel(page, 'labels'));
  expect([labels!.rows, labels!.tie].map(Number)).toEqual([stats.rows, stats.ties]);
  const rewards = panel(page, 'rewards');
  for (const [by, name] of Object.entries({
    phase: 'phase 0',
    signal: 'a / centre',
    scenario: 'a',
  })) {
    await rewards.getByRole('link', { name: by }).click();
    await rewards.getByRole('img').getByText(name, { exact: true }).waitFor();
    const counts = (await rowsOf(rewards)).map(({ rows }) => Number(rows));
    expect(counts.reduce((a, b) => a + b)).toBe(2 * stats.rows);
  }
  await press(panel(page, 'gaps'), 'SQL');
  await press(panel(page, 'gaps'), 'Copy');
  const copied = await page.evaluate<string>('navigator.clipboard.readText()');
  const again = await launch(['sql', copied, '--dataset', 'first', '--format', 'csv'], { cwd })
    .done;
  expect(`\uFEFF${again.stdout}`).toBe(await saved(panel(page, 'gaps'), 'Save CSV'));
  const picture = await saved(panel(page, 'horizons'), 'Save SVG');
  expect(parseXml(Buffer.from(picture)).attributes.xmlns).toBe('http://www.w3.org/2000/svg');
  expect(picture).toMatch(/<pattern[^]*same best action[^]*30 s/);
});

test("Decision opens a model's costliest mistake, with its junction, futures and prompt", async () => {
  const [offline] = await json('evaluate', '--offline', 'first', '--policy', 'random');
  const page = await view('decision', 'Decision');
  const mistakes = panel(page, 'mistakes');
  expect(await mistakes.textContent()).toContain(`Among ${offline.rows} rows`);
  await mistakes.getByRole('combobox').selectOption({ label: 'models/tiny (SFT), on version 0' });
  await mistakes.getByText('held-out rows').waitFor();
  const { decision, action, regret } = (await rowsOf(mistakes))[1]!;
  await mistakes.getByRole('link', { name: decision }).click();
  await page.getByRole('heading', { name: `Decision ${decision}` }).waitFor();
  const [row] = await json('sql', `FROM decisions WHERE id = '${decision}'`, '--dataset', 'first');
  expect(Number(regret)).toBeCloseTo(Math.abs(row.delay_extend - row.delay_switch));
  expect(await panel(page, 'decision').textContent()).toContain(`answered ${action}`);
  expect(await panel(page, 'prompt').locator('dd').last().textContent()).toBe(row.prompt);
  const halted = (await rowsOf(panel(page, 'junction'))).map((link) => Number(link.halted));
  expect(halted.reduce((a, b) => a + b)).toBe(row.queue_current);
  const [{ greens }] = await json(
    'sql',
    'SELECT signals[1].greens AS greens FROM episodes LIMIT 1',
    '--dataset',
    'first',
  );
  const next = (row.phase + 1) % greens.length;
  expect(await rowsOf(panel(page, 'greens'))).toMatchObject([
    { action: 'extend', lights: greens[row.phase].state },
    { action: 'switch', lights: greens[next].state },
  ]);
  await panel(page, 'greens').getByText(`switch: phase ${next}`).waitFor();
  const ends = (await rowsOf(panel(page, 'queue'))).filter(({ seconds }) => seconds === '60');
  expect(ends.map(({ delay }) => Number(delay))).toEqual([row.delay_extend, row.delay_switch]);
  await page
    .getByRole('link', { name: /Earlier|Later/ })
    .first()
    .click();
  await page.getByRole('heading', { name: `Decision ${decision}` }).waitFor({ state: 'detached' });
});

test('Training compares runs, and links each to its version', async () => {
  const page = await view('training', 'Training');
  expect(await page.locator('.panel h2').allTextContents()).toEqual([
    'Runs',
    'Validation regret',
    'Reward',
    'Traffic reward',
    'Format reward',
    'Format rate',
    'KL to the SFT model',
    'Flat groups',
    'Loss',
  ]);
  const regret = panel(page, 'eval_regret');
  expect((await rowsOf(regret)).map(({ run, step }) => `${run} ${step}`)).toEqual([
    `models/${MARKUP} 1000`,
    `models/${MARKUP} 2000`,
    'models/tiny (GRPO) 20',
    'models/tiny (SFT) 20',
    'models/tiny (teacher) 1000',
  ]);
  const grpo = page.getByRole('row', { name: 'GRPO' });
  await grpo.getByRole('link', { name: 'Hide' }).click();
  await panel(page, 'kl').waitFor({ state: 'detached' });
  await grpo.getByRole('link', { name: 'first@0' }).click();
  await drawn(page, 'Rewards');
  expect(await page.getByLabel('Version').inputValue()).toMatch(/^0 · paper/);
});

test('Evaluation has the intervals of `evaluate`', async () => {
  const page = await view('evaluation', 'Evaluation');
  const delays = await rowsOf(panel(page, 'delay'));
  const differences = await rowsOf(panel(page, 'difference'));
  expect(differences).toHaveLength(2);
  for (const { policy, delay, difference } of summaries) {
    const isOwn = (row: Record<string, string>) => policy.endsWith(row.policy!);
    expect(Number(delays.find(isOwn)!.delay)).toBeCloseTo(delay.mean, 6);
    expect(Number(delays.find(isOwn)!.margin)).toBeCloseTo(delay.margin, 2);
    if (!difference) continue;
    expect(Number(differences.find(isOwn)!.difference)).toBeCloseTo(difference.mean, 6);
    expect(Number(differences.find(isOwn)!.margin)).toBeCloseTo(difference.margin, 2);
  }
});

test('Agents has the learning curve, and the intervals of `marl train`', async () => {
  const page = await view('agents', 'Agents');
  expect((await rowsOf(panel(page, 'reward'))).map(({ steps }) => steps)).toEqual(['38', '60']);
  const rows = await rowsOf(panel(page, 'final_queue'));
  for (const [index, name] of ['ic3net-plus', 'ic3net-plus (sampling)'].entries()) {
    const row = rows.find(({ policy }) => policy === name)!;
    const { queue, delay } = team.standings[index]!;
    expect([row.queue, row.delay, row.delay_margin].map(Number)).toEqual(
      [queue.mean, delay.mean, delay.margin].map((value) => expect.closeTo(value, 2)),
    );
  }
  await json('report', '--dataset', 'seen', '--out', 'seen.html');
  const report = await open(`${pathToFileURL(join(cwd, 'seen.html')).href}#agents`, 'Agents');
  expectSameRows(await rowsOf(panel(report, 'final_queue')), rows);
});

test('Workflows has the winner, the curves and the trees of `workflow search`', async () => {
  const page = await view('workflows', 'Workflows');
  expect(await panel(page, 'best').locator('dd').textContent()).toBe(search.best.code);
  expect((await rowsOf(panel(page, 'mean_score'))).map((row) => Number(row.mean_score))).toEqual(
    search.epochs.map(({ meanScore }) => expect.closeTo(meanScore!, 9)),
  );
  const tree = panel(page, 'tree');
  const nodes = (await rowsOf(tree)).map(({ node }) => node);
  expect(nodes).toContain(search.best.node);
  expect(await tree.locator('g[aria-label="link"] path').count()).toBe(nodes.length - 1);
  await tree.getByRole('combobox').selectOption({ index: 1 });
  await expect.poll(async () => (await rowsOf(tree))[0]!.node).not.toBe(nodes[0]);
});

test('Workflows shows the best of the latest epoch, while a search has not ended', async () => {
  const cancel = new AbortController();
  const stopped = searchWorkflows({
    datasets: ['first'],
    writer: 'random',
    epochs: 1000,
    episodes: 2,
    leaders: 0,
    out: join(cwd, 'rules', 'stopped'),
    store: join(cwd, 'greenfork-store'),
    signal: cancel.signal,
    onProgress: (event) => {
      if (event.type === 'progress' && event.detail?.startsWith('epoch 5')) cancel.abort();
    },
  });
  await expect(stopped).rejects.toMatchObject({ name: 'AbortError' });
  await new Recorder(workspace, WORKFLOWS_DATASET).flush();
  const page = await view('workflows', 'Workflows');
  const scores = (await rowsOf(panel(page, 'best_score'))).map((row) => Number(row.best_score));
  const shown = await panel(page, 'best').textContent();
  expect(scores.length).toBeGreaterThanOrEqual(5);
  expect(shown).toContain('Best workflow of the latest epoch');
  expect(shown).toContain(`score ${scores.at(-1)!.toFixed(3)}`);
});

test('Edge has the means of `edge evaluate`, also in a report', async () => {
  const rows = await rowsOf(panel(await view('edge', 'Edge'), 'reward'));
  // With greedy and the look-ahead.
  expect(rows).toHaveLength(4);
  for (const policy of ['local', 'random']) {
    const { reward, gap_closed } = rows.find((row) => row.policy === policy)!;
    const own = trials.filter((trial) => trial.policy === policy);
    expect(Number(gap_closed)).toBeCloseTo(100 * mean(own.map(({ gap }) => gap.share)), 4);
    expect(Number(reward)).toBeCloseTo(mean(own.map((trial) => trial.reward)), 6);
  }
  await json('report', '--dataset', 'offloads', '--out', 'offloads.html');
  const report = await open(`${pathToFileURL(join(cwd, 'offloads.html')).href}#edge`, 'Edge');
  expectSameRows(await rowsOf(panel(report, 'reward')), rows);
});

test('the console works by keyboard, keeps formulas as text, and says what it stopped', async () => {
  const { url } = await startDashboard(cwd, '--timeout', '3');
  const page = await open(url, 'Datasets');
  for (let presses = 0; presses <= VIEWS.length; presses++) await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await drawn(page, 'SQL');
  expect(await page.locator(':focus').textContent()).toBe('SQL');
  // Past the dataset, the version and the examples.
  for (let presses = 0; presses < 4; presses++) await page.keyboard.press('Tab');
  const own = page.locator('#console');
  const run = async (sql: string, awaited: string | RegExp) => {
    await page.keyboard.press('Control+A');
    await page.keyboard.insertText(sql);
    await page.keyboard.press('Control+Enter');
    await own.getByText(awaited).waitFor();
  };
  await run(
    'SELECT count(*) FROM range(10000000000000) WHERE range % 7 = 9',
    /cancelled after 3 s/,
  );
  await run('FROM range(1000000000)', /cut off at 10,000 rows/);
  await run('DROP VIEW decisions', /read-only/);
  await run(`SELECT '=1+1' AS "=a", '${MARKUP}' AS b, -2 AS c`, '1 row from first@1');
  expect(await own.getByRole('cell').allTextContents()).toEqual(['=1+1', MARKUP, '-2']);
  expect(await rowsOf(own, 'Download CSV')).toEqual([{ "'=a": "'=1+1", b: MARKUP, c: '-2' }]);
  expect(await panel(page, 'schema').textContent()).toMatch(
    /decisions[^]*delay_extend[^]*versions/,
  );
});

test.for([
  { colorScheme: 'light', viewport: { width: 1280, height: 800 } },
  { colorScheme: 'dark', viewport: { width: 360, height: 740 } },
] as const)(
  'every view is accessible and fits, in $colorScheme at $viewport.width',
  async (look) => {
    const page = await view('datasets', 'Datasets', look);
    for (const { title } of VIEWS.filter(({ name }) => name !== 'study')) {
      await go(page, title);
      await press(page.locator('.panel').last(), 'SQL');
      expect(await violations(page), title).toEqual([]);
      expect(await page.evaluate('document.documentElement.scrollWidth'), title).toBe(
        look.viewport.width,
      );
      expect(await page.locator('img').count()).toBe(0);
      if (look.viewport.width < 400) expect(await cramped(page), title).toEqual([]);
    }
  },
);

test('imported rows with markup are shown as text, with a warning, also in a report', async () => {
  const folder = temporaryFolder();
  const prompt = `</script>${MARKUP}`;
  const entries = [1, 2, 3].map((id) =>
    entry(`=${id}'${MARKUP}`, { prompt, metadata: { scenario: MARKUP } }),
  );
  await runJson(['dataset', 'import', 'odd', fileWith('odd.jsonl', jsonLines(entries))], {
    cwd: folder,
  });
  await runJson(['report', '--dataset', 'odd', '--out', 'odd.html'], { cwd: folder });
  for (const url of [
    (await startDashboard(folder)).url,
    pathToFileURL(join(folder, 'odd.html')).href,
  ]) {
    const page = await open(`${url}#rewards?by=scenario`, 'Rewards');
    expect(await page.locator('.notice').textContent()).toContain('To extend is best in 100.0%');
    expect(await saved(panel(page, 'rewards'), 'Save SVG')).toContain('&lt;img src=x');
    await go(page, 'Decision');
    expect(await panel(page, 'prompt').locator('dd').last().textContent()).toBe(prompt);
    expect((await rowsOf(panel(page, 'mistakes')))[0]!.decision).toBe(`'=1'${MARKUP}`);
    expect(await page.locator('img').count()).toBe(0);
  }
});

test('a report has the views of its version in one file, and needs no server', async () => {
  const { bytes } = await json('report', '--dataset', 'first@paper', '--out', 'out/first.html');
  const moved = join(temporaryFolder(), 'first.html');
  cpSync(join(cwd, 'out', 'first.html'), moved);
  expect(statSync(moved).size).toBe(bytes);
  expect(bytes).toBeLessThan(3e6);
  const page = await open(pathToFileURL(moved).href, 'Datasets', { offline: true });
  expect(await rowsOf(panel(page, 'versions'))).toMatchObject([{ version: '0' }]);
  for (const { title } of VIEWS.filter(({ name }) => !['study', 'agents', 'edge'].includes(name))) {
    await go(page, title);
    expect(await page.locator('.panel').count(), title).toBeGreaterThan(1);
    expect(await page.locator('main').textContent()).not.toContain(cwd);
  }
  await go(page, 'Training');
  expect((await rowsOf(panel(page, 'runs'))).map(({ run }) => run)).toEqual([
    'models/tiny (GRPO)',
    'models/tiny (SFT)',
    'models/tiny (teacher)',
  ]);
  await go(page, 'Decision');
  const last = panel(page, 'mistakes').getByRole('table').getByRole('link').last();
  await last.click();
  await page.getByRole('heading', { name: `Decision ${await last.textContent()}` }).waitFor();
  await panel(page, 'junction').getByRole('img', { name: 'Junction' }).waitFor();

  writeFileSync(join(cwd, 'mine.html'), 'mine');
  const again = ['report', '--dataset', 'first', '--out', 'mine.html'];
  expect(await refusal(again, { cwd })).toMatch(/mine.html exists.*--overwrite/);
});

test('every query of the cookbook gives rows', async () => {
  const stop = new AbortController();
  await train({
    datasets: ['first'],
    follow: true,
    model: 'mlp',
    steps: 1,
    out: join(cwd, 'live'),
    store: workspace.store.root,
    signal: stop.signal,
    onProgress: (event) => 'message' in event && /was accepted/.test(event.message) && stop.abort(),
  });
  const recipes = await readCookbook();
  const text = readFileSync(new URL('../docs/reference/sql.md', import.meta.url), 'utf8');
  expect(recipes).toHaveLength(text.split('```sql').length - 1);
  for (const { title, sql, dataset = 'first' } of recipes) {
    const version = await workspace.open(dataset === 'transitions' ? 'seen' : dataset);
    const list = () => versionsUpTo(version);
    const { rows } = await query(await catalogueFor(sql, version, list), sql);
    expect(rows.length, title).toBeGreaterThan(0);
  }
});
