// What the pages hold, whatever a browser makes of it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { materialize } from '../../consumers/materializer.ts';
import { sendJson } from '../../src/base/http.ts';
import type { Page, Report } from '../../src/dashboard/page.ts';
import { pageAt } from '../../src/dashboard/pages.ts';
import { Reader } from '../../src/dashboard/reader.ts';
import { madeUpEpisode } from '../../testing/episodes.ts';
import { fileWith, scenarioWith, temporaryFolder } from '../../testing/fixtures.ts';
import { datasetOf } from '../../testing/free-episodes.ts';
import { serverWith } from '../../testing/servers.ts';
import { recordRuns } from '../../testing/training-runs.ts';
import { edgeEvaluate } from '../edge/evaluate.ts';
import * as greenfork from '../index.ts';
import { Workspace } from '../workspace.ts';
import { dataSourceOf } from './data-source.ts';
import { writeReport } from './report.ts';

const scenarios = [scenarioWith()];
const SITE = { vehicles: 12, edges: 3, slots: 4 };

function pagesOf(store: string) {
  const reader = new Reader(dataSourceOf(new Workspace({ store, log: 'file' }), ''));
  return (address: string) => pageAt(reader, address);
}

/** Both actions are equally good at each of its decisions. */
function datasetOfTies() {
  return datasetOf(
    madeUpEpisode('a', 'a').map((event) =>
      event.type === 'episode-started'
        ? { ...event, episode: { ...event.episode, view: 'full@1' } }
        : event,
    ),
  );
}

const panelOf = ({ panels }: Page, id: string) => panels!.find((panel) => panel.id === id)!;
const columnOf = (page: Page, id: string, column: string) =>
  panelOf(page, id).rows.map((row) => row[column]);

/** A report's pages as JSON, and all its text with them unpacked. */
async function reportOn(store: string, dataset: string) {
  const out = join(temporaryFolder(), 'report.html');
  await writeReport({ store, dataset, out });
  const html = readFileSync(out, 'utf8');
  const { pages } = JSON.parse(/id="report">(.*?)<\/script>/.exec(html)![1]!) as Report;
  const texts = Object.values(pages).map((own) =>
    gunzipSync(Buffer.from(own, 'base64')).toString(),
  );
  return { pages: texts.map((text) => JSON.parse(text) as Page), text: [html, ...texts].join() };
}

test('evaluations are ranked only with their like, and their settings are in words', async () => {
  const store = temporaryFolder();
  const evaluate = (policy: string[], seeds: number[], others = {}) =>
    greenfork.evaluate({ store, scenarios, policy, seeds, end: 60, workers: 1, ...others });
  const runs = await evaluate(['fixed', 'greedy'], [1, 2]);
  await evaluate(['fixed', 'random'], [7]);
  await evaluate(['max-pressure'], [1], { rules: 'free' });
  await evaluate(['greedy'], [1], { end: 90, teleport: 30, busOccupancy: 50 });
  const pageAt = pagesOf(store);
  const ranked = (page: Page) => columnOf(page, 'delay', 'policy').sort();

  const first = await pageAt('evaluation');
  expect(ranked(first)).toEqual(['fixed', 'greedy']);
  expect(panelOf(first, 'delay').rows.find(({ policy }) => policy === 'fixed')!.delay).toBeCloseTo(
    (runs[0]!.delay + runs[1]!.delay) / 2,
  );
  expect(first.notices![0]!.text).toMatch(/cycle rules, 0–60 s.*Seeds: 1, 2\..*left out: random/);
  const [settings, seeds] = first.controls!;
  expect(settings!.options.map(({ label }) => label)).toEqual([
    'a, 0–60 s',
    'a, 0–60 s, free rules',
    expect.stringMatching(/^a, 0–90 s, teleports after 30 s, .* and 50 a bus/),
  ]);
  expect(ranked(await pageAt(settings!.options[1]!.address))).toEqual(['fixed', 'max-pressure']);
  expect(ranked(await pageAt(seeds!.options[1]!.address))).toEqual(['fixed', 'random']);
});

test('offloading policies are ranked on the same seeds, and keep their styles', async () => {
  const store = temporaryFolder();
  const styles = (page: Page) => {
    const { figure } = panelOf(page, 'reward_by_slot');
    const { names, styles } = (figure.kind === 'lines' && figure.series) || { names: [] };
    return Object.fromEntries(names.map((name, index) => [name, styles![index]]));
  };
  await edgeEvaluate({ store, ...SITE, lookAhead: 0, policy: ['random'], seeds: [1, 2] });
  const before = styles(await pagesOf(store)('edge'));
  await edgeEvaluate({ store, ...SITE, lookAhead: 0, policy: ['greedy'], seeds: [1, 2] });
  await edgeEvaluate({ store, ...SITE, lookAhead: 0, policy: ['local'], seeds: [3] });
  const after = styles(await pagesOf(store)('edge'));
  expect(after).toEqual({ ...before, greedy: expect.any(Number) });
  expect(after.greedy).not.toBe(after.random);
});

test('a policy that made no mistakes has none listed, and a decision is still shown', async () => {
  const { root } = await datasetOfTies();
  const page = await pagesOf(root)('decision');
  expect(panelOf(page, 'mistakes').rows).toEqual([]);
  expect(panelOf(page, 'decision').rows).toHaveLength(1);
});

test('a report charts every training run', async () => {
  const { root } = await datasetOfTies();
  await recordRuns(root, range(1, 9));
  const pages = (await reportOn(root, 'd')).pages.filter(({ title }) => title === 'Training');
  expect(pages.flatMap((page) => columnOf(page, 'loss', 'run')).sort()).toEqual(
    range(1, 9).map((number) => `m${number}`),
  );
  expect(panelOf(pages[0]!, 'runs').note).toContain('6 of these 8 runs');
});

test('a report has no address of a server that a workflow consults, or that an event quotes', async () => {
  const store = temporaryFolder();
  const message = { content: '{"extend": "yes"}' };
  const url = await serverWith((_, response) =>
    sendJson(response, 200, { choices: [{ message, finish_reason: 'stop' }] }),
  );
  const workflow = fileWith('ask.workflow', 'return policy()');
  const policy = [`${workflow}#policy=${url}/v1#model=m`, 'fixed'];
  const shared = { store, scenarios, workers: 1 };
  await greenfork.generate({ ...shared, dataset: 'd', episodes: 1, warmup: 30, duration: 20 });
  await greenfork.evaluate({ ...shared, policy, seeds: [1], end: 30 });
  const feed = new Workspace({ store, log: 'file' }).feed('d');
  await feed.log.append('d', [{ key: 'k', value: url.replace('//', '//ann:hunter2@') }]);
  await materialize(feed);
  for (const dataset of ['d', '_evaluations']) {
    const { text } = await reportOn(store, dataset);
    expect(text).toContain('ask.workflow consulting server model=m');
    expect(text).not.toMatch(/127\.0\.0\.1|hunter2/);
  }
});
