import { hostMemory } from '../base/programs.ts';
import type { Device } from '../learning/nn/devices/current.ts';
import type { CalibratedSite, Engine, EngineChoice } from './engine.ts';
import { batchBytes, checkFit, kindOf, largestTensorBytes } from './memory.ts';
import { loopEngine } from './reference/loops.ts';
import type { Site } from './site.ts';

/** Indices are int32. */
const LARGEST_TENSOR_BYTES = (2 ** 31 - 1) * Float32Array.BYTES_PER_ELEMENT;

/** On a CPU tensors at best draw level with the loops, so `auto` never takes them there. It does not guess for a GPU. */
async function deviceFor(choice: EngineChoice): Promise<Device | undefined> {
  if (choice === 'auto' || choice === 'loops') return undefined;
  return (await import('../learning/nn/devices/choice.ts')).startDevice(choice);
}

/** Starts the device, if there is one, and refuses a batch that it has no room for. */
export async function roomFor(
  { sizes, parameters }: Site,
  batch: number,
  choice: EngineChoice,
): Promise<Device | undefined> {
  const device = await deviceFor(choice);
  const name = device?.name ?? 'loops';
  const what = `A batch of ${batch} with ${parameters.vehicles} vehicles on ${name}`;
  const hint = 'Take fewer parallel episodes, vehicles or edges, or another device.';
  const room = Math.min(device?.memory ?? Infinity, hostMemory());
  checkFit(what, batchBytes(sizes, batch, kindOf(name)), room, hint);
  if (!device) return undefined;
  const largest = Math.min(device.largestTensor, LARGEST_TENSOR_BYTES);
  const needed = largestTensorBytes(sizes, batch, kindOf(name));
  checkFit(`${what} has a tensor that`, needed, largest, hint);
  return device;
}

export async function openEngine(
  site: CalibratedSite,
  batch: number,
  choice: EngineChoice,
): Promise<Engine> {
  const device = await roomFor(site, batch, choice);
  if (!device) return loopEngine(site);
  return (await import('./tensor/tensor-engine.ts')).tensorEngine(site, batch, device);
}
