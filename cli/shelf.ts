import { setTimeout as sleep } from 'node:timers/promises';
import { recordsAfter } from '../consumers/materializer.ts';
import type { Shelf } from '../src/dashboard/reader.ts';
import type { Workspace } from './workspace.ts';

/** A broker that is down must not hold up what the store alone can show. */
const LOG_PATIENCE_MS = 500;

/** Asks the log one thing at a time for each key. Gives nothing if it fails, and its last answer if it is slow. */
function patient<Value>(
  ask: (key: string) => Promise<Value>,
): (key: string) => Promise<Value | undefined> {
  const [pending, latest] = [
    new Map<string, Promise<unknown>>(),
    new Map<string, Value | undefined>(),
  ];
  return async (key) => {
    if (!pending.has(key)) {
      const answer = ask(key)
        .catch(() => undefined)
        .then((value) => latest.set(key, value))
        .finally(() => pending.delete(key));
      pending.set(key, answer);
      await Promise.race([answer, sleep(LOG_PATIENCE_MS, undefined, { ref: false })]);
    }
    return latest.get(key);
  };
}

export function shelfOf(workspace: Workspace): Shelf {
  const { store, log } = workspace;
  const [topics, extents] = [patient(() => log.topics()), patient((name) => log.extents(name))];
  return {
    async names() {
      const all = new Set([...(await store.datasetNames()), ...((await topics('')) ?? [])]);
      return [...all].filter((name) => !name.startsWith('_')).sort();
    },
    dataset: (name) => workspace.feed(name).dataset,
    async lag({ name, position }) {
      const held = await extents(name);
      return held ? recordsAfter(held, position?.seen) : null;
    },
    readBlob: store.readBlob,
  };
}
