import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { recordsAfter } from '../../consumers/materializer.ts';
import type { EdgeEvent } from '../../schemas/edge.ts';
import type { ImportEvent } from '../../schemas/imports.ts';
import type { SignalEvent } from '../../schemas/signals.ts';
import type { TransitionEvent } from '../../schemas/transitions.ts';
import { contentId } from '../../src/base/hash.ts';
import { readJson } from '../../src/base/text.ts';
import type { Backlog, DataSource } from '../../src/dashboard/reader.ts';
import type { Workspace } from '../workspace.ts';

/** A broker that is down must not hold up what the store alone can show. */
const LOG_TIMEOUT_MS = 500;

/** A longer lag is not read through just to count its rows. */
const MOST_EVENTS_READ = 200_000;

/** Asks the log one thing at a time for each key. Gives nothing if it fails, and its last answer if it is slow. */
function withoutBlocking<Value>(
  ask: (key: string) => Promise<Value>,
): (key: string) => Promise<Value | undefined> {
  const pending = new Map<string, Promise<unknown>>();
  const latest = new Map<string, Value | undefined>();
  return async (key) => {
    if (!pending.has(key)) {
      const answer = ask(key)
        .catch(() => undefined)
        .then((value) => latest.set(key, value))
        .finally(() => pending.delete(key));
      pending.set(key, answer);
      await Promise.race([answer, sleep(LOG_TIMEOUT_MS, undefined, { ref: false })]);
    }
    return latest.get(key);
  };
}

/** By the type of an event that brings rows, its list of them. Null where it brings just one. */
const ROW_LISTS = {
  'dual-outcome': null,
  'import-entry': null,
  transitions: 'agents',
  'edge-step': 'offloads',
} as const satisfies Partial<
  Record<(SignalEvent | ImportEvent | TransitionEvent | EdgeEvent)['type'], string | null>
>;

const ANY_OBJECT = z.looseObject({});

/** Most events are not parsed, since a backlog can be long. */
function rowsIn(event: Buffer): number {
  const [, list] =
    Object.entries(ROW_LISTS).find(([type]) => event.includes(`"type":"${type}"`)) ?? [];
  if (list === undefined) return 0;
  if (list === null) return 1;
  const rows = readJson(event.toString(), ANY_OBJECT)?.[list];
  return Array.isArray(rows) ? rows.length : 0;
}

/** Counts the rows that are in the log past a dataset's latest version, and reads each event once. */
function backlogCounter(workspace: Workspace): (name: string) => Promise<Backlog> {
  const counts = new Map<string, { key: string; offsets: Map<number, number>; rows: number }>();
  return async (name) => {
    const { version, position } = await (await workspace.dataset(name)).at();
    const events = recordsAfter(await workspace.logOf(name).extents(name), position?.seen);
    if (events === 0) return { events, rows: 0 };
    if (events > MOST_EVENTS_READ) return { events, rows: null };
    const key = contentId([version, await workspace.logOf(name).describe(name)]);
    const known = counts.get(name);
    const count = known?.key === key ? known : { key, offsets: new Map(position?.seen), rows: 0 };
    counts.set(name, count);
    try {
      for await (const records of workspace.logOf(name).read(name, new Map(count.offsets)))
        for (const { partition, offset, value } of records) {
          count.offsets.set(partition, offset + 1);
          count.rows += rowsIn(value);
        }
      return { events, rows: count.rows };
    } catch {
      return { events, rows: null };
    }
  };
}

export function dataSourceOf(workspace: Workspace, storeFlags: string): DataSource {
  const topics = withoutBlocking(() => workspace.log.topics());
  return {
    storeFlags,
    names: () => workspace.names(topics('').then((found) => found ?? [])),
    dataset: (name) => workspace.dataset(name),
    backlog: withoutBlocking(backlogCounter(workspace)),
    readBlob: workspace.store.readBlob,
  };
}
