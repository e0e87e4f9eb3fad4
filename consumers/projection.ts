import type * as z from 'zod';
import type { EventLog, LogRecord } from '../src/log/event-log.ts';
import type { Dataset, DatasetKind, DatasetVersion, Files } from '../src/store/dataset.ts';
import type { EmbeddedColumns, Lines } from '../src/store/lines.ts';
import type { Store } from '../src/store/store.ts';

/** Where and when an event was appended. */
export type Place = Pick<LogRecord, 'partition' | 'offset' | 'timestamp'>;

/** Rows that enter a dataset together and only once, such as those of an episode. */
export interface Unit {
  readonly key: string;
  /** By table name. */
  readonly rows: Readonly<Record<string, Lines>>;
  /** Of its rows in the primary table, for a projection where `choosesIds` can be true. */
  readonly ids?: readonly string[];
  /** The ids of earlier rows that it takes out of the primary table, for a projection that can `revise`. */
  readonly withdraws?: readonly string[];
}

/** The files that a version gains and loses. */
export interface Revision {
  readonly added: Files;
  readonly removed?: Files;
  /** Whether it is also right on top of a version that another writer has made meanwhile. */
  holdsAt(latest: DatasetVersion): boolean | Promise<boolean>;
}

/** Why a record cannot be used. It goes to the table `rejected`, and the rest flows on. */
export interface Rejection {
  readonly reason: string;
}

/** Gathers events into units. It is pure: the same events give the same units. */
export interface Join<Event = unknown> {
  /** `json` is the event as the log has it, where a row may embed that in place of writing it anew. */
  accept(event: Event, place: Place, json: Buffer | undefined): Unit | Rejection | undefined;
}

/** Keeps the parts of unfinished work, and holds the stored offset back at the first of them. */
export interface Pending<State> {
  /** Starts to keep `state`, unless something is kept under `id` already. */
  open(id: string, place: Place, state: State): void;
  /** What is kept under `id`, which also counts as a sign of life. */
  find(id: string, place: Place): State | undefined;
  drop(place: Place, matches: (state: State) => boolean): void;
}

export interface JoinContext {
  isDone(key: string): boolean;
  pending<State>(): Pending<State>;
}

/** How one kind of topic becomes one kind of dataset. */
export interface Projection<Event = unknown> {
  /** Columns of the primary table that DuckDB is to find deeper in a row's JSON. */
  readonly embedded?: EmbeddedColumns;
  readonly kind: DatasetKind;
  readonly event: z.ZodType<Event>;
  /** Selects, as `key`, the keys of the units in a version. */
  readonly keysSql: string;
  /** Whether a unit's row ids come from outside, so that they may clash with another unit's. */
  choosesIds(key: string): boolean;
  /** Where the rows of units bear on each other: what to commit in place of just adding their files. */
  revise?(base: DatasetVersion, added: Files, withdrawn: readonly string[]): Promise<Revision>;
  startJoin(context: JoinContext): Join<Event>;
}

/** A dataset and the topic, of the same name, that feeds it. */
export interface Feed {
  readonly log: EventLog;
  readonly store: Store;
  readonly dataset: Dataset;
  readonly projection: Projection;
}
