import type { Feed } from '../consumers/materializer.ts';
import { projectionFor } from '../consumers/projections.ts';
import { GreenforkError } from '../src/base/errors.ts';
import type { EventLog } from '../src/log/event-log.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { Store } from '../src/store/store.ts';
import { openLog } from './event-log.ts';

/** A store with its log, as commands see them. */
export class Workspace {
  readonly store: Store;
  readonly log: EventLog;

  constructor(options: { readonly store: string; readonly log: string }) {
    this.store = new Store(options.store);
    this.log = openLog(options);
  }

  feed(name: string): Feed {
    const projection = projectionFor(name);
    return { log: this.log, dataset: this.store.dataset(name, projection.kind), projection };
  }

  /** The users' datasets, with those that are only in the log so far. */
  async names(): Promise<string[]> {
    const all = new Set([...(await this.store.datasetNames()), ...(await this.log.topics())]);
    return [...all].filter((name) => !name.startsWith('_')).sort();
  }

  /** The feed of a dataset that has a version, or events at least. */
  async existing(name: string): Promise<Feed> {
    const feed = this.feed(name);
    if ((await feed.dataset.latestVersion()) >= 0 || (await this.log.describe(name))) return feed;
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

  /** Opens `NAME` at its latest version, or `NAME@VERSION`. */
  async open(reference: string): Promise<DatasetVersion> {
    const [name = '', ...rest] = reference.split('@');
    const { dataset } = await this.existing(name);
    if ((await dataset.latestVersion()) < 0) {
      const message = `${name} is empty: it has events in the log, but no version yet. Run \`greenfork materialize\`, or the interrupted \`greenfork generate\` again.`;
      throw new GreenforkError('empty-dataset', message);
    }
    const version = rest.join('@');
    if (rest.length === 0) return dataset.at();
    if (/^\d+$/.test(version)) return dataset.at(Number(version));
    const message = `${name} has no version "${version}". A version is a number from \`greenfork dataset log ${name}\`.`;
    throw new GreenforkError('unknown-version', message);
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
