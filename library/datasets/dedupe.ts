import { chunk } from 'es-toolkit';
import type { DoublesFound } from '../../schemas/doubles.ts';
import { EVENT_VERSION } from '../../schemas/envelope.ts';
import { indexOfRow } from '../../schemas/signals.ts';
import { contentId } from '../../src/base/hash.ts';
import { appendEvents } from '../../src/log/event-log.ts';
import { doublesSql } from '../../src/signals/models/doubles.ts';
import { streamResult } from '../../src/store/query.ts';
import { catchUp, doublesBetween } from '../materialization/catch-up.ts';
import { names } from '../options/kinds.ts';
import { storeVerb } from '../workspace.ts';
import { summarise, type VersionSummary } from './summary.ts';

/** Keeps an event far below the log's limit on size. */
const ROWS_PER_EVENT = 10_000;

export interface DedupeResult extends VersionSummary {
  readonly removed: number;
}

function eventsFor(episode: string, ids: readonly string[]): DoublesFound[] {
  return chunk(ids.map(indexOfRow), ROWS_PER_EVENT).map((indices) => ({
    type: 'doubles-found',
    schema_version: EVENT_VERSION,
    id: `${episode}/doubles/${contentId(indices)}`,
    key: episode,
    indices,
  }));
}

/**
 * Makes a version with one row of each decision, from one in which an earlier release left doubles.
 * That goes through the log, so that a rebuild gives both versions again.
 */
export const dedupeDataset = storeVerb(
  'dedupeDataset',
  { datasets: names(1) },
  async ({ datasets: [name] }, workspace): Promise<DedupeResult> => {
    const { report } = workspace;
    const feed = await workspace.versioned(name);
    await workspace.openDecisions(name);
    const before = { ...(await catchUp(feed, report)), signal: report.signal };
    const sql = `SELECT episode_id, list(id ORDER BY id) AS ids FROM (${doublesSql()}) GROUP BY ALL`;
    for await (const { rows } of streamResult(before, sql)) {
      const events = rows.flatMap((row) =>
        eventsFor(row.episode_id as string, row.ids as string[]),
      );
      if (events.length > 0) await appendEvents(feed.log, name, events);
    }
    const after = await catchUp(feed, report);
    return { ...summarise(after), removed: doublesBetween(before, after) };
  },
);
