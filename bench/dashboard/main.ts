// How long each view takes to appear in a browser, from a server that has just started, beside bare
// DuckDB reading the labels once. The rows are replicated episodes of a scenario.
// Usage: npm run bench:dashboard -- SCENARIO [--rows N] [--rules R]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { DuckDBInstance } from '@duckdb/node-api';
import { median } from 'es-toolkit';
import type { Browser } from 'playwright-core';
import { packagePath } from '../../src/base/paths.ts';
import { removeFolder, scratchFolder } from '../../src/base/scratch.ts';
import { VIEWS } from '../../src/dashboard/pages.ts';
import { FileLog } from '../../src/log/file-log.ts';
import { literal } from '../../src/store/duckdb.ts';
import { fill, recordedEpisodes, replicas, TOPIC } from '../store/events.ts';
import { report, runNode, timed } from '../store/harness.ts';
import { drawn, openBrowser } from './browser.ts';

const MAX_SECONDS = 2;
const MAX_REPORT_BYTES = 3e6;
const ROUNDS = 3;

/** These show other kinds of runs than this store has. */
const VIEWS_WITHOUT_DATA = ['agents', 'workflows', 'edge'];

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    rows: { type: 'string', default: '1000000' },
    rules: { type: 'string', default: 'cycle' },
  },
});
const [scenario = 'junction'] = positionals;
const MAIN = packagePath('dist', 'cli', 'main.js');

function greenfork(store: string, ...args: string[]): Promise<unknown> {
  return runNode('cli/main.js', ...args, '--store', store, '--json');
}

/** A model is trained and evaluated on the original episodes, and their copies are added after. */
async function makeStore(store: string): Promise<void> {
  const rules = ['--rules', values.rules];
  const model = join(store, 'models', 'mlp');
  const episodes = ['--episodes', '8', '--duration', '1200'];
  await greenfork(store, 'generate', scenario, '--dataset', TOPIC, ...episodes, ...rules);
  await greenfork(store, 'train', TOPIC, '--model', 'mlp', '--out', model);
  await greenfork(store, 'evaluate', scenario, '--policy', 'fixed', 'greedy', model, ...rules);
  const study = ['--policy', 'fixed', 'greedy', '--out', join(store, 'study.html')];
  await greenfork(store, 'study', scenario, ...study, ...rules);
  const copies = replicas(await recordedEpisodes(store), Number(values.rows));
  await fill([new FileLog(join(store, 'log'))], copies);
  await greenfork(store, 'materialize');
  removeFolder(join(store, 'log'));
}

async function bareScan(store: string): Promise<void> {
  const files = literal(join(store, 'datasets', TOPIC, 'decisions', '*.parquet'));
  const label =
    values.rules === 'free'
      ? 'list_min(list_transform(outcomes, lambda o: o.delay))'
      : 'delay_switch - delay_extend';
  const instance = await DuckDBInstance.create(':memory:', { threads: '2' });
  const connection = await instance.connect();
  await connection.run(`SELECT phase, avg(${label}) FROM read_parquet(${files}) GROUP BY ALL`);
  connection.closeSync();
  instance.closeSync();
}

/** From the browser's first request until the charts are drawn. */
async function appearance(
  browser: Browser,
  store: string,
  view: (typeof VIEWS)[number],
): Promise<number> {
  const args = [MAIN, 'dashboard', '--store', store, '--port', '0', '--json'];
  const server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const stop = (): void => void server.kill();
  process.on('exit', stop);
  const page = await browser.newPage();
  try {
    const [line] = (await once(server.stdout, 'data')) as [Buffer];
    const { url } = JSON.parse(line.toString()) as { url: string };
    const seconds = await timed(async () => {
      await page.goto(`${url}/#${view.name}`);
      await drawn(page, view.title);
    });
    if ((await page.locator('.panel').count()) === 0) throw new Error(`${view.title} is empty.`);
    return seconds;
  } finally {
    await page.close();
    process.off('exit', stop);
    stop();
  }
}

async function medianOf(measure: () => Promise<number>): Promise<number> {
  const seconds: number[] = [];
  for (let round = 0; round < ROUNDS; round++) seconds.push(await measure());
  return median(seconds);
}

// Exiting, unlike dying, removes the scratch folder, which holds gigabytes.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
const store = scratchFolder();
console.error(`Making ${values.rows} rows of ${scenario}`);
await makeStore(store);
const peer = await medianOf(() => timed(() => bareScan(store)));
console.log(`Bare DuckDB reads the labels in ${peer.toFixed(2)} s.`);
const browser = await openBrowser();
for (const view of VIEWS.filter(({ name }) => !VIEWS_WITHOUT_DATA.includes(name))) {
  const seconds = await medianOf(() => appearance(browser, store, view));
  const figures = `${seconds.toFixed(2)} s (under ${MAX_SECONDS}), ${(seconds / peer).toFixed(1)} bare scans`;
  report(view.title, figures, seconds < MAX_SECONDS);
}
await browser.close();
let bytes = 0;
const seconds = await timed(async () => {
  const out = join(store, 'report.html');
  ({ bytes } = (await greenfork(store, 'report', '--dataset', TOPIC, '--out', out)) as {
    bytes: number;
  });
});
report(
  'report',
  `${(bytes / 1e6).toFixed(2)} MB (under 3) in ${seconds.toFixed(0)} s`,
  bytes < MAX_REPORT_BYTES,
);
