import { GreenforkError } from '../base/errors.ts';
import { hostMemory } from '../base/programs.ts';
import type { Device } from '../learning/nn/devices/current.ts';
import type { DeviceName } from '../learning/settings.ts';
import type { CalibratedSite, Engine, EngineChoice } from './engine.ts';
import { batchBytes, checkFit, kindOf, largestTensorBytes } from './memory.ts';
import { loopEngine } from './reference/loops.ts';
import type { Site } from './site.ts';

/** Indices are int32. */
const LARGEST_TENSOR_BYTES = (2 ** 31 - 1) * Float32Array.BYTES_PER_ELEMENT;

/** About where `wasm` overtakes the loops on the default site. Below it, starting each operation takes the gain. */
export const LEAST_TENSOR_BATCH = 64;

async function deviceNamed(name: DeviceName): Promise<Device> {
  return (await import('../learning/nn/devices/choice.ts')).startDevice(name);
}

/** Without a device, it is for the loops. */
function checkRoom({ sizes, parameters }: Site, batch: number, device?: Device): void {
  const name = device?.name ?? 'loops';
  const what = `A batch of ${batch} with ${parameters.vehicles} vehicles on ${name}`;
  const hint = 'Take fewer parallel episodes, vehicles or edges, or another device.';
  const room = Math.min(device?.memory ?? Infinity, hostMemory());
  checkFit(what, batchBytes(sizes, batch, kindOf(name)), room, hint);
  if (!device) return;
  const largest = Math.min(device.largestTensor, LARGEST_TENSOR_BYTES);
  checkFit(`${what} has a tensor that`, largestTensorBytes(sizes, batch), largest, hint);
}

/** Starts the device, if there is one, and refuses a batch that it has no room for. `auto` does not guess for a GPU. */
export async function roomFor(
  site: Site,
  batch: number,
  choice: EngineChoice,
): Promise<Device | undefined> {
  if (choice === 'auto')
    return batch < LEAST_TENSOR_BATCH
      ? roomFor(site, batch, 'loops')
      : roomFor(site, batch, 'wasm').catch((error: unknown) => {
          // The loops need less room, and no back end.
          if (error instanceof GreenforkError) return roomFor(site, batch, 'loops');
          throw error;
        });
  const device = choice === 'loops' ? undefined : await deviceNamed(choice);
  checkRoom(site, batch, device);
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
