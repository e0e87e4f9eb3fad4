import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Locator, Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { drawn } from '../bench/dashboard/browser.ts';
import { Workspace } from '../library/workspace.ts';
import type { Study } from '../schemas/studies.ts';
import { studyDocument } from '../src/dashboard/study/document.ts';
import { pieceAt, stateAt, unpackTracks, vehiclesAt } from '../src/signals/study/playback.ts';
import { readStudy } from '../src/signals/study/stored.ts';
import { open, panel, press, rowsOf, saved, violations } from '../testing/browser.ts';
import { runJson } from '../testing/cli.ts';
import { startDashboard } from '../testing/dashboard.ts';
import { temporaryFolder } from '../testing/fixtures.ts';

const HOSTILE = '=1+1</script><img src=x onerror=alert(1)>`"';
const SHOWS_RED = `((canvas) => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data
  .some((red, index, all) => index % 4 === 0 && red > 190 && all[index + 1] < 70))(document.querySelector('canvas'))`;
const cwd = temporaryFolder();
const fileUrl = (name: string) => pathToFileURL(join(cwd, name)).href;
const runStudy = (out: string, ...args: string[]) =>
  runJson(['study', 'corridor', '--out', out, '--end', '240', '--workers', '1', ...args], { cwd });

let study: Study;

beforeAll(async () => {
  const { id } = await runStudy(
    'a.html',
    '--policy',
    'fixed',
    'greedy',
    'random',
    '--seeds',
    '1-2',
  );
  const { store } = new Workspace({ store: join(cwd, 'greenfork-store'), log: 'file' });
  study = await readStudy(store.readBlob, id);
});

async function playerOn(page: Page) {
  await press(page.locator('.sections'), 'Playback');
  await page.getByText('in view').first().waitFor();
  return panel(page, 'playback');
}

const zoomTo = (within: Locator, index: number) =>
  within.getByLabel('Zoom to', { exact: true }).selectOption({ index });

test("the file shows the study's figures, for the option that is chosen", async () => {
  const page = await open(fileUrl('a.html'), 'Signal study of corridor', { offline: true });
  const map = panel(page, 'map');
  const scale = () => map.locator('.scale').first().textContent();
  const whole = await scale();
  await zoomTo(map, 2);
  await expect.poll(scale).not.toBe(whole);
  await map.getByRole('link', { name: 'random' }).click();
  await map.getByText('After: random').waitFor();
  expect(await scale()).not.toBe(whole);

  const [before, , after] = study.signals[0]!.approaches[0]!.results;
  const cells = await panel(page, 'approaches').getByRole('cell').allTextContents();
  expect(cells.slice(1, 4)).toEqual([
    `${before!.delay!.toFixed(1)} → ${after!.delay!.toFixed(1)}`,
    `${before!.level} → ${after!.level}`,
    `${before!.queueMetres.toFixed(0)} → ${after!.queueMetres.toFixed(0)}`,
  ]);
  expect(await panel(page, 'corridor-1').textContent()).toMatch(/Before.*fixed.*After.*random/s);

  await press(page.locator('.sections'), 'Corridors');
  await panel(page, 'corridor-1').getByText('Signal 1').first().waitFor();

  // The sheet says when phase 1 begins, and SUMO's own lights must agree.
  const [first] = await rowsOf(panel(page, 'timing-sheets'));
  const lights = study.policies[0]!.playback.lights.find(({ signal }) => signal === first!.signal)!;
  const begins = Number(first!.offset) + Number(first!.cycle);
  expect(stateAt(lights, begins + 1)).toBe(first!.state);
  expect(stateAt(lights, begins - 1)).not.toBe(first!.state);
  expect(first!.serves).toMatch(/^(E, W|N, S)$/);
});

test('the playback shows each side its own policy, and plays, pauses and ends', async () => {
  const page = await open(fileUrl('a.html'), 'Signal study', { offline: true });
  const player = await playerOn(page);
  const clock = player.locator('.clock');
  await zoomTo(player, 1);
  await player.getByLabel('Policy').last().selectOption('random');
  await player.getByLabel('Time').fill('200');
  await clock.getByText('00:03:20').waitFor();
  const counts = [0, 2].map(async (place) => {
    const { playback } = study.policies[place]!;
    const { begin, data } = pieceAt(playback, 200)!;
    const frame = (200 - begin) / playback.interval;
    const { length } = vehiclesAt(await unpackTracks(data), study.network.lanes, frame, 1);
    return expect.stringContaining(`of ${length} in view`);
  });
  expect(await player.locator('.count').allTextContents()).toEqual(await Promise.all(counts));
  const [left, right] = await page.evaluate<string[]>(
    '[...document.querySelectorAll("canvas")].map((own) => own.toDataURL())',
  );
  expect(left).not.toBe(right);
  await zoomTo(player, 2);
  await expect.poll(() => page.evaluate(SHOWS_RED)).toBe(true);

  await player.getByLabel('Speed').selectOption('60×');
  await press(player, 'Play');
  await clock.getByText('00:03:59').waitFor();
  await player.getByLabel('Speed').selectOption('1×');
  await press(player, 'Play');
  await clock.getByText(/^00:00:/).waitFor();
  await press(player, 'Pause');
  await player.getByRole('button', { name: 'Play' }).waitFor();
});

