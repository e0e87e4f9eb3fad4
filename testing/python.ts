import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { TestRunner } from 'vitest';
import { sha256 } from '../src/base/hash.ts';
import { cachePath, packagePath } from '../src/base/paths.ts';
import { findProgram, runProgram } from '../src/base/programs.ts';
import { removeFolder } from '../src/base/scratch.ts';
import { temporaryFolder } from './fixtures.ts';

const SCRIPTS = packagePath('testing', 'cross-checks');
const REQUIREMENTS = join(SCRIPTS, 'requirements.txt');
const ENVIRONMENT = cachePath('python', sha256(readFileSync(REQUIREMENTS)).slice(0, 16));

const pythonIn = (environment: string) => join(environment, 'bin', 'python');

async function makeVenv(folder: string) {
  const make = () => runProgram('python3', ['-m', 'venv', '--clear', folder]);
  const made = await make();
  if (made.ok || process.getuid?.() !== 0 || !findProgram('apt-get')) return made;
  const env = { DEBIAN_FRONTEND: 'noninteractive' };
  await runProgram('apt-get', ['update'], { env });
  // Another test file may be installing it too.
  const install = ['install', '-y', '-o', 'DPkg::Lock::Timeout=120', 'python3-venv'];
  await runProgram('apt-get', install, { env });
  return make();
}

/** Resolves to why there is no environment, if there is none. */
async function prepare(): Promise<string | undefined> {
  if (existsSync(pythonIn(ENVIRONMENT))) return undefined;
  // The link to the interpreter dangles once that Python is removed.
  if (existsSync(ENVIRONMENT) && !existsSync(pythonIn(ENVIRONMENT))) removeFolder(ENVIRONMENT);
  mkdirSync(dirname(ENVIRONMENT), { recursive: true });
  const draft = mkdtempSync(`${ENVIRONMENT}-draft-`);
  try {
    const made = await makeVenv(draft);
    if (!made.ok) return `python3 with its venv module is needed: ${made.stderr.trim()}`;
    const install = ['-m', 'pip', 'install', '--quiet', '--no-compile', '-r', REQUIREMENTS];
    const installed = await runProgram(pythonIn(draft), install);
    if (!installed.ok) return `pip could not install ${REQUIREMENTS}: ${installed.stderr.trim()}`;
    renameSync(draft, ENVIRONMENT);
  } catch (error) {
    // Of test files that race, the first to rename wins.
    if (!existsSync(pythonIn(ENVIRONMENT))) throw error;
  } finally {
    removeFolder(draft);
  }
  return undefined;
}

let prepared: Promise<string | undefined> | undefined;

/**
 * The JSON that a script prints. Its path is absolute, or a name in `testing/cross-checks`. Without
 * Python, the calling test is skipped, or fails if `CI` is set.
 */
export async function runPython(scriptPath: string, args: readonly string[] = []) {
  const caller = TestRunner.getCurrentTest();
  const missing = await (prepared ??= prepare());
  if (missing !== undefined) {
    if (!process.env.CI) caller?.context.skip(missing);
    throw new Error(missing);
  }
  const { ok, stdout, stderr } = await runProgram(
    pythonIn(ENVIRONMENT),
    [resolve(SCRIPTS, scriptPath), ...args],
    { env: { HF_HUB_OFFLINE: '1', HF_HOME: temporaryFolder(), PYTHONUTF8: '1' } },
  );
  if (!ok) throw new Error(`${scriptPath} failed:\n${stderr}`);
  return JSON.parse(stdout);
}
