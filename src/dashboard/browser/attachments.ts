import type { Page, Panel } from '../page.ts';
import { promiseCache } from '../promise-cache.ts';
import { pageAt } from './source.ts';

/** Enough for all of one study. */
const MOST_KEPT = 16;

const cached = promiseCache<unknown>(MOST_KEPT);

async function fetched(address: string): Promise<unknown> {
  const { attachment, notices } = await pageAt(address, new AbortController().signal);
  if (attachment === undefined)
    throw new Error(notices?.[0]?.text ?? 'A part of the page is missing.');
  return attachment;
}

/** What is too large to come with each refresh of a page. It never changes, and so is fetched once. */
export function attachmentAt<Value>(address: string): Promise<Value> {
  return cached(address, () => fetched(address)) as Promise<Value>;
}

export async function withPanels(page: Page): Promise<Page> {
  if (page.panelsAt === undefined) return page;
  return { ...page, panels: await attachmentAt<Panel[]>(page.panelsAt) };
}
