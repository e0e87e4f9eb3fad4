import * as tf from '@tensorflow/tfjs';
import { GreenforkError, messageOf } from '../../../base/errors.ts';
import { namesIn } from '../../../base/files.ts';
import { gibibytes } from '../../../base/format.ts';
import { findProgram } from '../../../base/programs.ts';
import type { MemoryNeed } from '../memory.ts';
import { numberIn } from '../weights.ts';
import { type Device, withEngine } from './current.ts';
import type { DeviceChoice, DeviceName } from '../../settings.ts';
import { startNative } from './native.ts';
import { nvidiaGpu, whyOutOfReach } from './nvidia.ts';
import { startWasm } from './wasm.ts';
import { startWebGpu } from './webgpu.ts';

const STARTERS: Record<DeviceName, () => Promise<Device>> = {
  wasm: startWasm,
  native: startNative,
  webgpu: startWebGpu,
};

class DeviceFault extends GreenforkError {
  constructor(
    name: DeviceName,
    readonly reason: string,
  ) {
    const advice = 'See docs/guides/install.md, or choose another --device.';
    super('setup', `The device ${name} does not work here: ${reason}. ${advice}`);
  }
}

const started = new Map<DeviceName, Promise<Device>>();

/** A library can load and still fail at its first operation, as a driver does on a shader that it cannot compile. */
async function prove(): Promise<void> {
  const total = tf.tidy(() => tf.sum(tf.matMul(tf.fill([2, 3], 2), tf.fill([3, 4], 0.5))));
  const found = await numberIn(total).finally(() => total.dispose());
  if (found !== 24) throw new Error(`a sum of 24 came out as ${found}`);
}

/** Starts a device, once in a process. */
export function startDevice(name: DeviceName): Promise<Device> {
  const start = async (): Promise<Device> => {
    // Production mode also silences the advice to install a native back end.
    tf.enableProdMode();
    try {
      const device = await STARTERS[name]();
      await prove();
      return device;
    } catch (error) {
      throw new DeviceFault(name, messageOf(error).split('\n')[0] ?? '');
    }
  };
  const device = started.get(name) ?? withEngine(start);
  started.set(name, device);
  return device;
}

export function describeDevice({ name, hardware }: Device): string {
  return `${name} (${hardware})`;
}

export interface Requirements {
  /** The model's name. */
  readonly label: string;
  /** The cost of starting an operation outweighs a small model's arithmetic, and wasm's is the least. */
  readonly isSmall: boolean;
  readonly need?: MemoryNeed;
  /** How to need less. */
  readonly hint?: string;
}

/** Why a device has no room for some work, if it has none. */
function shortfallOf(device: Device, { label, need }: Requirements): string | undefined {
  if (need === undefined) return undefined;
  const { weights, working, largestTensor } = need;
  const where = describeDevice(device);
  if (weights + working > device.memory)
    return `${label} needs about ${gibibytes(weights + working)}: ${gibibytes(weights)} for its weights in float32, and ${gibibytes(working)} to work in. ${where} has ${gibibytes(device.memory)}.`;
  return largestTensor > device.largestTensor
    ? `${label} needs a tensor of ${gibibytes(largestTensor)}, and ${where} takes up to ${gibibytes(device.largestTensor)}.`
    : undefined;
}

/** Linux has a file for each GPU, though NVIDIA's driver may make its own only at first use. */
async function mayHaveGpu(): Promise<boolean> {
  if (process.platform !== 'linux' || findProgram('nvidia-smi')) return true;
  return [...(await namesIn('/dev')), ...(await namesIn('/dev/dri'))].some((name) =>
    /^(nvidia\d|dxg$|renderD)/.test(name),
  );
}

/** WebGPU on a real GPU, or else, if there is an NVIDIA GPU, why it cannot be used. */
export async function findGpu(): Promise<{ device?: Device; fault?: string }> {
  // Where it cannot find one, looking for a GPU takes time and prints warnings.
  if (!(await mayHaveGpu())) return {};
  let fault: string | undefined;
  try {
    const device = await startDevice('webgpu');
    if (device.isGpu) return { device };
  } catch (error) {
    if (!(error instanceof DeviceFault)) throw error;
    fault = error.reason;
  }
  const nvidia = await nvidiaGpu();
  return nvidia ? { fault: fault ?? (await whyOutOfReach(nvidia)) } : {};
}

/** The devices that work, the fastest first. WebGPU without a GPU only checks results, and is slower than any. */
async function* bySpeed(requirements: Requirements): AsyncGenerator<Device> {
  const { device: gpu, fault } = await findGpu();
  if (gpu) yield gpu;
  const reason = gpu ? shortfallOf(gpu, requirements)?.slice(0, -1) : fault;
  for (const name of ['native', 'wasm'] as const) {
    const device = await startDevice(name).catch(() => undefined);
    if (device)
      yield reason ? { ...device, hardware: `${device.hardware}, not the GPU: ${reason}` } : device;
  }
}

/** The device that is named, or for `auto` the fastest that works and has room. */
export async function chooseDevice(
  choice: DeviceChoice,
  requirements: Requirements,
): Promise<Device> {
  const candidates =
    choice === 'auto' && !requirements.isSmall
      ? bySpeed(requirements)
      : [await startDevice(choice === 'auto' ? 'wasm' : choice)];
  let shortfall: string | undefined;
  for await (const device of candidates) {
    const lack = shortfallOf(device, requirements);
    if (lack === undefined) return device;
    shortfall ??= lack;
  }
  const {
    hint = 'Choose a smaller model or another --device, or serve it elsewhere and pass --policy URL.',
  } = requirements;
  throw new GreenforkError('bad-model', `${shortfall ?? 'No device works.'} ${hint}`);
}
