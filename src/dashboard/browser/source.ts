import type { ConsoleResult, Page, Report } from '../page.ts';

/** Null on the dashboard, whose pages come from its server. */
export const report = JSON.parse(
  document.getElementById('report')?.textContent ?? 'null',
) as Report | null;

async function post<Answer>(route: string, body: object, signal: AbortSignal): Promise<Answer> {
  const response = await fetch(route, { method: 'POST', body: JSON.stringify(body), signal }).catch(
    () => {
      throw new Error('The server does not answer. Start `greenfork dashboard` again.');
    },
  );
  const answer: unknown = await response.json();
  if (!response.ok) throw new Error((answer as { error: string }).error);
  return answer as Answer;
}

export function hasPage(address: string): boolean {
  return report === null || Object.hasOwn(report.pages, address);
}

export async function pageAt(address: string, signal: AbortSignal): Promise<Page> {
  if (report === null) return post('api/page', { address }, signal);
  const packed = hasPage(address) ? report.pages[address] : Object.values(report.pages)[0];
  const characters = atob(packed ?? '');
  // A loop, since `Uint8Array.from` takes many times as long over a playback's megabytes.
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return (await new Response(text).json()) as Page;
}

export function runQuery(
  dataset: string,
  sql: string,
  signal: AbortSignal,
): Promise<ConsoleResult> {
  return post('api/query', { dataset, sql }, signal);
}
