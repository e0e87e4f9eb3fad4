import { missingVulkanLibraries, nvidiaGpu } from '../src/learning/nn/devices/nvidia.ts';
import type { Notify } from '../src/sumo/simulator/toolchain.ts';
import { installWithApt } from './apt.ts';
import { installAdvice } from './packages.ts';

/** Where there is an NVIDIA GPU, installs the libraries by which WebGPU reaches it, or says how to. */
export async function setUpGpu(notify: Notify): Promise<void> {
  if ((await nvidiaGpu()) === undefined) return;
  const missing = await missingVulkanLibraries();
  if (missing.length === 0) return;
  await installWithApt(missing, notify);
  const left = await missingVulkanLibraries();
  if (left.length > 0) notify(`To use the GPU, run this:\n  ${installAdvice(left)}`);
}
