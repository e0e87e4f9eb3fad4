import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { namesIn } from '../../../base/files.ts';
import { cachePath } from '../../../base/paths.ts';

export const NATIVE_PACKAGE = '@tensorflow/tfjs-node';
const BINDING = 'tfjs_binding.node';

/** Where the package is, if npm installed it. */
export function nativePackageFolder(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve(`${NATIVE_PACKAGE}/package.json`));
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
  const own = folder ? await namesIn(join(folder, 'lib')) : [];
  const fetched = own.map((name) => join(folder ?? '', 'lib', name, BINDING));
  return [builtBindingPath(), ...fetched].find((path) => existsSync(path));
}
