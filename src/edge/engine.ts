/** What the plain loops and the tensors both do. Every array starts with the environment. */
import { mapValues } from 'es-toolkit';
import type { Site } from './site.ts';
import type { Sizes } from './sizes.ts';
import type { Slot } from './slots.ts';
import { DEVICE_NAMES } from '../learning/settings.ts';

export const ENGINE_CHOICES = ['auto', 'loops', ...DEVICE_NAMES] as const;
export type EngineChoice = (typeof ENGINE_CHOICES)[number];

export type Numbers = Float32Array | Float64Array;

/**
 * The whole state of a batch. A step makes a new one, so any can be branched from.
 *
 * |             | client | server | edge node | cloud |
 * | ----------- | ------ | ------ | --------- | ----- |
 * | `radio`     |        | v2v    | v2i       |       |
 * | `wire`      |        |        | i2i       | i2c   |
 * | `computing` | lc     | vc     | ec        | cc    |
 */
export interface Queues<Values = Numbers> {
  /** [environment, computer], in megabits. */
  readonly radio: Values;
  readonly wire: Values;
  readonly computing: Values;
  /** Virtual: [environment, client] in megabits, and [environment, computer] in GHz. */
  readonly delay: Values;
  readonly resource: Values;
}

export const REAL_QUEUES = ['radio', 'wire', 'computing'] as const;
export const QUEUES = [...REAL_QUEUES, 'resource', 'delay'] as const;

export function ownersOf(queue: keyof Queues, { computers, clients }: Sizes): number {
  return queue === 'delay' ? clients : computers;
}

export function emptyQueues({ computers, clients }: Sizes, batch: number): Queues {
  const blank = (each = computers): Float64Array => new Float64Array(batch * each);
  return {
    radio: blank(),
    wire: blank(),
    computing: blank(),
    delay: blank(clients),
    resource: blank(),
  };
}

/** One environment's part of a batch's array. */
export function partOf<Values extends Numbers>(
  values: Values,
  batch: number,
  environment: number,
): Values {
  const each = values.length / batch;
  return values.subarray(environment * each, (environment + 1) * each) as Values;
}

export function queuesIn(queues: Queues, batch: number, environment: number): Queues {
  return mapValues(queues, (values) => partOf(values, batch, environment));
}

export function slotIn({ batch, geometry, tasks, gains }: Slot, environment: number): Slot {
  return {
    batch: 1,
    geometry,
    tasks: mapValues(tasks, (values) => partOf(values, batch, environment)),
    gains: partOf(gains, batch, environment),
  };
}

/** From 0 to 1. */
export interface Actions<Values = Float32Array> {
  /** [environment, client, place] */
  readonly offloading: Values;
  /** [environment, share] */
  readonly allocation: Values;
}

export const MEASURES = ['reward', 'cost', 'rawCost', 'drift', 'admitted', 'backlog'] as const;
export type Measure = (typeof MEASURES)[number];

/** A number of each for each environment. `admitted` is a share, and `backlog` the megabits in all real queues. */
export interface Outcome<Values = Numbers> extends Readonly<Record<Measure, Values>> {
  readonly queues: Queues<Values>;
}

/** A slot that an engine is ready to play, any number of times. */
export interface StagedSlot {
  readonly slot: Slot;
  step(queues: Queues, actions: Actions): Promise<Outcome>;
  /** [environment, value] */
  observe(queues: Queues): Promise<Numbers>;
  dispose(): Promise<void>;
}

/** For batches of one size. */
export interface Engine {
  readonly name: string;
  stage(slot: Slot): Promise<StagedSlot>;
  /** Stages what `drawSlot` gives. */
  draw(seeds: readonly number[], slot: number): Promise<StagedSlot>;
  dispose(): Promise<void>;
}

/** A client's two powers, each computer's busy GHz, and an edge node's megabit-metres to edge nodes and to the cloud. */
export const COSTS = ['power', 'busy', 'haul'] as const;

/** The queues that drift: `delay` by client, and `computing` by computer. */
export const DRIFTS = ['delay', 'computing'] as const;

type Largest<Name extends string> = Readonly<Record<Name, Float64Array>>;

/** The largest values that random actions gave, by owner. Everything is divided by these. */
export interface Extremes {
  readonly backlog: Largest<(typeof REAL_QUEUES)[number]>;
  readonly cost: Largest<(typeof COSTS)[number]>;
  /** Of ψ, and of −ψ. */
  readonly rise: Largest<(typeof DRIFTS)[number]>;
  readonly fall: Largest<(typeof DRIFTS)[number]>;
}

export interface CalibratedSite extends Site {
  readonly extremes: Extremes;
}
