/** Estimates in bytes, so that a size that cannot fit is refused before anything of it is made. */
import { GreenforkError } from '../base/errors.ts';
import { gibibytes } from '../base/format.ts';
import { MOST_FITTED_SLOTS } from './geometry.ts';
import type { Parameters } from './parameters.ts';
import { COMPONENTS, LINKS, type Sizes } from './sizes.ts';

const FLOAT = 4;
const DOUBLE = 8;

/** What a small array or object takes on JavaScript's heap. */
const OBJECT = 80;

/** Slots are drawn ahead until they hold this much. */
const CHUNK_BYTES = 2 ** 27;

export function checkFit(what: string, needed: number, available: number, hint: string): void {
  if (needed <= available) return;
  const message = `${what} needs about ${gibibytes(needed)}, and there is room for ${gibibytes(available)}. ${hint}`;
  throw new GreenforkError('bad-option', message);
}

/** The geometry of every slot, the wires, and the samples of the principal components. */
export function siteBytes({ vehicles, serverChance, edges, slots }: Parameters): number {
  const clients = vehicles * (1 - serverChance);
  const servers = vehicles * serverChance;
  const geometry = clients * (LINKS * (FLOAT + DOUBLE) + 3 * OBJECT) + vehicles * OBJECT;
  const samples = 2 * (Math.min(slots, MOST_FITTED_SLOTS) + COMPONENTS);
  return (
    (slots + 1) * geometry + edges ** 2 * OBJECT + samples * clients * (servers + edges) * DOUBLE
  );
}

/** Each engine holds a batch in its own way. */
type EngineKind = 'loops' | 'plain' | 'fused';

export function kindOf(engine: string): EngineKind {
  if (engine === 'loops') return 'loops';
  return engine === 'webgpu' ? 'fused' : 'plain';
}

/** One slot that has been drawn and staged. */
function slotBytes(
  { offloading, clients, options }: Sizes,
  batch: number,
  kind: EngineKind,
): number {
  const links = clients * LINKS;
  const onDevice = kind === 'fused' ? (4 * offloading + links) * FLOAT : 0;
  const routes = kind === 'plain' ? clients * options * 2 * OBJECT : 0;
  return batch * (4 * offloading * FLOAT + links * DOUBLE + onDevice) + routes;
}

export function slotsInChunk(sizes: Sizes, batch: number, kind: EngineKind): number {
  return Math.max(1, Math.floor(CHUNK_BYTES / slotBytes(sizes, batch, kind)));
}

/** For one environment, every tensor of a step in plain operations. */
function workingBytes({ offloading, clients, computers }: Sizes): number {
  return FLOAT * (7 * offloading + 40 * clients + 60 * computers);
}

/** What an environment's actions, observation and queues take on a device. */
function exchangedBytes({ offloading, allocation, observation, computers }: Sizes): number {
  return FLOAT * (offloading + allocation + observation + 5 * computers);
}

/** A chunk, the actions and observations, and what a step works in. */
export function batchBytes(sizes: Sizes, batch: number, kind: EngineKind): number {
  const { offloading, allocation, observation, computers } = sizes;
  const chunk = CHUNK_BYTES + 2 * slotBytes(sizes, batch, kind);
  const onHost = 2 * (offloading + allocation) * FLOAT + 2 * (observation + 5 * computers) * DOUBLE;
  const onDevice = kind === 'loops' ? 0 : 2 * exchangedBytes(sizes);
  const working = kind === 'plain' ? workingBytes(sizes) : 0;
  return chunk + batch * (onHost + onDevice + working);
}

export function largestTensorBytes(sizes: Sizes, batch: number): number {
  const { offloading, allocation, observation, clients, computers } = sizes;
  const each = Math.max(allocation, observation, 6 * computers, 4 * offloading + clients * LINKS);
  return FLOAT * batch * each;
}
