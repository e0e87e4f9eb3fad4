import { startDevice } from '../nn/devices/choice.ts';
import type { Device } from '../nn/devices/current.ts';
import type { DeviceChoice } from '../nn/devices/names.ts';

/** A step is many small operations between two turns of SUMO, so `auto` looks for no GPU. */
export function deviceFor(choice: DeviceChoice): Promise<Device> {
  // Sharing out such operations costs more than it saves, and the other cores are simulating.
  process.env.TF_NUM_INTRAOP_THREADS ??= '1';
  process.env.TF_NUM_INTEROP_THREADS ??= '1';
  return choice === 'auto'
    ? startDevice('native').catch(() => startDevice('wasm'))
    : startDevice(choice);
}
