import { OWN_PROJECTIONS } from '../consumers/own-projections.ts';
import type { Feed, Projection } from '../consumers/projection.ts';
import {
  feedOf,
  loggedProjection,
  storedProjection,
  writableFeed,
} from '../consumers/projections.ts';
import { GreenforkError } from '../src/base/errors.ts';
import type { EventLog } from '../src/log/event-log.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { openReference, parseReference } from '../src/store/references.ts';
import { Store } from '../src/store/store.ts';
import { openLog, ownLog } from './event-log.ts';

/** A store with its log, as commands see them. */
export class Workspace {
  readonly store: Store;
  readonly log: EventLog;
  readonly ownLog: EventLog;

  constructor(options: { readonly store: string; readonly log: string }) {
    this.store = new Store(options.store);
    this.log = openLog(options);
    this.ownLog = ownLog(options.store);
  }

  logOf(name: string): EventLog {
    return OWN_PROJECTIONS.has(name) ? this.ownLog : this.log;
  }

  feed(name: string): Feed {
    return feedOf(this.store, this.logOf(name), name);
  }

  /** The feed of a dataset that a user is about to add to. */
  userFeed(name: string, projection?: Projection): Promise<Feed> {
    return writableFeed(this.store, this.log, name, projection);
  }

  /** The feed of a dataset whose kind its tables or its events tell. */
  async known(name: string): Promise<Feed | undefined> {
    const projection =
      storedProjection(this.store, name) ?? (await loggedProjection(this.log, name));
    return projection && feedOf(this.store, this.logOf(name), name, projection);
  }

  /** The users' datasets, with those that are only in the log so far. */
  async names(topics = this.log.topics()): Promise<string[]> {
    const all = new Set((await Promise.all([this.store.datasetNames(), topics])).flat());
    return [...all].filter((name) => !name.startsWith('_')).sort();
  }

  /** The feed of a dataset that has a version, or events at least. */
  async existing(name: string): Promise<Feed> {
    const feed = (await this.known(name)) ?? this.feed(name);
    if ((await feed.dataset.latestVersion()) >= 0 || (await feed.log.describe(name))) return feed;
    const names = await this.names();
    const known =
      names.length > 0
        ? `It has: ${names.join(', ')}.`
        : 'Make one with `greenfork generate`, or check --store.';
    throw new GreenforkError(
      'unknown-dataset',
      `There is no dataset named ${name} in ${this.store.root}. ${known}`,
    );
  }

  /** The feed of a dataset that has a version. */
  async versioned(name: string): Promise<Feed> {
    const feed = await this.existing(name);
    if ((await feed.dataset.latestVersion()) >= 0) return feed;
    const message = `${name} is empty: it has events in the log, but no version yet. Run \`greenfork materialize\`, or the interrupted \`greenfork generate\` again.`;
    throw new GreenforkError('empty-dataset', message);
  }

  /** Opens `NAME` at its latest version, `NAME@VERSION` or `NAME@TAG`. */
  async open(reference: string): Promise<DatasetVersion> {
    const { name, ref } = parseReference(reference);
    return openReference((await this.versioned(name)).dataset, ref);
  }

  /** As `open`, for commands that need signal decisions. */
  async openDecisions(reference: string): Promise<DatasetVersion> {
    const version = await this.open(reference);
    if (version.kind.primary.name === 'decisions') return version;
    throw new GreenforkError(
      'bad-option',
      `${version.name} holds no decisions. Query it with \`greenfork sql\`.`,
    );
  }
}
