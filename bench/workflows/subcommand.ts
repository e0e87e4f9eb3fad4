import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { GreenforkError } from '../../src/base/errors.ts';
import { packagePath } from '../../src/base/paths.ts';

/** Runs a Greenfork command in a process of its own, with its progress on our stderr, and returns its JSON. */
export async function runSubcommand(args: readonly string[]): Promise<unknown> {
  const child = spawn(
    process.execPath,
    [packagePath('dist', 'cli', 'main.js'), ...args, '--json'],
    {
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  const [printed] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  if (child.exitCode === 0) return JSON.parse(printed);
  const message = `The step \`greenfork ${args[0] ?? ''}\` did not finish (${child.signalCode ?? 'see above'}). The same command goes on from there.`;
  throw new GreenforkError('system', message);
}
