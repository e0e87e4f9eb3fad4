// Runs the simulation suites on one release of SUMO, from its own wheel, with both back ends.
// Usage: npm run test:sumo -- VERSION|latest
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../src/base/errors.ts';
import { packagePath } from '../src/base/paths.ts';
import { findSumo, wheelFolder } from '../src/sumo/simulator/installation.ts';
import { type Backend, prepareToolchain } from '../src/sumo/simulator/toolchain.ts';
import { installWheel, newestWheel } from './wheel.ts';

/** The contract suite runs both back ends by itself. Tests of exact labels hold for one only. */
const SUITES: [Backend, string[]][] = [
  ['fork', ['src/sumo/scenario', 'src/sumo/simulator', 'src/signals/episode']],
  ['traci', ['src/signals/episode/world.test.ts', 'src/signals/episode/evaluation.test.ts']],
];

async function useRelease(wanted: string): Promise<string> {
  const version = wanted === 'latest' ? await newestWheel(console.error) : wanted;
  if (version === undefined) throw new Error('pip did not name the newest SUMO. Give a version.');
  const folder = wheelFolder(version);
  if (!existsSync(folder)) await installWheel(version, folder, console.error);
  if (!existsSync(folder))
    throw new Error(`SUMO ${version} was not installed. It needs python3 with pip, and a wheel.`);
  const home = (process.env.SUMO_HOME = realpathSync(join(folder, 'sumo')));
  // Otherwise the tests would quietly pass on another SUMO of this machine.
  if ((await findSumo())?.program !== join(home, 'bin', 'sumo'))
    throw new Error(`${home}/bin/sumo does not start here, or comes without libsumo.`);
  return (await prepareToolchain(console.error, 'fork')).sumoVersion;
}

async function main(wanted = ''): Promise<void> {
  if (!/^(latest|\d+(\.\d+)+)$/.test(wanted))
    throw new Error('Name a release: `npm run test:sumo -- 1.15.0`, or `-- latest`.');
  const version = await useRelease(wanted);
  const vitest = packagePath('node_modules', 'vitest', 'vitest.mjs');
  for (const [backend, suites] of SUITES) {
    const { status, signal } = spawnSync(process.execPath, [vitest, 'run', ...suites], {
      stdio: 'inherit',
      env: { ...process.env, GREENFORK_TEST_BACKEND: backend },
    });
    console.log(`SUMO ${version}, ${backend}: ${status === 0 ? 'passed' : 'failed'}`);
    if (status !== 0) process.exitCode = 1;
    if (signal) return;
  }
}

await main(process.argv[2]).catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
