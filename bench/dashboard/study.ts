// How large a study's file is, how long a browser takes to open it, and how smoothly it plays back.
// Usage: npm run bench:study-page -- FILE.html, where `greenfork study` wrote the file.
import { stat } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { median } from 'es-toolkit';
import type { Browser, Page } from 'playwright-core';
import { verdict } from '../verdict.ts';
import { drawn, openBrowser } from './browser.ts';

const MAX_BYTES = 20e6;
const MAX_SECONDS = 3;
const ROUNDS = 5;
const PLAYED_SECONDS = 3;

/** Resolves once the browser has shown what it has drawn. */
const PAINTED = 'new Promise((done) => requestAnimationFrame(() => setTimeout(done)))';

const COUNT_FRAMES = `new Promise((done) => {
  let frames = 0;
  new MutationObserver(() => frames++).observe(document.querySelector('.clock'), { childList: true });
  setTimeout(() => done(frames), ${1000 * PLAYED_SECONDS});
})`;

async function timed(page: Page, work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  await page.evaluate(PAINTED);
  return (performance.now() - began) / 1000;
}

async function visit(
  browser: Browser,
  file: string,
): Promise<Record<'opens' | 'playback' | 'frames', number>> {
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 900 } });
  const opens = await timed(page, async () => {
    await page.goto(pathToFileURL(file).href);
    await drawn(page, 'Signal study');
  });
  const player = page.locator('#panel-playback');
  const playback = await timed(page, async () => {
    await page.getByRole('button', { name: 'Playback' }).click();
    await player.getByText('in view').first().waitFor();
  });
  await player.getByLabel('Zoom to', { exact: true }).selectOption('The whole network');
  await player.getByRole('button', { name: 'Play' }).click();
  const frames = (await page.evaluate<number>(COUNT_FRAMES)) / PLAYED_SECONDS;
  await page.close();
  return { opens, playback, frames };
}

const [file] = process.argv.slice(2);
if (file === undefined) throw new Error('Name a file that `greenfork study` wrote.');
const { size } = await stat(file);
const browser = await openBrowser();
const visits: Awaited<ReturnType<typeof visit>>[] = [];
for (let round = 0; round < ROUNDS; round++) visits.push(await visit(browser, file));
await browser.close();
const middle = (key: keyof (typeof visits)[number]): number =>
  median(visits.map((visit) => visit[key]));
const isMet = size < MAX_BYTES && middle('opens') < MAX_SECONDS;
console.log(`${verdict(isMet)}, by the median of ${ROUNDS} visits:
  ${(size / 1e6).toFixed(1)} MB (under ${MAX_BYTES / 1e6})
  opens in ${middle('opens').toFixed(2)} s (under ${MAX_SECONDS})
  the playback appears in ${middle('playback').toFixed(2)} s more
  the whole network plays at ${middle('frames').toFixed(0)} frames a second`);
