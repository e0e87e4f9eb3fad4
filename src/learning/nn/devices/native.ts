import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import * as tf from '@tensorflow/tfjs';
import { hostMemory } from '../../../base/programs.ts';
import type { Device } from './current.ts';
import { bfloat16On, isBfloat16Fast } from './native-bfloat16.ts';
import { findBinding, loadBinding, NATIVE_PACKAGE, nativePackageFolder } from './native-binding.ts';
import { patchNativeKernels, type NativeBackend, operationRunner } from './native-kernels.ts';
import { nativeOperations } from './native-operations.ts';

const BACKEND = 'tensorflow';

/** Set before libtensorflow loads. The user's own values stand. */
const ENVIRONMENT = {
  TF_CPP_MIN_LOG_LEVEL: '2',
  // oneDNN's matrix products pick their instructions by the processor.
  TF_ENABLE_ONEDNN_OPTS: '1',
  // libtensorflow's own zstd takes over parts of the one that Mesa's cache uses, and WebGPU crashes.
  MESA_SHADER_CACHE_DISABLE: 'true',
};

type Require = ReturnType<typeof createRequire>;

/** The package calls two functions that Node 23 removed. */
function restoreUtilities(require: Require): void {
  const util = require('node:util') as Record<string, unknown>;
  util.isNullOrUndefined ??= (value: unknown) => value === null || value === undefined;
  util.isArray ??= Array.isArray;
}

/**
 * TensorFlow's C library, on the CPU: the package's build for GPUs needs CUDA 11, which current GPUs
 * and drivers have left behind. Its own entry would look for a binding inside the package alone.
 */
export async function startNative(): Promise<Device> {
  if (nativePackageFolder() === undefined)
    throw new Error(`${NATIVE_PACKAGE} is not installed; run \`npm install --ignore-scripts\``);
  const path = await findBinding();
  if (path === undefined) throw new Error('it has no binding; run `greenfork device setup`');
  for (const [name, value] of Object.entries(ENVIRONMENT)) process.env[name] ??= value;
  // Workers are given their share of the cores by the variable that most numerical libraries read.
  if (process.env.OMP_NUM_THREADS)
    process.env.TF_NUM_INTRAOP_THREADS ??= process.env.OMP_NUM_THREADS;
  const threads = Number(process.env.TF_NUM_INTRAOP_THREADS) || availableParallelism();
  const require = createRequire(import.meta.url);
  restoreUtilities(require);
  const binding = loadBinding(path);
  require(`${NATIVE_PACKAGE}/dist/register_all_kernels.js`);
  const { NodeJSKernelBackend } = require(`${NATIVE_PACKAGE}/dist/nodejs_kernel_backend.js`) as {
    NodeJSKernelBackend: new (binding: unknown, packageName: string) => NativeBackend;
  };
  const backend = new NodeJSKernelBackend(binding, NATIVE_PACKAGE);
  const run = operationRunner(backend);
  patchNativeKernels(BACKEND, run);
  tf.registerBackend(BACKEND, () => backend);
  await tf.setBackend(BACKEND);
  return {
    name: 'native',
    backend: BACKEND,
    isGpu: false,
    operations: nativeOperations(run, (await isBfloat16Fast()) ? bfloat16On(backend) : undefined),
    hardware: threads === 1 ? 'one CPU core' : `${threads} CPU cores`,
    memory: hostMemory(),
    // The most that a typed array holds.
    largestTensor: 2 ** 32,
  };
}
