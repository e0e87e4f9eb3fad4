import * as tf from '@tensorflow/tfjs';
import { hostMemory } from '../../../base/programs.ts';
import { PLAIN } from '../operations.ts';
import type { Device } from './current.ts';
import { patchWasmKernels } from './wasm-kernels.ts';

/** Addresses have 32 bits, and a heap that grows in steps cannot use the last of them. */
const HEAP_BYTES = 3.5 * 2 ** 30;

/** It runs the plain operations, whose results are the same on every machine. */
export async function startWasm(): Promise<Device> {
  await tf.setBackend('wasm');
  patchWasmKernels();
  return {
    name: 'wasm',
    backend: 'wasm',
    hardware: 'one CPU core',
    isGpu: false,
    operations: PLAIN,
    memory: Math.min(HEAP_BYTES, hostMemory()),
    // A product transposes a weight and packs it, which makes three of it.
    largestTensor: 2 ** 30,
  };
}
