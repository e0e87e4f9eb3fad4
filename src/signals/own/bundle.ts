/**
 * Compiles a policy file and the files that it imports into one ES module. That runs TypeScript on
 * any Node.js, takes either kind of module whatever the nearest package.json says, and tells which
 * files the policy consists of.
 */
import { readFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  build,
  type BuildFailure,
  type ImportKind,
  type OnResolveResult,
  type Plugin,
  stop,
  transform,
} from 'esbuild';
import { decodeText } from '../../base/text.ts';

const IS_PACKAGE = /^[^./#]/;

/** A package that a call asks for may be optional. If it is not, Node says so when the call runs. */
function missing(name: string, kind: ImportKind): OnResolveResult {
  if (kind !== 'import-statement') return { external: true };
  const text = `Cannot find package '${name}'. Install it with npm in the policy's folder`;
  return { errors: [{ text }] };
}

/** Installed packages are loaded from where they are. */
const packagesInPlace: Plugin = {
  name: 'packages-in-place',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, async ({ path: name, kind, resolveDir, pluginData }) => {
      if (pluginData === packagesInPlace) return undefined;
      if (isBuiltin(name)) return { external: true };
      const found = await bundler.resolve(name, { kind, resolveDir, pluginData: packagesInPlace });
      if (found.errors.length > 0) return IS_PACKAGE.test(name) ? missing(name, kind) : undefined;
      // The path alone, which leaves out the "type" of its package.json.
      if (!IS_PACKAGE.test(name) && !name.endsWith('.node')) return { path: found.path };
      const isRequired = kind === 'require-call' || kind === 'require-resolve';
      return { path: isRequired ? found.path : pathToFileURL(found.path).href, external: true };
    });
  },
};

/** Each file still knows where it is, so that it finds the weights beside it. */
const ownPlaces: Plugin = {
  name: 'own-places',
  setup(bundler) {
    bundler.onLoad({ filter: /\.[cm]?[jt]s$/ }, async ({ path }) => {
      const file = JSON.stringify(path);
      const folder = JSON.stringify(dirname(path));
      const { code } = await transform(decodeText(await readFile(path)), {
        loader: path.endsWith('ts') ? 'ts' : 'js',
        target: `node${process.versions.node}`,
        sourcefile: path,
        sourcemap: 'inline',
        define: {
          __filename: file,
          __dirname: folder,
          'import.meta.filename': file,
          'import.meta.dirname': folder,
          'import.meta.url': JSON.stringify(pathToFileURL(path).href),
        },
      }).catch((error: unknown) => ({ code: error as BuildFailure }));
      return typeof code === 'string' ? { contents: code, loader: 'js' } : { errors: code.errors };
    });
  },
};

/** A fault in the source, with its place. */
export class CompileError extends Error {}

/** Writes the module to `outfile`, and gives the absolute paths of the files that are imported. */
export async function bundle(entry: string, outfile: string): Promise<string[]> {
  try {
    const { metafile } = await build({
      entryPoints: [entry],
      outfile,
      bundle: true,
      platform: 'node',
      format: 'esm',
      // These two make esbuild resolve a package as Node does.
      conditions: [],
      mainFields: ['main'],
      // A copy from a store lies in a temporary folder, far from any package.
      nodePaths: [resolve('node_modules')],
      // A tsconfig.json is no part of the policy's id, so it must not change what the policy does.
      tsconfigRaw: {},
      banner: {
        js: `const require = process.getBuiltinModule('module').createRequire(${JSON.stringify(entry)});`,
      },
      sourcemap: 'inline',
      metafile: true,
      logLevel: 'silent',
      plugins: [packagesInPlace, ownPlaces],
    });
    const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
    return imports.filter(({ external }) => !external).map(({ path }) => resolve(path));
  } catch (error) {
    const [first] = (error as Partial<BuildFailure>).errors ?? [];
    if (first === undefined) throw error;
    const { text, location } = first;
    throw new CompileError(
      location ? `${text} (${resolve(location.file)}:${location.line})` : text,
    );
  } finally {
    await stop();
  }
}
