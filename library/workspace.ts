import type * as z from 'zod';
import { OWN_PROJECTIONS } from '../consumers/own-projections.ts';
import type { Feed, Projection } from '../consumers/projection.ts';
import {
  feedOf,
  loggedProjection,
  storedDataset,
  storedProjection,
  writableFeed,
} from '../consumers/projections.ts';
import { GreenforkError, refuse } from '../src/base/errors.ts';
import { brokerCommand } from '../src/base/paths.ts';
import type { DeviceChoice } from '../src/learning/settings.ts';
import type { EventLog } from '../src/log/event-log.ts';
import { FileLog } from '../src/log/file-log.ts';
import { KafkaLog } from '../src/log/kafka/kafka-log.ts';
import { openStorage } from '../src/storage/open.ts';
import { within } from '../src/storage/storage.ts';
import type { Dataset, DatasetVersion } from '../src/store/dataset.ts';
import { openReference, parseReference } from '../src/store/references.ts';
import { Store } from '../src/store/store.ts';
import type { ValuesOf } from './options/kinds.ts';
import type { StoreValues } from './options/store.ts';
import { withObjectsNamed } from './options/policies.ts';
import { Policies } from './policies.ts';
import { RESERVED_NAMES } from './policy-names.ts';
import { Reporter } from './reporter.ts';
import { type Verb, verb } from './verb.ts';

/**
 * After a cancel, work has this long to commit what it has read and to leave its consumer groups.
 * Then Kafka is closed under it, so that an unreachable broker is not waited for.
 */
const KAFKA_GRACE_MS = 2000;

export interface WorkspaceOptions extends StoreValues {
  readonly device?: DeviceChoice | undefined;
  readonly noMaterialize?: boolean | undefined;
  readonly trust?: readonly string[] | undefined;
}

/** All that one call works with: a store, its logs, the policies that it loads, and its caller. */
export class Workspace {
  readonly store: Store;
  readonly log: EventLog;
  /**
   * Where Greenfork's own datasets, such as `_training`, have their events, whatever `log` is. A
   * dataset belongs to one log, and calls with and without Kafka all add to these.
   */
  readonly ownLog: FileLog;
  readonly policies: Policies;
  private readonly models: { close?(): Promise<void> }[] = [];
  private closingTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly options: WorkspaceOptions,
    readonly report = new Reporter(),
  ) {
    this.store = new Store(options.store, (root) => openStorage(root, report.signal));
    this.ownLog = FileLog.inside(this.store);
    this.log =
      options.log === 'file' ? this.ownLog : new KafkaLog(options.log, { warn: report.notify });
    this.policies = new Policies(options, report, undefined, () => Promise.resolve(this));
    report.signal.addEventListener('abort', () => {
      this.closingTimer = setTimeout(() => void this.closeLog(), KAFKA_GRACE_MS).unref();
    });
  }

  async close(): Promise<void> {
    clearTimeout(this.closingTimer);
    await this.closeLog();
    await this.policies.close();
    for (const model of this.models.splice(0)) await model.close?.();
  }

  /** Has a model that is no policy freed when the call ends. */
  closeAtEnd<Model extends { close?(): Promise<void> }>(model: Model): Model {
    this.models.push(model);
    return model;
  }

  /** The log, if it is Kafka. `feature` is what needs it. */
  kafkaFor(feature: string): KafkaLog {
    if (this.log instanceof KafkaLog) return this.log;
    return refuse(
      `${feature} needs Kafka, to share work between machines. Give --log kafka://HOST:PORT; \`${brokerCommand()}\` starts a broker.`,
    );
  }

  logOf(name: string): EventLog {
    return OWN_PROJECTIONS.has(name) ? this.ownLog : this.log;
  }

  /** The feed of one of Greenfork's own datasets, or of one that holds decisions. */
  feed(name: string): Feed {
    return feedOf(this.store, this.logOf(name), name);
  }

  /** A dataset of whatever kind its tables tell. It need not exist. */
  dataset(name: string): Promise<Dataset> {
    return storedDataset(this.store, name);
  }

  /** The feed of a dataset that a user is about to add to. */
  async userFeed(name: string, projection?: Projection): Promise<Feed> {
    const feed = await writableFeed(this.store, this.log, name, projection);
    const onlyWritesToKafka = this.log !== this.ownLog && this.options.noMaterialize === true;
    if (!onlyWritesToKafka) await this.checkWritable(feed.dataset);
    return feed;
  }

  /** Call it before long work whose results go into a dataset. */
  async checkWritable({ name, folder, primary }: Dataset): Promise<void> {
    const folders = [folder, primary.folder, primary.log.folder, this.store.blobs];
    if (this.logOf(name) === this.ownLog) folders.push(within(this.ownLog.folder, name));
    for (const folder of folders) await this.store.storage.checkWritable(folder);
  }

  /** The feed of a dataset whose kind its tables or its events tell. */
  async known(name: string): Promise<Feed | undefined> {
    const projection =
      (await storedProjection(this.store, name)) ?? (await loggedProjection(this.log, name));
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

  /** Opens `NAME` at its latest version, `NAME@VERSION` or `NAME@TAG`. A cancel interrupts its queries. */
  async open(reference: string): Promise<DatasetVersion> {
    const { name, ref } = parseReference(reference);
    // Why a dataset has no version is asked only afterwards, which spares a bucket some requests.
    const version = await openReference(await this.dataset(name), ref).catch(
      async (error: unknown) => {
        await this.versioned(name);
        throw error;
      },
    );
    if (version.version < 0) {
      await this.versioned(name);
      return this.open(reference);
    }
    return { ...version, signal: this.report.signal };
  }

  /** As `open`, for verbs that need signal decisions. */
  async openDecisions(reference: string): Promise<DatasetVersion> {
    const version = await this.open(reference);
    if (version.kind.primary.name === 'decisions') return version;
    return refuse(`${version.name} holds no decisions. Query it with \`greenfork sql\`.`);
  }

  private async closeLog(): Promise<void> {
    if (this.log instanceof KafkaLog) await this.log.close();
  }
}

export async function withWorkspace<Result>(
  options: WorkspaceOptions,
  report: Reporter,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const workspace = new Workspace(options, report);
  try {
    return await work(workspace);
  } finally {
    await workspace.close();
  }
}

/** Makes a verb that works on a store. */
export function storeVerb<Shape extends z.ZodRawShape, Result>(
  name: string,
  options: Shape,
  work: (values: ValuesOf<Shape> & StoreValues, workspace: Workspace) => Promise<Result>,
): Verb<Shape, Result> {
  const call = async (given?: unknown): Promise<Result> => {
    const named = withObjectsNamed(options, given, RESERVED_NAMES);
    const withNames = verb(name, options, (values, report) =>
      withWorkspace(values, report, (workspace) => {
        for (const entry of named.objects) workspace.policies.own.add(...entry);
        return work(values, workspace);
      }),
    ) as (options: unknown) => Promise<Result>;
    return withNames(named.options);
  };
  return Object.assign(call, { options });
}
