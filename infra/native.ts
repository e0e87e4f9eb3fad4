import { existsSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { GreenforkError } from '../src/base/errors.ts';
import { draftIn, ensureFolder } from '../src/base/files.ts';
import { cachePath } from '../src/base/paths.ts';
import { findCompiler, type ProgramResult, runProgram } from '../src/base/programs.ts';
import {
  builtBindingPath,
  findBinding,
  NATIVE_PACKAGE,
  nativePackageFolder,
} from '../src/learning/nn/devices/native-binding.ts';
import type { Notify } from '../src/sumo/simulator/toolchain.ts';
import { CONDA_PROGRAMS, createEnvironment, findConda } from './conda.ts';
import { installAdvice } from './packages.ts';

/** A version that the binding is tested against. */
const LIBTENSORFLOW = 'libtensorflow=2.15.0=cpu*';
const HEADER = join('include', 'tensorflow', 'c', 'eager', 'c_api.h');

/** Resolves to why it failed, if it did. */
type InstallMethod = (packageFolder: string, notify: Notify) => Promise<string | undefined>;

function reasonIn({ stderr }: ProgramResult): string {
  const lines = stderr.trim().split('\n');
  return (lines.find((line) => /error/i.test(line)) ?? lines.at(-1) ?? '').trim();
}

/** `library` holds libtensorflow's `include` and `lib`. */
function buildingAgainst(library: string): InstallMethod {
  return async (packageFolder, notify) => {
    const compiler = findCompiler();
    const nodeHeaders = resolve(process.execPath, '..', '..', 'include', 'node');
    if (!existsSync(join(library, HEADER))) return `${library} has no ${HEADER}`;
    if (compiler === undefined) return `there is no C++ compiler (${installAdvice(['compiler'])})`;
    if (!existsSync(join(nodeHeaders, 'node_api.h')))
      return `Node's headers are not in ${nodeHeaders}`;
    notify('Building the binding of the native device');
    const sources = join(packageFolder, 'binding');
    const target = builtBindingPath();
    const libraries = join(library, 'lib');
    await ensureFolder(dirname(target));
    const draft = draftIn(dirname(target));
    const built = await runProgram(compiler, [
      '-O2',
      '-std=c++17',
      '-shared',
      '-fPIC',
      '-DNODE_GYP_MODULE_NAME=tfjs_binding',
      '-I',
      nodeHeaders,
      '-I',
      join(library, 'include'),
      '-o',
      draft,
      ...(await readdir(sources))
        .filter((name) => name.endsWith('.cc'))
        .map((name) => join(sources, name)),
      '-L',
      libraries,
      '-ltensorflow',
      '-ltensorflow_framework',
      '-Xlinker',
      '-rpath',
      '-Xlinker',
      libraries,
      ...(process.platform === 'darwin' ? ['-undefined', 'dynamic_lookup'] : []),
    ]);
    await (built.ok ? rename(draft, target) : rm(draft, { force: true }));
    return built.ok ? undefined : `the binding does not compile (${reasonIn(built)})`;
  };
}

const fromConda: InstallMethod = async (packageFolder, notify) => {
  const conda = findConda();
  if (conda === undefined) return `none of ${CONDA_PROGRAMS.join(', ')} is installed`;
  const folder = cachePath('native', 'libtensorflow');
  notify(`Installing libtensorflow from conda-forge, into ${folder}`);
  const made = await createEnvironment(conda, folder, LIBTENSORFLOW);
  return made.ok
    ? buildingAgainst(folder)(packageFolder, notify)
    : `${conda} failed (${reasonIn(made)})`;
};

/** It downloads an older libtensorflow from Google. */
const byPackageInstaller: InstallMethod = async (packageFolder, notify) => {
  notify(`Running the installer of ${NATIVE_PACKAGE}`);
  const result = await runProgram('npm', ['run', 'install'], { cwd: packageFolder });
  if (!result.ok) return `its installer failed (${reasonIn(result)})`;
  await rm(builtBindingPath(), { force: true });
  return (await findBinding()) ? undefined : 'its installer left no binding';
};

/** Gives the native device a binding, from `library` if one is given, or says why there is no way to. `check` gives the fault of one that is in place. */
export async function setUpNative(
  library: string | undefined,
  notify: Notify,
  check: () => Promise<string | undefined>,
): Promise<void> {
  const packageFolder = nativePackageFolder();
  if (packageFolder === undefined) {
    const message = `${NATIVE_PACKAGE} is not installed, as npm drops it where its download fails. Run \`npm install --ignore-scripts\`, and then this again.`;
    throw new GreenforkError('setup', message);
  }
  const methods =
    library === undefined ? [fromConda, byPackageInstaller] : [buildingAgainst(resolve(library))];
  const faults: string[] = [];
  for (const method of methods) {
    const fault = (await method(packageFolder, notify)) ?? (await check());
    if (fault === undefined) return;
    faults.push(fault);
  }
  const message = `The native device could not be set up: ${faults.join('; and ')}. Install micromamba, or unpack TensorFlow's C library and give its folder with --libtensorflow.`;
  throw new GreenforkError('setup', message);
}
