import type { Page, Panel } from '../page.ts';
import { pageAt } from './source.ts';

/** Enough for all of one study. */
const MOST_KEPT = 16;

const kept = new Map<string, Promise<unknown>>();

async function fetched(address: string): Promise<unknown> {
  const { attachment, notices } = await pageAt(address, new AbortController().signal);
  if (attachment === undefined)
    throw new Error(notices?.[0]?.text ?? 'A part of the page is missing.');
  return attachment;
}

/** What is too large to come with each refresh of a page. It never changes, and so is fetched once. */
export function attachmentAt<Value>(address: string): Promise<Value> {
  const value = kept.get(address) ?? fetched(address);
  kept.delete(address);
  kept.set(address, value);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value ?? '');
  value.catch(() => kept.delete(address));
  return value as Promise<Value>;
}

export async function withPanels(page: Page): Promise<Page> {
  if (page.panelsAt === undefined) return page;
  return { ...page, panels: await attachmentAt<Panel[]>(page.panelsAt) };
}
