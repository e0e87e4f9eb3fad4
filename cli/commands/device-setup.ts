import { gpuChecks } from '../../infra/checks.ts';
import { setUpGpu } from '../../infra/gpu.ts';
import { setUpNative } from '../../infra/native.ts';
import { text } from '../../library/options/kinds.ts';
import { verb } from '../../library/verb.ts';
import { packagePath } from '../../src/base/paths.ts';
import { runProgram } from '../../src/base/programs.ts';
import { command } from '../command.ts';

/** Why the native device fails, if it does. A library that has failed to load cannot be tried again, so this takes a process of its own. */
async function nativeFault(): Promise<string | undefined> {
  const args = [packagePath('dist', 'cli', 'main.js'), 'device', 'list', 'native'];
  const { ok, stdout, stderr } = await runProgram(process.execPath, args);
  return ok ? undefined : `the binding fails (${(stdout || stderr).trim()})`;
}

const setUpDevice = verb(
  'setUpDevice',
  {
    libtensorflow: text('<dir>')
      .optional()
      .describe("build against the TensorFlow C library in this folder's include and lib"),
  },
  async ({ libtensorflow }, report) => {
    await setUpGpu(report.notify);
    for (const { present, detail } of await gpuChecks())
      report.notify(present ? `The GPU works: ${detail}.` : `The GPU cannot be used: ${detail}.`);
    if (libtensorflow !== undefined || (await nativeFault()) !== undefined)
      await setUpNative(libtensorflow, report.notify, nativeFault);
    return { works: true };
  },
);

export default command({
  verb: setUpDevice,
  example: 'device setup',
  text: () => 'The native device works, on the CPU. `greenfork device list` tries each device.',
});
