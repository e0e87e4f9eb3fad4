import * as tf from '@tensorflow/tfjs';
import { mendWasmKernels } from './wasm-kernels.ts';

let ready: Promise<void> | undefined;

async function start(): Promise<void> {
  // Production mode also silences the advice to install a native back end.
  tf.enableProdMode();
  await tf.setBackend('wasm');
  mendWasmKernels();
}

/** Call this before making any tensor. */
export function useBackend(): Promise<void> {
  return (ready ??= start());
}
