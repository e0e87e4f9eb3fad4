import { setImmediate as yieldToEvents } from 'node:timers/promises';
import * as tf from '@tensorflow/tfjs';
import { Mutex } from 'es-toolkit';
import { type Operations, PLAIN } from '../operations.ts';
import type { DeviceName } from '../../settings.ts';
import type { RunShader } from './webgpu-kernels.ts';

/** A back end of TensorFlow.js that has started. */
export interface Device {
  readonly name: DeviceName;
  /** The name under which TensorFlow.js knows it. */
  readonly backend: string;
  /** What it computes on. */
  readonly hardware: string;
  readonly isGpu: boolean;
  readonly operations: Operations;
  /** On WebGPU. */
  readonly runShader?: RunShader;
  /** In bytes: for all tensors, where that can be known, and for one. */
  readonly memory: number;
  readonly largestTensor: number;
  /** Running totals of what it has asked of a GPU. */
  readonly counts?: Readonly<Record<string, number>>;
}

let current: Device | undefined;

/** TensorFlow.js has one current back end and one stack of scopes for the whole process. */
const engine = new Mutex();

/** Those of the device that tensors are being made on. */
export function operations(): Operations {
  return current?.operations ?? PLAIN;
}

/** Runs work that has TensorFlow.js to itself. It must not call this itself. */
export async function withEngine<T>(work: () => T | Promise<T>): Promise<T> {
  await engine.acquire();
  try {
    return await work();
  } finally {
    engine.release();
    // Arithmetic blocks, so this is when timers, signals and cancellations get through.
    await yieldToEvents();
  }
}

/**
 * As `withEngine`, with new tensors going to a device. Long work calls it once for each step, so
 * that several models in a process take turns.
 */
export function onDevice<T>(device: Device, work: () => T | Promise<T>): Promise<T> {
  return withEngine(async () => {
    if (tf.getBackend() !== device.backend) await tf.setBackend(device.backend);
    current = device;
    return work();
  });
}
