import { GreenforkError } from './errors.ts';
import { findProgram, type ProgramOptions, runProgram } from './programs.ts';

/** Unlike a source package, a wheel is fetched without running any of its code. */
const COMMON_OPTIONS = ['--only-binary', ':all:', '--no-input', '--retries', '1'];

/**
 * Runs a command of pip, which knows the user's index, proxy and certificates, and resolves to what
 * it printed. The error says what could not be done about `subject`, and what to check.
 */
export async function pip(
  subject: string,
  args: readonly string[],
  options: ProgramOptions = {},
): Promise<string> {
  const fail = (fault: string): GreenforkError =>
    new GreenforkError('setup', `${subject} could not be fetched: ${fault}`);
  const python = findProgram('python3');
  if (python === undefined) throw fail('python3 was not found. Install Python 3 with pip.');
  const words = ['-m', 'pip', ...args, ...COMMON_OPTIONS];
  // Nothing goes into Python's own folders, which this setting is meant to protect.
  const env = { ...options.env, PIP_REQUIRE_VIRTUALENV: 'false' };
  const { ok, stdout, stderr } = await runProgram(python, words, { ...options, env });
  if (ok) return stdout;
  if (stderr.includes('No module named pip'))
    throw fail(`${python} has no pip. Install it (python3-pip).`);
  const said = stderr.split('\n').findLast((line) => line.trim() && !line.startsWith('[notice]'));
  throw fail(
    `${said ?? ''}\nCheck the network and pip's index settings, and that there is a wheel for ${process.platform} on ${process.arch}.`,
  );
}
