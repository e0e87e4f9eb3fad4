import * as tf from '@tensorflow/tfjs';
import { packagePath } from '../../../base/paths.ts';
import { runProgram } from '../../../base/programs.ts';
import type { Device } from './current.ts';
import { nvidiaGpu, whyOutOfReach } from './nvidia.ts';
import { gpuBackend, type StockConstructor } from './webgpu-backend.ts';
import { patchGpuKernels, shaderRunner } from './webgpu-kernels.ts';
import { gpuOperations } from './webgpu-operations.ts';
import { gpuProduct } from './webgpu-product.ts';
import { GpuQueue, usableMemory } from './webgpu-queue.ts';

const BACKEND = 'webgpu';
const SOFTWARE = /llvmpipe|lavapipe|swiftshader|software|null|basic.render/i;

/** A device gets WebGPU's least limits unless it asks for the adapter's. */
const RAISED_LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxComputeWorkgroupStorageSize',
  'maxComputeWorkgroupSizeX',
  'maxComputeInvocationsPerWorkgroup',
] as const;

/** Every shader writes its shared memory before it reads it. Zeroing it slows compiling and running. */
const NO_ZEROING = 'enable-dawn-features=disable_workgroup_init';

interface Dawn {
  readonly globals: object;
  readonly create: (options: string[]) => GPU;
}

/** The name is a variable, so that the compiler does not need the package. */
async function optionalPackage<T>(name: string): Promise<T> {
  try {
    return (await import(name)) as T;
  } catch (error) {
    if ((error as { code?: unknown }).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new Error(`${name} is not installed; run \`npm install --ignore-scripts\``, {
      cause: error,
    });
  }
}

/** Asked in a process of its own, since Dawn prints a stack for each driver that it lacks. */
async function hasAdapter(options: readonly string[]): Promise<boolean> {
  const script = `const gpu = (await import('webgpu')).create(${JSON.stringify(options)});
    process.exit((await gpu.requestAdapter()) ? 0 : 1);`;
  const args = ['--input-type=module', '--eval', script];
  return (await runProgram(process.execPath, args, { cwd: packagePath() })).ok;
}

export async function startWebGpu(): Promise<Device> {
  const { create, globals } = await optionalPackage<Dawn>('webgpu');
  const options = [NO_ZEROING, ...(process.env.GREENFORK_WEBGPU?.split(' ').filter(Boolean) ?? [])];
  const gpu = (await hasAdapter(options)) ? create(options) : undefined;
  const adapter = await gpu?.requestAdapter({ powerPreference: 'high-performance' });
  // Asked before this process takes any of its memory.
  const nvidia = await nvidiaGpu();
  if (!adapter)
    throw new Error(
      nvidia
        ? await whyOutOfReach(nvidia)
        : 'it finds no GPU with a Vulkan, Metal or Direct3D driver',
    );
  const limits = adapter.limits as unknown as Record<string, number>;
  const device = await adapter.requestDevice({
    requiredLimits: Object.fromEntries(RAISED_LIMITS.map((name) => [name, limits[name] ?? 0])),
  });
  const { WebGPUBackend } = await optionalPackage<{ WebGPUBackend: StockConstructor }>(
    '@tensorflow/tfjs-backend-webgpu',
  );
  // The stock back end looks for these as a page would. It is loaded first, or it would register itself.
  const scope = Object.assign(globalThis, globals) as { navigator?: object };
  Object.assign((scope.navigator ??= {}), { gpu });
  // Small tensors would be worked on by the host, and uploaded.
  tf.env().set('WEBGPU_CPU_FORWARD', false);

  const { info } = adapter as unknown as {
    info: Record<'description' | 'device' | 'vendor' | 'architecture', string>;
  };
  const backend = gpuBackend(WebGPUBackend, new GpuQueue(device), info);
  const run = shaderRunner(backend);
  const product = gpuProduct(backend);
  patchGpuKernels(BACKEND, run, product);
  tf.registerBackend(BACKEND, () => backend, -1);
  await tf.setBackend(BACKEND);
  const isGpu = !SOFTWARE.test([info.description, info.device, info.architecture].join());
  const card = info.vendor === 'nvidia' ? nvidia : undefined;
  const name = card?.name ?? (info.device || info.description || info.vendor);
  return {
    name: 'webgpu',
    backend: BACKEND,
    isGpu,
    operations: gpuOperations(backend, run, product),
    runShader: run,
    hardware: isGpu ? name : `${name}, which is no GPU`,
    counts: backend.commands.counts,
    // WebGPU does not tell, and only NVIDIA's driver is asked.
    memory: card ? usableMemory(card.freeMemory) : Infinity,
    largestTensor: backend.commands.largestBuffer,
  };
}
