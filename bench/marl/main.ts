// The multi-agent environment beside sumo-rl's, on the same grid with the same actions; and the memory of training.
// Usage: npm run bench:marl
import { existsSync } from 'node:fs';
import { symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { range } from 'es-toolkit';
import { pythonWith } from '../../infra/python.ts';
import { at } from '../../src/base/collections.ts';
import { packagePath } from '../../src/base/paths.ts';
import { seededRandom } from '../../src/base/random.ts';
import { scratchFolder } from '../../src/base/scratch.ts';
import { loadWorlds } from '../../src/signals/episode/world.ts';
import { formatXml, parseXml } from '../../src/sumo/scenario/xml.ts';
import { prepareToolchain } from '../../src/sumo/simulator/toolchain.ts';
import { GREENFORK, measure } from '../generation/measure.ts';
import type { Play } from './ours.ts';

const TARGET_RATIO = 3;
const TARGET_MEGABYTES = 2000;
const STEPS = 719;

const toolchain = await prepareToolchain({ notify: console.error }, 'fork');
const { scenario, signals } = at(await loadWorlds(toolchain, ['grid']), 0);
const folder = scratchFolder();
const [networkPath, routesPath, playPath] = ['net.xml', 'routes.xml', 'play.json'].map((name) =>
  join(folder, name),
) as [string, string, string];

/** sumo-rl takes a signal's phases from the network's own program. */
async function writePeerScenario(): Promise<void> {
  const [network, routes, programs] = scenario.files.map(({ bytes }) => parseXml(bytes));
  if (!network || !routes || !programs) throw new Error('The grid has lost a file');
  const children = network.children.map(
    (child) =>
      (child.name === 'tlLogic' &&
        programs.children.find(({ attributes }) => attributes.id === child.attributes.id)) ||
      child,
  );
  await writeFile(networkPath, formatXml({ ...network, children }));
  await writeFile(routesPath, formatXml(routes));
}

/** Each random phase is held for two steps, since sumo-rl would ignore a sooner change. */
async function writePlay(): Promise<void> {
  const actions = range(STEPS).map((step) =>
    signals.map(({ plan }) =>
      Math.floor(seededRandom('bench', step >> 1, plan.id)() * plan.greens.length),
    ),
  );
  const play: Play = { seed: 1000, signals: signals.map(({ plan }) => plan.id), actions };
  await writeFile(playPath, JSON.stringify(play));
}

/** So that the peer uses the Python modules of this very SUMO, and not those that pip chose. */
async function peerEnvironment(): Promise<Record<string, string>> {
  const prefix = dirname(dirname(toolchain.sumo));
  const places = [join(prefix, 'lib', 'python3', 'dist-packages'), join(prefix, 'tools')];
  for (const name of ['libsumo', 'traci', 'sumolib']) {
    const found = places.map((place) => join(place, name)).find((path) => existsSync(path));
    if (found) await symlink(found, join(folder, name));
  }
  return { PYTHONPATH: folder, SUMO_HOME: prefix, SUMO_BINARY: toolchain.sumo };
}

async function speedOf(label: string, ...run: Parameters<typeof measure>): Promise<number> {
  const { steps, seconds } = (await measure(...run)).printed as Record<'steps' | 'seconds', number>;
  console.log(`${label}: ${(steps / seconds).toFixed(1)} steps a second`);
  return steps / seconds;
}

await Promise.all([writePeerScenario(), writePlay()]);
const peer = [
  await pythonWith('sumo-rl'),
  packagePath('bench', 'marl', 'peer.py'),
  networkPath,
  routesPath,
  playPath,
];
const ours = [process.execPath, packagePath('dist', 'bench', 'marl', 'ours.js'), playPath];
const env = await peerEnvironment();
const greenforkSpeed = await speedOf('Greenfork, one core', [...ours, '1']);
const usual = await speedOf('sumo-rl as it comes, one core', peer, 1, env);
// Without libsumo for Python, `traci` would run in its place, and say nothing.
if (existsSync(join(folder, 'libsumo'))) {
  const linked = await speedOf('sumo-rl with libsumo, one core', peer, 1, {
    ...env,
    LIBSUMO_AS_TRACI: '1',
  });
  console.log(`÷ sumo-rl with libsumo: ${(greenforkSpeed / linked).toFixed(2)}`);
} else {
  console.log("This SUMO has no libsumo for Python. Debian's has: set SUMO_HOME=/usr.");
}
await speedOf('Greenfork, two episodes on two cores', [...ours, '2'], 2);
console.log(
  `÷ sumo-rl as it comes: ${(greenforkSpeed / usual).toFixed(2)} (target ${TARGET_RATIO})`,
);

// NeurComm and MA2C have the most weights. The shell makes the command itself a process below the measured one.
let most = 0;
for (const algorithm of ['neurcomm', 'ma2c']) {
  const where = ['--store', scratchFolder(), '--out', scratchFolder(), '--no-evaluation', '--json'];
  const train = [
    'marl',
    'train',
    'grid',
    '--algorithm',
    algorithm,
    '--steps',
    String(5 * STEPS),
    '--validation-seeds',
    '1000',
    ...where,
  ];
  const { megabytes } = await measure(
    ['sh', '-c', '"$@"; exit $?', 'sh', ...GREENFORK, ...train],
    2,
  );
  most = Math.max(most, ...megabytes);
  console.log(
    `Training ${algorithm}, with its simulations: ${Math.max(...megabytes).toFixed(0)} MiB (target ${TARGET_MEGABYTES})`,
  );
}
if (greenforkSpeed / usual < TARGET_RATIO || most > TARGET_MEGABYTES) process.exitCode = 1;
