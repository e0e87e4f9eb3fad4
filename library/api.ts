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

export interface ModelOptions extends StoreOptions {
  /** The default is `auto`, the fastest that works. */
  readonly device?: 'auto' | 'wasm' | 'native' | 'webgpu';
  /** The rules of `pretrained`, or of a model from another tool. The default is `cycle`. */
  readonly rules?: 'cycle' | 'free';
  /** Adds `features` to the decisions of a compact network. */
  readonly features?: boolean;
}

export interface Decision {
  /** `extend`, `switch` or `phase-N`. It is null if the answer names no action. */
  readonly action: string | null;
  /** A language model's own text. A compact network's is the well-formed answer for its action. */
  readonly answer: string;
  readonly format: 'strict' | 'partial' | 'invalid';
  /** By action, its log-odds. The higher is the better, and only their differences mean anything. */
  readonly scores: Readonly<Record<string, number>>;
  /** Of a compact network: the scores before its safeguards, which are those of its ONNX export. */
  readonly networkScores?: Readonly<Record<string, number>>;
  /** Of a compact network, on request: the input of its ONNX export, with a row for each action. */
  readonly features?: readonly (readonly number[])[];
}

/** A language model or a compact network. Calls may overlap, and are answered in turn. */
export interface Model {
  readonly rules: 'cycle' | 'free';
  /** The name of the states that it reads, such as `full@1`. */
  readonly view: string;
  /** Where it runs, in words. */
  readonly device: string;
  /** A state is an object or its JSON: a situation, a row of `decisions`, or a language model's prompt. */
  decide(state: object | string): Promise<Decision>;
  /** Frees the weights. */
  close(): Promise<void>;
}