test('names are only ever text, and the page fits a phone and prints light', async () => {
  const odd = structuredClone(study);
  const rename = (name: string) => `${HOSTILE}${name}`;
  odd.scenario = HOSTILE;
  for (const road of odd.network.roads) Object.assign(road, { id: rename(road.id), name: HOSTILE });
  for (const signal of odd.signals) {
    Object.assign(signal, { id: rename(signal.id), name: HOSTILE });
    for (const approach of signal.approaches) approach.name = HOSTILE;
  }
  for (const policy of odd.policies) {
    policy.policy = policy.policy === 'random' ? '__proto__' : rename(policy.policy);
    for (const own of [...policy.timingSheets, ...policy.playback.lights])
      own.signal = rename(own.signal);
  }
  for (const corridor of odd.corridors) {
    corridor.name = HOSTILE;
    for (const signal of corridor.signals) signal.id = rename(signal.id);
  }
  const { id: signal, position } = odd.signals[0]!;
  const lock = { lane: HOSTILE, distance: 0, time: 60, seconds: 300, vehicles: 9 };
  odd.policies[1]!.runs[0]!.locks.push({ ...lock, signal, position, cause: 'ring' });
  writeFileSync(join(cwd, 'odd.html'), await studyDocument(odd));

  const viewport = { width: 360, height: 740 };
  const page = await open(fileUrl('odd.html'), HOSTILE, { colorScheme: 'dark', viewport });
  await playerOn(page);
  for (const id of ['findings', 'map', 'signals', 'approaches', 'corridor-1', 'timing-sheets'])
    expect(await panel(page, id).textContent(), id).toContain(HOSTILE);
  expect(await page.locator('img').count()).toBe(0);
  expect(await panel(page, 'map').locator('.lock').count()).toBe(1);
  expect(await saved(panel(page, 'map'), 'Save SVG')).toContain('&lt;img src=x');
  for (const id of ['totals', 'map', 'signals', 'approaches', 'corridor-1', 'timing-sheets']) {
    const cells = (await rowsOf(panel(page, id))).flatMap(Object.values);
    expect(cells, id).toContain(`'${HOSTILE}fixed`);
    expect(cells.filter((cell) => cell.startsWith('='))).toEqual([]);
  }
  expect(await violations(page)).toEqual([]);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(viewport.width);

  const mapLook = `((map) => [map.getAttribute('width'), map.style.color])(document.querySelector('.map svg'))`;
  const onScreen = await page.evaluate(mapLook);
  // Loaded anew, the corridor is too far down to have been drawn.
  await page.evaluate('scrollTo(0, 0)');
  await page.reload();
  await drawn(page, HOSTILE);
  const hasDiagram = `document.querySelector('#panel-corridor-1 .chart').textContent.includes('Signal 1')`;
  await page.evaluate(
    `addEventListener('beforeprint', () => (window.printed = [...${mapLook}, ${hasDiagram}])), 0`,
  );
  await page.pdf();
  expect(await page.evaluate('printed')).toEqual(['800', 'rgb(28, 35, 32)', true]);
  await expect.poll(() => page.evaluate(mapLook)).toEqual(onScreen);
});

test('the dashboard sends a study once, and a new one disturbs no playback', async () => {
  const { url } = await startDashboard(cwd);
  const page = await open(`${url}/#study`, 'Study');
  const player = await playerOn(page);
  await player.getByLabel('Time').fill('100');
  await player.getByText('00:01:40').waitFor();
  const sizes: Promise<number>[] = [];
  page.on('response', (response) => sizes.push(response.body().then(({ length }) => length)));

  await runStudy('b.html', '--policy', 'fixed', '--seeds', '1');
  const studies = page.locator('.controls select');
  await studies.locator('option', { hasText: '1 seed' }).waitFor({ state: 'attached' });
  expect(await player.locator('.clock').textContent()).toBe('00:01:40');
  expect(await player.locator('canvas').count()).toBe(2);
  expect(Math.max(...(await Promise.all(sizes)))).toBeLessThan(3000);
  page.removeAllListeners('response');

  await studies.selectOption({ index: 0 });
  await page.getByText('there is nothing to compare').waitFor();
  expect(await (await playerOn(page)).locator('canvas').count()).toBe(1);
  await page.goto(`${url}/#study?id=unknown`);
  await page.getByText('This store has no such study').waitFor();
});
