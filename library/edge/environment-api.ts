type Range = readonly [low: number, high: number];

/** docs/guides/edge.md has the defaults and the meanings. */
export interface EdgeParameters {
  readonly site?: number;
  readonly slots?: number;
  readonly vehicles?: number;
  readonly serverChance?: number;
  readonly vehicleGhz?: Range;
  readonly vehicleMilliwatts?: Range;
  readonly edges?: number;
  readonly edgeCpus?: readonly { readonly ghz: number; readonly chance: number }[];
  readonly cloudGhz?: number;
  readonly v2vMetres?: number;
  readonly v2iMetres?: number;
  readonly v2vMegahertz?: number;
  readonly v2iMegahertz?: number;
  readonly noiseDbm?: number;
  readonly pathLoss?: number;
  readonly edgeWireMbps?: number;
  readonly edgeWireSpeed?: number;
  readonly cloudWireMbps?: number;
  readonly cloudWireSpeed?: number;
  readonly taskTypes?: number;
  readonly typesPerClient?: number;
  readonly taskMegabytes?: Range;
  readonly cyclesPerBit?: Range;
  readonly arrivalRate?: Range;
  readonly penaltyWeight?: number;
  readonly roadMetres?: number;
  readonly roadWidthMetres?: number;
  readonly roadSpeed?: Range;
}

export interface EdgeOptions extends EdgeParameters {
  /** A SUMO scenario to take the vehicles from, in place of the synthetic road. */
  readonly scenario?: string;
  /** Seconds from its begin to the first slot. The default is 300. */
  readonly warmup?: number;
  /** Multiplies its demand. */
  readonly scale?: number;
  /** Plain loops, or tensors on a device. The default, `auto`, takes `wasm` for 64 episodes or more. */
  readonly device?: 'auto' | 'loops' | 'wasm' | 'native' | 'webgpu';
  /** Whether actions run from −1 to 1, and not from 0 to 1. Values beyond are clipped. */
  readonly signedActions?: boolean;
}

export interface EdgeSizes {
  readonly clients: number;
  readonly servers: number;
  readonly edges: number;
  readonly tasksPerClient: number;
  /** The tasks that each kind of computer admits in a slot. */
  readonly places: Readonly<Record<'client' | 'server' | 'edge' | 'cloud', number>>;
  /** What an offloading value chooses among. */
  readonly options: number;
  /** The lengths of the two actions and of the observation. */
  readonly offloading: number;
  readonly allocation: number;
  readonly observation: number;
}

/** By episode. The shorter action may be padded to the length of the longer. */
export interface EdgeActions {
  readonly offloading: readonly ArrayLike<number>[];
  readonly allocation: readonly ArrayLike<number>[];
}

export interface EdgeState {
  /** The slot that is next, and that ÷ the last one, for a critic. */
  readonly slot: number;
  readonly progress: number;
  readonly done: boolean;
  /** By episode. Both agents see the same. */
  readonly observations: readonly Float32Array[];
}

/** The lists are by episode. */
export interface EdgeStep extends EdgeState {
  readonly rewards: readonly number[];
  readonly costs: readonly number[];
  /** Watts plus hertz × cycles. */
  readonly rawCosts: readonly number[];
  readonly drifts: readonly number[];
  /** Shares of the slot's tasks. */
  readonly admitted: readonly number[];
  /** Megabits in all real queues. */
  readonly backlogs: readonly number[];
}

export interface EdgeEnvironment {
  readonly sizes: EdgeSizes;
  /** In an episode. */
  readonly slots: number;
  /** Starts an episode for each seed. They step as one batch. */
  reset(seeds: readonly number[]): Promise<EdgeState>;
  step(actions: EdgeActions): Promise<EdgeStep>;
  /** Frees the tensors. `reset` may follow. */
  close(): Promise<void>;
}
