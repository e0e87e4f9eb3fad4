// Runs the simulation suites on one release of SUMO, from its own wheel, with both back ends.
// Usage: npm run test:sumo -- VERSION|latest [TEST_FILE...]
import { spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { messageOf } from '../src/base/errors.ts';
import { packagePath } from '../src/base/paths.ts';
import { pip } from '../src/base/pip.ts';
import { isRelease } from '../src/sumo/simulator/installation.ts';
import { installRelease, SUMO_PACKAGE } from '../src/sumo/simulator/releases.ts';
import { type Backend, toolchainOf } from '../src/sumo/simulator/toolchain.ts';

/** The contract suite runs both back ends by itself. Tests of exact labels hold for one only. */
const SUITES: [Backend, string[]][] = [
  ['fork', ['src/sumo/scenario', 'src/sumo/simulator', 'src/signals/episode']],
  ['traci', ['src/signals/episode/world.test.ts', 'src/signals/episode/evaluation.test.ts']],
];

async function newestRelease(): Promise<string> {
  const listing = await pip("The list of SUMO's releases", ['index', 'versions', SUMO_PACKAGE]);
  return /\((\d[^)]*)\)/.exec(listing)?.[1] ?? '';
}

/** With `files`, it runs only those, once. */
async function main([wanted = '', ...files]: string[]): Promise<void> {
  const version = wanted === 'latest' ? await newestRelease() : wanted;
  if (!isRelease(version))
    throw new Error('Name a release: `npm run test:sumo -- 1.15.0`, or `-- latest`.');
  const sumo = await installRelease(version, { notify: console.error });
  await toolchainOf(sumo, console.error, 'fork');
  const home = dirname(dirname(sumo.program));
  const vitest = packagePath('node_modules', 'vitest', 'vitest.mjs');
  const runs: typeof SUITES = files.length > 0 ? [['fork', files]] : SUITES;
  for (const [backend, suites] of runs) {
    const { status, signal } = spawnSync(process.execPath, [vitest, 'run', ...suites], {
      stdio: 'inherit',
      env: { ...process.env, SUMO_HOME: home, GREENFORK_TEST_BACKEND: backend },
    });
    console.log(`SUMO ${version}, ${backend}: ${status === 0 ? 'passed' : 'failed'}`);
    if (status !== 0) process.exitCode = 1;
    if (signal) return;
  }
}

await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
