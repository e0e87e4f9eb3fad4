import { findProgram, runProgram } from '../src/base/programs.ts';
import { APT, type AptPackage } from './packages.ts';

/** The words that run apt-get as root without asking for a password, if there are any. */
async function aptCommand(): Promise<[string, ...string[]] | undefined> {
  if (findProgram('apt-get') === undefined) return undefined;
  const apt = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-o', 'DPkg::Lock::Timeout=120'];
  if (process.getuid?.() === 0) return ['env', ...apt];
  return (await runProgram('sudo', ['-n', 'true'])).ok ? ['sudo', '-n', 'env', ...apt] : undefined;
}

function lastLine(text: string): string {
  return text.trim().split('\n').at(-1) ?? '';
}

/** Resolves to whether anything was installed. */
export async function installWithApt(
  needs: readonly AptPackage[],
  notify: (message: string) => void,
): Promise<boolean> {
  const command = needs.length > 0 ? await aptCommand() : undefined;
  if (command === undefined) return false;
  const [program, ...args] = command;
  const packages = needs.flatMap((need) => APT[need].split(' '));
  notify(`Installing ${packages.join(', ')} with apt-get (once; it can take a few minutes)`);
  await runProgram(program, [...args, 'update']);
  const result = await runProgram(program, [
    ...args,
    'install',
    '-y',
    '--no-install-recommends',
    ...packages,
  ]);
  if (!result.ok) notify(`apt-get failed: ${lastLine(result.stderr)}`);
  return result.ok;
}
