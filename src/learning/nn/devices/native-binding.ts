import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type * as Koffi from 'koffi';
import { namesIn } from '../../../base/files.ts';
import { cachePath } from '../../../base/paths.ts';

export const NATIVE_PACKAGE = '@tensorflow/tfjs-node';
const BINDING = 'tfjs_binding.node';

/** From signal.h. Linux has the largest `sigset_t`. */
const SIG_SETMASK = process.platform === 'linux' ? 2 : 3;
const SIGSET_BYTES = 128;

const require = createRequire(import.meta.url);

/** Where the package is, if npm installed it. */
export function nativePackageFolder(): string | undefined {
  try {
    return dirname(require.resolve(`${NATIVE_PACKAGE}/package.json`));
  } catch {
    return undefined;
  }
}

/** Where set-up puts a binding that it builds, out of the reach of `npm ci`. */
export function builtBindingPath(): string {
  return cachePath('native', `${process.platform}-${process.arch}`, BINDING);
}

/** Ours, or else the one that the package's own installer fetched. */
export async function findBinding(): Promise<string | undefined> {
  const folder = nativePackageFolder();
  const libraries = folder ? await namesIn(join(folder, 'lib')) : [];
  const fetched = libraries.map((name) => join(folder ?? '', 'lib', name, BINDING));
  return [builtBindingPath(), ...fetched].find((path) => existsSync(path));
}

/** Gives a way to run work with all signals blocked on this thread, and on any that the work starts. */
function signalBlocker(): <T>(work: () => T) => T {
  const setMask = (require('koffi') as typeof Koffi)
    .load(null)
    .func('int pthread_sigmask(int how, const void *mask, void *before)');
  const all = Buffer.alloc(SIGSET_BYTES, 0xff);
  const before = Buffer.alloc(SIGSET_BYTES);
  return (work) => {
    setMask(SIG_SETMASK, all, before);
    try {
      return work();
    } finally {
      setMask(SIG_SETMASK, before, null);
    }
  };
}

/**
 * oneDNN's GEMM kernels for x64 move the stack into the heap, which a signal's handler would then
 * overwrite (https://github.com/uxlfoundation/oneDNN/issues/4845). So no thread takes a signal while
 * it is in libtensorflow. Node's other threads take Ctrl-C and the rest meanwhile.
 */
export function loadBinding(path: string): unknown {
  const withoutSignals = signalBlocker();
  // Loading starts libtensorflow's pools of threads.
  const binding = withoutSignals(() => require(path) as { executeOp(...args: unknown[]): unknown });
  return Object.create(binding, {
    executeOp: { value: (...args: unknown[]) => withoutSignals(() => binding.executeOp(...args)) },
  });
}
