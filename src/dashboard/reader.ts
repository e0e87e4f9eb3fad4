import PQueue from 'p-queue';
import { type ListedStudy, STUDIES_DATASET, type Study } from '../../schemas/studies.ts';
import { GreenforkError } from '../base/errors.ts';
import { listStudies, readStudy } from '../signals/study/stored.ts';
import { type Bounds, queryWithin } from '../store/bounded-query.ts';
import type { Dataset, DatasetVersion } from '../store/dataset.ts';
import { openReference } from '../store/references.ts';
import type { Catalogue } from '../store/sandbox.ts';
import { readTags, tableIdOf } from '../store/tags.ts';
import { labelOf } from '../store/union.ts';
import { catalogueFor, needsVersions, versionsUpTo } from '../store/version-list.ts';
import { readRoads, type Roads } from '../sumo/scenario/roads.ts';
import type { Data } from './page.ts';
import { promiseCache } from './promise-cache.ts';
import { tidy } from './sql-text.ts';

/** What is in the log that no version has read. */
export interface Backlog {
  readonly events: number;
  /** The rows that they bring, of unfinished episodes too. Null if they were not counted. */
  readonly rows: number | null;
}

/** A store and its log, as far as the dashboard reads them. */
export interface DataSource {
  /** Those that make a command use this store, each after a space. The default one needs none. */
  readonly storeFlags: string;
  /** The users' datasets, with those that are only in the log so far. */
  names(): Promise<string[]>;
  dataset(name: string): Promise<Dataset>;
  /** Nothing if the log does not answer. */
  backlog(name: string): Promise<Backlog | undefined>;
  readBlob(hash: string, name?: string): Promise<Buffer>;
}

/** The views aggregate or limit their rows, so these only stop what has gone wrong. */
const PANEL_BOUNDS: Bounds = { seconds: 120, rows: 20_000, characters: 2 ** 22 };

/** A view's query finds only so many of the latest versions in `versions`, and the tagged ones. */
export const VERSIONS_SHOWN = 1000;

/** Each has its own threads and memory. */
const QUERIES_AT_ONCE = 2;

/** Reads a store for the views. A version never changes, so asking again costs nothing. */
export class Reader {
  private readonly results = promiseCache<Data>(256);
  private readonly lists = promiseCache<Awaited<ReturnType<typeof versionsUpTo>>>(4);
  private readonly networks = promiseCache<Roads>(4);
  private readonly studyLists = promiseCache<ListedStudy[]>(1);
  private readonly wholeStudies = promiseCache<Study>(2);
  private readonly queries = new PQueue({ concurrency: QUERIES_AT_ONCE });

  constructor(readonly dataSource: DataSource) {}

  /** Its `version` is −1 before the first commit. */
  async open(name: string, ref = 'latest'): Promise<DatasetVersion> {
    return openReference(await this.dataSource.dataset(name), ref);
  }

  catalogue(version: DatasetVersion, sql: string, versions = Infinity): Promise<Catalogue> {
    return catalogueFor(sql, version, async () =>
      this.lists([await this.stateOf(version, true), String(versions)], () =>
        versionsUpTo(version, versions),
      ),
    );
  }

  async ask(version: DatasetVersion, text: string): Promise<Data> {
    const sql = tidy(text);
    return this.results([await this.stateOf(version, needsVersions(sql)), sql], async () => {
      const catalogue = await this.catalogue(version, sql, VERSIONS_SHOWN);
      const { columns, rows, cutBy } = await this.queries.add(() =>
        queryWithin(catalogue, sql, PANEL_BOUNDS),
      );
      if (!cutBy) return { query: { sql, datasets: [labelOf([version])] }, columns, rows };
      const message = `A result has too many ${cutBy} to show. Get it with \`greenfork sql\`:\n${sql}`;
      throw new GreenforkError('bad-sql', message);
    });
  }

  roads({ hash, name }: { readonly hash: string; readonly name: string }): Promise<Roads> {
    return this.networks(hash, async () => readRoads(await this.dataSource.readBlob(hash, name)));
  }

  /** The newest is first. */
  async studies(): Promise<ListedStudy[]> {
    const version = await this.open(STUDIES_DATASET);
    return this.studyLists(await this.stateOf(version, false), () => listStudies(version));
  }

  study(id: string): Promise<Study> {
    const { dataSource } = this;
    return this.wholeStudies(id, () =>
      readStudy((hash, name) => dataSource.readBlob(hash, name), id),
    );
  }

  /** All that a result depends on. Tags come and go without a new version. */
  private async stateOf(version: DatasetVersion, withTags: boolean): Promise<unknown> {
    const tags = withTags && (await readTags(version.dataset));
    return [version.name, tableIdOf(version), version.version, tags];
  }
}
