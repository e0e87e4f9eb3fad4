import { refuse } from '../src/base/errors.ts';
import type { EventLog } from '../src/log/event-log.ts';
import type { Dataset } from '../src/store/dataset.ts';
import type { Store } from '../src/store/store.ts';
import { decode } from './decode.ts';
import { edgeProjection } from './edge-projection.ts';
import { OWN_PROJECTIONS } from './own-projections.ts';
import type { Feed, Projection } from './projection.ts';
import { signalProjection } from './signal-projection.ts';
import { transitionProjection } from './transition-projection.ts';

/** What a user's dataset can hold. Each has a primary table of another name, and events of other types. */
const USER_PROJECTIONS: readonly Projection[] = [
  signalProjection,
  transitionProjection,
  edgeProjection,
];

/** A dataset's kind, if its name or its tables tell. */
export async function storedProjection(
  store: Store,
  name: string,
): Promise<Projection | undefined> {
  const builtIn = OWN_PROJECTIONS.get(name);
  if (builtIn) return builtIn;
  const tables = await store.storage.list(store.folderOf(name));
  return USER_PROJECTIONS.find(({ kind }) => tables.includes(kind.primary.name));
}

/** A dataset of whatever kind its tables tell. It need not exist. */
export async function storedDataset(store: Store, name: string): Promise<Dataset> {
  return store.dataset(name, ((await storedProjection(store, name)) ?? signalProjection).kind);
}

/** A topic's kind, by the first of its events that any kind knows. With none such, that of signals. */
export async function loggedProjection(
  log: EventLog,
  topic: string,
): Promise<Projection | undefined> {
  const extents = await log.extents(topic);
  if (extents.every(({ first, end }) => first === end)) return undefined;
  const starts = new Map(extents.map(({ first }, partition) => [partition, first]));
  for await (const records of log.read(topic, starts))
    for (const record of records) {
      const found = USER_PROJECTIONS.find((projection) => 'event' in decode(record, projection));
      if (found) return found;
    }
  return signalProjection;
}

export function feedOf(
  store: Store,
  log: EventLog,
  name: string,
  projection = OWN_PROJECTIONS.get(name) ?? signalProjection,
): Feed {
  return { log, store, dataset: store.dataset(name, projection.kind), projection };
}

/** The feed of a user's dataset, to add events of one kind to. */
export async function writableFeed(
  store: Store,
  log: EventLog,
  name: string,
  projection: Projection = signalProjection,
): Promise<Feed> {
  if (name.startsWith('_'))
    refuse('Dataset names that start with "_" are reserved. Choose another.');
  const found =
    (await storedProjection(store, name)) ?? (await loggedProjection(log, name)) ?? projection;
  if (found === projection) return feedOf(store, log, name, projection);
  const message = `${name} holds ${found.kind.primary.name}, and cannot take ${projection.kind.primary.name}. Choose another name.`;
  return refuse(message);
}
