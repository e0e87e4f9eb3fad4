import { follow } from '../../consumers/follower.ts';
import type { Feed } from '../../consumers/projection.ts';
import { feedOf } from '../../consumers/projections.ts';
import type { SignalEvent } from '../../schemas/signals.ts';
import { at } from '../../src/base/collections.ts';
import { contentId } from '../../src/base/hash.ts';
import type { EventLog, Message } from '../../src/log/event-log.ts';
import { FileLog } from '../../src/log/file-log.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { Store } from '../../src/store/store.ts';

/** As in the real producer. */
const EVENTS_PER_APPEND = 256;

export const PRODUCERS = 4;

export const TOPIC = 'bench';

/** Above the seeds of tests. */
const FIRST_SEED = 10_000;

/** The dataset of a store with a file log. */
export function feedAt(address: string): Feed {
  const store = new Store(address);
  return feedOf(store, FileLog.inside(store), TOPIC);
}

/** The events of each episode in a store's file log. */
export async function recordedEpisodes(store: string): Promise<SignalEvent[][]> {
  const episodes = new Map<string, SignalEvent[]>();
  for await (const records of feedAt(store).log.read(TOPIC, new Map())) {
    for (const { key, value } of records) {
      const event = JSON.parse(value.toString()) as SignalEvent;
      if ('attempt' in event) episodes.set(key, [...(episodes.get(key) ?? []), event]);
    }
  }
  return [...episodes.values()];
}

/** Copies of the episodes under new ids and seeds, numbered from `first`, with at least `rows` decisions. */
export function* replicas(
  episodes: readonly SignalEvent[][],
  rows: number,
  first = 0,
): Generator<Message[]> {
  const templates = episodes.map((events) => ({
    pieces: events.map((event) => JSON.stringify(event).split(event.key)),
    decisions: events.filter(({ type }) => type === 'decision-point').length,
  }));
  for (let copy = first, made = 0; made < rows; copy++) {
    const { pieces, decisions } = at(templates, copy % templates.length);
    const key = contentId(copy);
    const [started = '', ...others] = pieces.map((parts) => parts.join(key));
    const reseeded = started.replace(/"seed":\d+/, `"seed":${FIRST_SEED + copy}`);
    yield [reseeded, ...others].map((value) => ({ key, value }));
    made += decisions;
  }
}

/** Each log is one producer, and they take the episodes in turn. */
export async function fill(
  logs: readonly EventLog[],
  episodes: Generator<Message[]>,
): Promise<void> {
  await Promise.all(
    logs.map(async (log) => {
      for (const messages of episodes) {
        for (let start = 0; start < messages.length; start += EVENTS_PER_APPEND)
          await log.append(TOPIC, messages.slice(start, start + EVENTS_PER_APPEND));
      }
    }),
  );
}

/** Follows the log, with a version for each append, until the dataset has so many rows. */
export function followUpTo(feed: Feed, rows: number): Promise<DatasetVersion> {
  const done = new AbortController();
  return follow(feed, {
    signal: done.signal,
    intervalMs: 0,
    onProgress({ version }) {
      if (version.rows >= rows) done.abort();
    },
  });
}
