import { readFile, stat } from 'node:fs/promises';
import type { DatasetVersion } from '../store/dataset.ts';
import { labelOf } from '../store/union.ts';
import { parseAddress } from './address.ts';
import { documentFor, DOCUMENT_START, packed } from './document.ts';
import type { Page } from './page.ts';
import { pageAt, VIEWS } from './pages.ts';
import type { Reader } from './reader.ts';
import { shareableJson } from './redaction.ts';

/** With the script, a report stays under 3 MB. */
const MOST_PAGE_BYTES = 2_300_000;
const MOST_PAGES_OF_VIEW = 32;

function addressesOn({ controls = [], panels = [] }: Page): string[] {
  const inTables = panels.flatMap(({ figure }) =>
    figure.kind === 'table' ? Object.values(figure.links ?? {}).flat() : [],
  );
  const offered = [...controls, ...panels.map(({ control }) => control)].flatMap(
    (control) => control?.options ?? [],
  );
  return [...offered.slice(0, MOST_PAGES_OF_VIEW / 3), ...inTables, ...offered].flatMap(
    (link) => link?.address ?? [],
  );
}

/** The views of a version as one HTML text: the pages nearest to each view's first, as many as fit. */
export async function reportOn(
  reader: Reader,
  version: DatasetVersion,
  onProgress: (share: number) => void,
): Promise<string> {
  const queues = new Map(VIEWS.map(({ name }) => [name, [name]]));
  const pages: Record<string, string> = {};
  let bytes = 0;
  for (let turn = 0; turn < MOST_PAGES_OF_VIEW; turn++) {
    for (const address of [...queues.values()].flatMap((queue) => queue[turn] ?? [])) {
      const page = await pageAt(reader, address, version);
      const text = packed(shareableJson(page));
      if (bytes + address.length + text.length > MOST_PAGE_BYTES) continue;
      bytes += address.length + text.length;
      pages[address] = text;
      for (const next of addressesOn(page)) {
        const queue = queues.get(parseAddress(next).view);
        if (queue && !queue.includes(next)) queue.push(next);
      }
    }
    onProgress((turn + 1) / MOST_PAGES_OF_VIEW);
  }
  return documentFor({ label: `Report on ${labelOf([version])}`, pages });
}

/** Whether a file is an earlier report, which the next may replace. */
export async function isReport(path: string): Promise<boolean> {
  const found = await stat(path).catch(() => undefined);
  const couldBe = found?.isFile() === true && found.size < 2 * MOST_PAGE_BYTES;
  return couldBe && (await readFile(path, 'utf8')).startsWith(DOCUMENT_START);
}
