// Makes the two bundles, after the compiler has filled dist.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

const COMMON = { bundle: true, target: 'es2022', logLevel: 'error' };

/** These ask to go with every copy. */
function licencesOf(names) {
  const texts = names.map((name) => {
    const file = readdirSync(`node_modules/${name}`).find((own) => own.startsWith('LICENSE'));
    return `${name}: ${readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
  });
  return texts.join('\n');
}

// The dashboard's browser code, with its libraries, for pages that load nothing.
buildSync({
  ...COMMON,
  entryPoints: ['src/dashboard/browser/main.ts', 'src/dashboard/browser/style.css'],
  outdir: 'dist/dashboard',
  minify: true,
  banner: { js: `/*\n${licencesOf(['@observablehq/plot', 'd3'])}*/` },
});

// The command and its workers. Loading hundreds of small modules would be half of a short command's time.
const INLINED = ['zod', 'rxjs'];
const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
buildSync({
  ...COMMON,
  entryPoints: ['cli/main.ts', 'cli/worker-process.ts'],
  outdir: 'dist/cli',
  chunkNames: 'chunks/[name]-[hash]',
  ...{ platform: 'node', format: 'esm', splitting: true, minifyWhitespace: true },
  // Only what is used is kept: of rxjs as ES modules, and of zod if it is imported as `* as z`.
  alias: { rxjs: './node_modules/rxjs/dist/esm/index.js' },
  external: Object.keys({ ...dependencies, ...optionalDependencies }).filter(
    (name) => !INLINED.includes(name),
  ),
});
writeFileSync('dist/cli/chunks/LICENSES.txt', licencesOf([...INLINED, 'tslib']));
