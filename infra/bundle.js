// Bundles the dashboard's browser code, with its libraries, for pages that load nothing.
import { readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

// Their licences ask to go with every copy, and a report is one.
const notices = ['@observablehq/plot', 'd3'].map(
  (name) => `${name}: ${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`,
);

buildSync({
  entryPoints: ['src/dashboard/browser/main.ts', 'src/dashboard/browser/style.css'],
  outdir: 'dist/dashboard',
  bundle: true,
  minify: true,
  target: 'es2022',
  banner: { js: `/*\n${notices.join('\n')}*/` },
  logLevel: 'error',
});
