import { type Browser, chromium, type Page } from 'playwright-core';
import { installWithApt } from '../../infra/apt.ts';
import { installAdvice } from '../../infra/packages.ts';
import { findProgram } from '../../src/base/programs.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** Without these, Chromium calls its maker's servers. */
const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-sync'];

/** The machine's Chromium, headless. It is installed if need be. */
export async function openBrowser(): Promise<Browser> {
  const find = (): string | undefined => NAMES.map(findProgram).find(Boolean);
  if (!find()) await installWithApt(['browser'], console.error);
  const executablePath = find();
  if (!executablePath) throw new Error(`There is no Chromium. Run: ${installAdvice(['browser'])}`);
  return chromium.launch({ executablePath, args: OFFLINE });
}

/** Waits until the dashboard has drawn the view with this title. */
export async function drawn(page: Page, title: string): Promise<void> {
  await page.locator('main[aria-busy=false] h1', { hasText: title }).waitFor();
}
