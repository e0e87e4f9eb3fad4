// Installs what `npm run test:full` needs besides SUMO and the native device, each part once.
// The tests of a part that cannot be installed are skipped, which in CI fails the run.
import { messageOf } from '../src/base/errors.ts';
import { findProgram } from '../src/base/programs.ts';
import { missingVulkanLibraries } from '../src/learning/nn/devices/nvidia.ts';
import { installWithApt } from './apt.ts';
import { installKafka } from './kafka/installation.ts';
import { installLlamaServer } from './llama-cpp.ts';
import type { AptPackage } from './packages.ts';
import { pythonWith } from './python.ts';
import { installMinio } from './s3/server.ts';

const notify = console.error;

function report(error: unknown): void {
  notify(`Some tests will be skipped: ${messageOf(error)}`);
}

async function installPrograms(): Promise<void> {
  const missing: AptPackage[] = [];
  if (findProgram('chromium') === undefined) missing.push('browser');
  // Chromium brings a Vulkan driver for the CPU: see vitest.config.ts.
  if ((await missingVulkanLibraries()).includes('vulkan')) missing.push('vulkan');
  if (findProgram('Xvfb') === undefined) missing.push('display');
  if (findProgram('openssl') === undefined) missing.push('openssl');
  await installWithApt(missing, notify);
  await installKafka(notify);
}

// The small environment comes first, as it may call apt-get, which runs only once at a time.
await pythonWith('data').catch(report);
await Promise.all([
  installPrograms().catch(report),
  // In turn, because conda locks its cache.
  installMinio(notify)
    .catch(report)
    .then(() => installLlamaServer(notify))
    .catch(report),
  pythonWith('package').catch(report),
  pythonWith('models').catch(report),
]);
