import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GreenforkError } from '../src/base/errors.ts';
import { sha256 } from '../src/base/hash.ts';
import { cachePath, packagePath } from '../src/base/paths.ts';
import { type ProgramResult, runProgram } from '../src/base/programs.ts';
import { removeFolder } from '../src/base/scratch.ts';
import { installWithApt } from './apt.ts';

/** It installs PyTorch in a tenth of pip's time. */
const UV = 'uv==0.13.15';

const REQUIREMENTS = {
  data: ['testing/cross-checks/requirements.txt'],
  package: ['python/requirements-dev.txt'],
  // All that needs PyTorch shares one copy of it.
  models: [
    'python/requirements-dev.txt',
    'examples/trl/requirements.txt',
    'examples/sb3/requirements.txt',
  ],
  'sumo-rl': ['bench/sumo-rl.txt'],
};

/** Makes `import greenfork` find the clone's own package. */
export const OWN_PACKAGE = { PYTHONPATH: packagePath('python') };

export type Environment = keyof typeof REQUIREMENTS;

function pythonIn(environment: string): string {
  return join(environment, 'bin', 'python');
}

async function makeVenv(folder: string): Promise<ProgramResult> {
  const make = (): Promise<ProgramResult> =>
    runProgram('python3', ['-m', 'venv', '--clear', folder]);
  const made = await make();
  if (made.ok) return made;
  await installWithApt(['venv'], (message) => process.stderr.write(`${message}\n`));
  return make();
}

/** uv does not read pip's settings, such as its index, so pip is left for where uv fails. */
async function install(python: string, files: readonly string[]): Promise<ProgramResult> {
  const requirements = files.flatMap((file) => ['-r', file]);
  const pip = (...args: string[]): Promise<ProgramResult> =>
    runProgram(python, ['-m', 'pip', 'install', '--quiet', '--no-compile', ...args]);
  await pip(UV);
  const quick = await runProgram(python, [
    '-m',
    'uv',
    'pip',
    'install',
    '--python',
    python,
    ...requirements,
  ]);
  return quick.ok ? quick : pip(...requirements);
}

/** The interpreter of an environment for tests, cross-checks and peers. It is made in the cache on first use. */
export async function pythonWith(name: Environment): Promise<string> {
  const files = REQUIREMENTS[name].map((file) => packagePath(file));
  const requirements = REQUIREMENTS[name].join(', ');
  const contents = Buffer.concat(files.map((file) => readFileSync(file)));
  const folder = cachePath('python', sha256(contents).slice(0, 16));
  const python = pythonIn(folder);
  if (existsSync(python)) return python;
  // The link to the interpreter dangles once that Python is removed.
  if (existsSync(folder)) removeFolder(folder);
  process.stderr.write(`Installing ${requirements} into ${folder} (once)\n`);
  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}-draft-`);
  try {
    const made = await makeVenv(draft);
    if (!made.ok)
      throw new GreenforkError(
        'setup',
        `python3 with its venv module is needed: ${made.stderr.trim()}`,
      );
    const installed = await install(pythonIn(draft), files);
    if (!installed.ok)
      throw new GreenforkError(
        'setup',
        `pip could not install ${requirements}: ${installed.stderr.trim()}`,
      );
    renameSync(draft, folder);
  } catch (error) {
    // Of processes that race, the first to rename wins.
    if (!existsSync(python)) throw error;
  } finally {
    removeFolder(draft);
  }
  return python;
}
