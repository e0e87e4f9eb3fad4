import { join } from 'node:path';
import type { SignalEvent } from '../../schemas/signals.ts';
import { at } from '../../src/base/collections.ts';
import { contentId } from '../../src/base/hash.ts';
import type { EventLog, Message } from '../../src/log/event-log.ts';
import { FileLog } from '../../src/log/file-log.ts';

/** As in the real producer. */
const EVENTS_PER_APPEND = 256;

export const TOPIC = 'bench';

/** The events of each episode in a store's file log. */
export async function recordedEpisodes(store: string): Promise<SignalEvent[][]> {
  const episodes = new Map<string, SignalEvent[]>();
  for await (const records of new FileLog(join(store, 'log')).read(TOPIC, new Map())) {
    for (const { key, value } of records) {
      const event = JSON.parse(value.toString()) as SignalEvent;
      if ('attempt' in event) episodes.set(key, [...(episodes.get(key) ?? []), event]);
    }
  }
  return [...episodes.values()];
}

/** Copies of the episodes under new ids, until they have at least `rows` decisions. */
export function* replicas(episodes: readonly SignalEvent[][], rows: number): Generator<Message[]> {
  const templates = episodes.map((events) => ({
    pieces: events.map((event) => JSON.stringify(event).split(event.key)),
    decisions: events.filter(({ type }) => type === 'decision-point').length,
  }));
  for (let copy = 0, made = 0; made < rows; copy++) {
    const { pieces, decisions } = at(templates, copy % templates.length);
    const key = contentId(copy);
    yield pieces.map((own) => ({ key, value: own.join(key) }));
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
