import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { parse } from 'csv-parse/sync';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { drawn, openBrowser } from '../bench/dashboard/browser.ts';
import { needing } from './python.ts';

let browser: Promise<Browser> | undefined;

afterAll(async () => (await browser?.catch(() => undefined))?.close());

/** A page that fails its test on any error, dialogue or request to another place. */
export async function open(url: string, title: string, options: BrowserContextOptions = {}) {
  const context = await (await needing(() => (browser ??= openBrowser()))).newContext(options);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('dialog', () => faults.push('a dialogue'));
  page.on('console', (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
  await context.route(/^https?:/, (route) => {
    if (new URL(route.request().url()).origin === new URL(url).origin) return route.continue();
    faults.push(route.request().url());
    return route.abort();
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  await drawn(page, title);
  return page;
}

export async function go(page: Page, title: string) {
  await page.getByRole('navigation').getByRole('link', { name: title }).click();
  await drawn(page, title);
}

export const panel = (page: Page, id: string) => page.locator(`#panel-${id}`);
export const press = (within: Locator, name: string) =>
  within.getByRole('button', { name, exact: true }).click();

export async function saved(within: Locator, name: string) {
  const [file] = await Promise.all([within.page().waitForEvent('download'), press(within, name)]);
  return readFileSync(await file.path(), 'utf8');
}

export async function rowsOf(within: Locator, name = 'Save CSV') {
  return parse<Record<string, string>>(await saved(within, name), { bom: true, columns: true });
}

export async function violations(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run()');
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0]!.html}`);
}
