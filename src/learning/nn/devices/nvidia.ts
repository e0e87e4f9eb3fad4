import { runProgram } from '../../../base/programs.ts';

/** What Vulkan needs besides NVIDIA's driver. The driver loads the last two even without a display. */
const VULKAN_LIBRARIES = {
  vulkan: 'libvulkan.so.1',
  egl: 'libEGL.so.1',
  xext: 'libXext.so.6',
};

export type VulkanLibrary = keyof typeof VULKAN_LIBRARIES;

export interface NvidiaGpu {
  readonly name: string;
  /** In bytes. A GPU that shares the host's memory does not tell. */
  readonly freeMemory: number;
}

/** The first that NVIDIA's driver knows, whether or not WebGPU can reach it. */
export async function nvidiaGpu(): Promise<NvidiaGpu | undefined> {
  const query = ['--query-gpu=name,memory.free', '--format=csv,noheader,nounits'];
  const { ok, stdout } = await runProgram('nvidia-smi', query);
  const [, name, megabytes] = /^(.+), (.+)/.exec(stdout) ?? [];
  if (!ok || name === undefined) return undefined;
  const freeMemory = Number(megabytes) * 2 ** 20;
  return { name, freeMemory: Number.isNaN(freeMemory) ? Infinity : freeMemory };
}

export async function missingVulkanLibraries(): Promise<VulkanLibrary[]> {
  const { ok, stdout } = await runProgram('/sbin/ldconfig', ['--print-cache']);
  const all = Object.keys(VULKAN_LIBRARIES) as VulkanLibrary[];
  return ok ? all.filter((library) => !stdout.includes(VULKAN_LIBRARIES[library])) : [];
}

/** The cause and the cure, for a GPU that WebGPU does not find. */
export async function whyOutOfReach({ name }: NvidiaGpu): Promise<string> {
  const missing = (await missingVulkanLibraries()).map((library) => VULKAN_LIBRARIES[library]);
  if (missing.length > 0)
    return `the ${name} is reached through Vulkan, which lacks ${missing.join(' and ')}; run \`greenfork device setup\``;
  return `the ${name} is reached through Vulkan, which finds no driver for it; install libnvidia-gl (Ubuntu) or nvidia-vulkan-icd (Debian), start a container with NVIDIA_DRIVER_CAPABILITIES=all, or set VK_DRIVER_FILES to the driver's nvidia_icd.json`;
}
