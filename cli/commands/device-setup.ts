import { runProgram } from '../../src/base/programs.ts';
import { packagePath } from '../../src/base/paths.ts';
import { command } from '../command.ts';
import { optional, text } from '../options.ts';
import { notify } from '../progress.ts';

/** In a process of its own, since a library that has failed to load cannot be tried again. */
async function tryNative(): Promise<{ ok: boolean; said: string }> {
  const args = [packagePath('dist', 'cli', 'main.js'), 'device', 'list', 'native'];
  const { ok, stdout, stderr } = await runProgram(process.execPath, args);
  return { ok, said: (stdout || stderr).trim() };
}

export default command({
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
