import { GreenforkError } from '../../src/base/errors.ts';
import { runProgram } from '../../src/base/programs.ts';
import { gigabytes } from '../../src/base/units.ts';
import { DEVICE_NAMES } from '../../src/nn/devices/names.ts';
import { packagePath } from '../../src/base/paths.ts';
import { command } from '../command.ts';
import { optional, text } from '../options.ts';
import { notify } from '../progress.ts';

interface Standing {
  readonly name: string;
  readonly works: boolean;
  /** What it computes on, or why it does not work. */
  readonly detail: string;
}

export const deviceList = command({
  name: 'device list',
  takes: '[name]',
  summary: 'try each device, and say which `auto` takes',
  example: 'device list',
  flags: {},
  async run([only]) {
    const names = DEVICE_NAMES.filter((name) => only === undefined || name === only);
    if (names.length === 0)
      throw new GreenforkError(
        'bad-option',
        `There is no device ${only ?? ''}. Give ${DEVICE_NAMES.join(', ')}.`,
      );
    const { chooseDevice, startDevice } = await import('../../src/nn/devices/choice.ts');
    const devices: Standing[] = [];
    for (const name of names) {
      try {
        const { hardware, memory } = await startDevice(name);
        devices.push({
          name,
          works: true,
          detail: hardware + (memory < Infinity ? `, ${gigabytes(memory)}` : ''),
        });
      } catch (error) {
        if (!(error instanceof GreenforkError)) throw error;
        devices.push({ name, works: false, detail: error.message });
      }
    }
    const lines = devices.map(
      ({ name, works, detail }) => `${name.padEnd(8)}${works ? 'works' : 'fails'}  ${detail}`,
    );
    if (only !== undefined)
      return { json: { devices }, text: lines.join('\n'), failed: !devices[0]?.works };
    const { name: auto } = await chooseDevice('auto', { label: 'A model', isSmall: false });
    return {
      json: { devices, auto },
      text: `${lines.join('\n')}\n\nauto takes ${auto} for a pretrained model, and wasm for tiny and mlp.`,
    };
  },
});

/** In a process of its own, since a library that has failed to load cannot be tried again. */
async function tryNative(): Promise<{ ok: boolean; said: string }> {
  const args = [packagePath('dist', 'cli', 'main.js'), 'device', 'list', 'native'];
  const { ok, stdout, stderr } = await runProgram(process.execPath, args);
  return { ok, said: (stdout || stderr).trim() };
}

export const deviceSetup = command({
  name: 'device setup',
  summary: 'make the native device work, with libtensorflow',
  example: 'device setup',
  flags: {
    libtensorflow: optional(
      text('<dir>'),
      "build against the TensorFlow C library in this folder's include and lib",
    ),
  },
  async run(_, { libtensorflow }) {
    let said = '';
    const check = async (): Promise<string | undefined> => {
      const trial = await tryNative();
      said = trial.said;
      return trial.ok ? undefined : `the binding fails (${said})`;
    };
    if (libtensorflow !== undefined || (await check()) !== undefined)
      await (await import('../../infra/native.ts')).setUpNative(libtensorflow, notify, check);
    return { json: { works: true }, text: said };
  },
});
