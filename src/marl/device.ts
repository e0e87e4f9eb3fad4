import { startDevice } from '../learning/nn/devices/choice.ts';
import type { Device } from '../learning/nn/devices/current.ts';
import type { DeviceChoice } from '../learning/settings.ts';

/** A step is many small operations between two turns of SUMO, so `auto` looks for no GPU. */
export function deviceFor(choice: DeviceChoice): Promise<Device> {
  if (choice === 'wasm' || choice === 'webgpu') return startDevice(choice);
  // Sharing out such operations costs more than it saves, and the other cores are simulating.
  process.env.TF_NUM_INTRAOP_THREADS ??= '1';
  process.env.TF_NUM_INTEROP_THREADS ??= '1';
  // On products this small oneDNN gains nothing.
  process.env.TF_ENABLE_ONEDNN_OPTS ??= '0';
  if (choice === 'native') return startDevice(choice);
  return startDevice('native').catch(() => startDevice('wasm'));
}
