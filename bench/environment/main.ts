// Steps a second from Python, beside sumo-rl's over TraCI and over libsumo. All run the same release of
// SUMO on one core, with all their processes. play.py defines a step.
// Usage: npm run bench:environment [-- FOLDER], where FOLDER holds cologne1 and cologne8
import { dirname, join } from 'node:path';
import { fetchScenarios } from '../../library/scenarios/catalogue.ts';
import { OWN_PACKAGE, pythonWith } from '../../infra/python.ts';
import { at } from '../../src/base/collections.ts';
import { packagePath } from '../../src/base/paths.ts';
import { locateConfigurations } from '../../src/sumo/scenario/locate.ts';
import { installRelease } from '../../src/sumo/simulator/releases.ts';
import { measure } from '../generation/measure.ts';

/** That of bench/sumo-rl.txt. */
const SUMO_RELEASE = '1.28.0';

/** By scenario, the episodes of an hour that a run plays. Over TraCI it plays one. */
const EPISODES = { cologne1: 8, cologne8: 4 };

const LIBSUMO = { LIBSUMO_AS_TRACI: '1' };
const PEERS = [
  { label: 'sumo-rl over TraCI', name: 'sumo-rl', env: {}, target: 3 },
  { label: 'sumo-rl over libsumo', name: 'sumo-rl', env: LIBSUMO, target: 1 },
  { label: 'the same, with its infos off', name: 'sumo-rl-lean', env: LIBSUMO, target: undefined },
];

const [folder] = process.argv.slice(2);
if (folder === undefined) await fetchScenarios({ scenarios: Object.keys(EPISODES) });
const { program } = await installRelease(SUMO_RELEASE, { notify: console.error });
const sumo = { SUMO_HOME: dirname(dirname(program)), SUMO_BINARY: program };
const pythons = { ours: await pythonWith('package'), theirs: await pythonWith('sumo-rl') };

async function speedOf(python: string, args: string[], env: object): Promise<number> {
  const script = packagePath('bench', 'environment', 'play.py');
  const { printed } = await measure([python, script, ...args], 1, { ...sumo, ...env });
  const { steps, seconds } = printed as Record<'steps' | 'seconds', number>;
  return steps / seconds;
}

for (const [scenario, episodes] of Object.entries(EPISODES)) {
  const path = at(await locateConfigurations(folder ? join(folder, scenario) : scenario), 0);
  const greenforkSpeed = await speedOf(
    pythons.ours,
    ['greenfork', path, String(episodes)],
    OWN_PACKAGE,
  );
  console.log(`${scenario}, Greenfork: ${greenforkSpeed.toFixed(0)} steps a second`);
  for (const { label, name, env, target } of PEERS) {
    const played = env === LIBSUMO ? episodes : 1;
    const speed = await speedOf(pythons.theirs, [name, path, String(played)], env);
    const ratio = `Greenfork makes ${(greenforkSpeed / speed).toFixed(2)} times as many`;
    console.log(`  ${label}: ${speed.toFixed(0)}; ${ratio}${target ? ` (target ${target})` : ''}`);
    if (target && greenforkSpeed / speed < target) process.exitCode = 1;
  }
}
