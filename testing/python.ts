import { resolve } from 'node:path';
import { TestRunner } from 'vitest';
import { type Environment, OWN_PACKAGE, pythonWith } from '../infra/python.ts';
import { messageOf } from '../src/base/errors.ts';
import { packagePath } from '../src/base/paths.ts';
import { runProgram } from '../src/base/programs.ts';
import { temporaryFolder } from './fixtures.ts';

const SCRIPTS = packagePath('testing', 'cross-checks');

const prepared: Partial<Record<Environment, Promise<string>>> = {};

/** Without a component, the calling test is skipped. */
export async function needing<T>(component: () => Promise<T>): Promise<T> {
  const caller = TestRunner.getCurrentTest();
  try {
    return await component();
  } catch (error) {
    caller?.context.skip(messageOf(error));
    throw error;
  }
}

/** The interpreter of an environment. Without it, the calling test is skipped. */
export function pythonOf(environment: Environment) {
  return needing(() => (prepared[environment] ??= pythonWith(environment)));
}

/** The JSON that a script prints last. Its path is absolute, or a name in `testing/cross-checks`. */
export async function runPython(
  scriptPath: string,
  args: readonly string[] = [],
  environment: Environment = 'data',
) {
  const python = await pythonOf(environment);
  const { ok, stdout, stderr } = await runProgram(python, [resolve(SCRIPTS, scriptPath), ...args], {
    env: {
      ...OWN_PACKAGE,
      HF_HUB_OFFLINE: '1',
      HF_HOME: temporaryFolder(),
      PYTHONUTF8: '1',
      // Container images often set this, and then every script compiles PyTorch anew.
      PYTHONDONTWRITEBYTECODE: '',
    },
  });
  if (!ok) throw new Error(`${scriptPath} failed:\n${stderr}`);
  return JSON.parse(stdout.trim().split('\n').at(-1)!);
}
