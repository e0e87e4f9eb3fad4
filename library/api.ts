import type { Row } from '../src/base/json.ts';

export interface StoreOptions {
  /** The store's folder. The default is `greenfork-store`. */
  readonly store?: string;
}

export interface BatchOptions {
  /** Rows in a batch. The last one may have fewer. */
  readonly size: number;
  /** Shuffles the rows. The order depends on the seed and the rows' ids alone. The default is 0. */
  readonly seed?: number | string;
  /** The default is all of them. Fewer columns are much quicker. */
  readonly columns?: readonly string[];
  /** A SQL condition on the rows. */
  readonly where?: string;
}

/** One version of a dataset. It never changes, and holds nothing open between calls. */
export interface Version {
  readonly dataset: string;
  readonly version: number;
  /** Of the primary table: `decisions`, `transitions` or `offloads`. */
  readonly rows: number;
  /** The rows of one SELECT, up to 200,000 of them. */
  query(sql: string): Promise<Row[]>;
  /** The rows of one SELECT, however many they are. */
  stream(sql: string): AsyncIterable<Row>;
  /** One pass over the primary table, shuffled. */
  batches(options: BatchOptions): AsyncIterable<Row[]>;
}

export interface ModelOptions {
  /** The default is `auto`, the fastest that works. */
  readonly device?: 'auto' | 'wasm' | 'native' | 'webgpu';
  /** Whose states a model from another tool reads. The default is `cycle`. */
  readonly rules?: 'cycle' | 'free';
}

export interface Decision {
  /** `extend`, `switch` or `phase-N`. It is null if the answer names no action. */
  readonly action: string | null;
  /** The model's own text. */
  readonly answer: string;
  readonly format: 'strict' | 'partial' | 'invalid';
}

/** A language model on a device. Calls may overlap, and are answered in turn. */
export interface Model {
  readonly rules: 'cycle' | 'free';
  /** The name of the states that it reads, such as `full@1`. */
  readonly view: string;
  /** Where it runs, in words. */
  readonly device: string;
  /** A state is an object, or its JSON. */
  decide(state: object | string): Promise<Decision>;
  /** Frees the weights. */
  close(): Promise<void>;
}
