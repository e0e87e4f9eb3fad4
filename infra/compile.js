// Fills dist. Checking the types is left to `npm run typecheck`.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const COMMON = { bundle: true, target: 'es2022', logLevel: 'error' };

/** These ask to go with every copy. */
function licencesOf(folders) {
  const texts = folders.map((folder) => {
    const file = readdirSync(folder).find((own) => own.startsWith('LICENSE'));
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    return `${name}: ${file ? readFileSync(`${folder}/${file}`, 'utf8') : license}`;
  });
  return texts.join('\n');
}

/** Leaves every import as it is, but for the extension of our own files. */
const keepImports = {
  name: 'keep-imports',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path, kind }) =>
      kind === 'entry-point' ? undefined : { path: path.replace(/\.ts$/, '.js'), external: true },
    );
  },
};

// The library, set-up and the benchmarks, file for file.
const { include } = JSON.parse(readFileSync('tsconfig.build.json', 'utf8'));
await build({
  ...COMMON,
  entryPoints: include
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((f) => `${folder}/${f}`))
    .filter((file) => file.endsWith('.ts') && !/\.test\.ts$|\/browser\//.test(file)),
  outdir: 'dist',
  platform: 'node',
  format: 'esm',
  plugins: [keepImports],
});

// The dashboard's browser code, with its libraries, for pages that load nothing.
await build({
  ...COMMON,
  entryPoints: ['src/dashboard/browser/main.ts', 'src/dashboard/browser/style.css'],
  outdir: 'dist/dashboard',
  minify: true,
  banner: { js: `/*\n${licencesOf(['node_modules/@observablehq/plot', 'node_modules/d3'])}*/` },
});

/**
 * To import a CommonJS package, Node first scans all its source for the names of its exports, which
 * takes longer than running it. `require` does not scan, so the bundle gets the large ones that way.
 */
const requireLargePackages = {
  name: 'require-large-packages',
  setup(bundler) {
    const filter = /^(@duckdb\/node-api|@tensorflow\/tfjs(-backend-wasm)?)$/;
    // A dynamic import would be left with a default export alone.
    bundler.onResolve({ filter }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'required' } : undefined,
    );
    bundler.onLoad({ filter, namespace: 'required' }, ({ path }) => ({
      contents: `module.exports = requirePackage(${JSON.stringify(path)});`,
    }));
  },
};
const DEFINE_REQUIRE = `import { createRequire as requireFrom } from 'node:module';
const require = requireFrom(import.meta.url);
const requirePackage = require;`;

// The command, its workers, and the process behind the Python package.
// Loading hundreds of small modules would be half of a short command's time.
const INLINED = [
  '@aws-sdk/client-s3',
  'd3-array',
  'encoding-sniffer',
  'es-toolkit',
  'rxjs',
  'undici',
  'zod',
];
const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const { metafile } = await build({
  ...COMMON,
  entryPoints: {
    main: 'cli/main.ts',
    'worker-process': 'library/workers/worker-process.ts',
    'policy-host': 'src/signals/own/node-host.ts',
    'python-bridge': 'library/bridge/main.ts',
    'write-schema': 'cli/write-schema.ts',
  },
  outdir: 'dist/cli',
  chunkNames: 'chunks/[name]-[hash]',
  platform: 'node',
  format: 'esm',
  splitting: true,
  minifyWhitespace: true,
  metafile: true,
  plugins: [requireLargePackages],
  banner: { js: DEFINE_REQUIRE },
  // Only what is used is kept: of packages as ES modules, and of zod if it is imported as `* as z`.
  mainFields: ['module', 'main'],
  alias: { rxjs: './node_modules/rxjs/dist/esm/index.js' },
  external: Object.keys({ ...dependencies, ...optionalDependencies }).filter(
    (name) => !INLINED.includes(name),
  ),
});
const inlinedPackages = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
writeFileSync('dist/cli/chunks/LICENSES.txt', licencesOf([...new Set(inlinedPackages)]));
