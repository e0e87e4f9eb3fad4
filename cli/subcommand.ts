import { fork } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { GreenforkError } from '../src/base/errors.ts';
import { packagePath } from '../src/base/paths.ts';

/**
 * Runs a Greenfork command in a process of its own, with its progress on our stderr, and returns
 * its JSON. The process ends with ours, and takes its memory with it.
 */
export async function runSubcommand(args: readonly string[]): Promise<unknown> {
  const child = fork(packagePath('dist', 'cli', 'main.js'), [...args, '--json'], {
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const ending = new Promise<number | string | null>((resolve, reject) => {
    child.on('error', reject).on('exit', (status, signal) => resolve(signal ?? status));
  });
  const [printed, status] = await Promise.all([child.stdout && text(child.stdout), ending]);
  if (status === 0) return JSON.parse(printed ?? '');
  const message = `The step \`greenfork ${args[0] ?? ''}\` did not finish (${typeof status === 'string' ? status : 'see above'}). The same command goes on from there.`;
  throw new GreenforkError('system', message);
}
