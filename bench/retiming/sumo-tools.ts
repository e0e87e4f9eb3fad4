/** The peer: SUMO's own `tlsCycleAdaptation.py`, and then its `tlsCoordinator.py`. */
import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { median } from 'es-toolkit';
import { at } from '../../src/base/collections.ts';
import { runProgram } from '../../src/base/programs.ts';
import { toMs } from '../../src/signals/control/rules.ts';
import { Run } from '../../src/signals/episode/run.ts';
import type { World } from '../../src/signals/episode/world.ts';
import { trainingSeed } from '../../src/signals/timing/search.ts';
import { parseScenarioFile } from '../../src/sumo/scenario/scenario-file.ts';
import { formatXml, parseXml, xmlFile } from '../../src/sumo/scenario/xml.ts';
import { withSimulation } from '../../src/sumo/simulator/simulation.ts';

/** What an engineer would try: a common cycle, one for each signal, the present ones, and a lower capacity. */
export const SETTINGS = [
  ['--unified-cycle'],
  [],
  ['--existing-cycle'],
  ['--unified-cycle', '--min-cycle', '60'],
  ['--unified-cycle', '--saturation-headway', '2.6'],
];

/** The tools read only the network's programs, so it gets those that the scenario runs. */
async function writeNetwork({ scenario, signals }: World, path: string): Promise<void> {
  const files = scenario.files.filter(({ option }) => option === 'net-file');
  const root = parseScenarioFile(at(files, 0));
  const children = root.children.map((child) => {
    const signal = signals.find(({ plan }) => plan.id === child.attributes.id);
    return child.name === 'tlLogic' ? (signal?.written?.logic ?? child) : child;
  });
  await writeFile(path, formatXml({ ...root, children }));
}

/** The tools need every vehicle's route, which a run of the demand as it is written gives. */
async function writeRoutes(world: World, routeFile: string): Promise<void> {
  const seed = trainingSeed(0, 0);
  await withSimulation(world, { seed, routeFile, unmetered: true }, async (sumo) => {
    await Run.start(sumo, [], seed).play(toMs(world.window.end), () => 'extend');
    await sumo.finish();
  });
  const { children } = parseXml(await readFile(routeFile), ['vehicle']);
  children.sort((one, other) => Number(one.attributes.depart) - Number(other.attributes.depart));
  await writeFile(routeFile, xmlFile('routes', children));
}

/** Writes a plan for each of the settings into a folder, and gives their paths. */
export async function plansOfSumoTools(world: World, folder: string): Promise<string[]> {
  const tools = join(dirname(dirname(world.toolchain.sumo)), 'tools');
  const runTool = async (name: string, args: readonly string[]): Promise<void> => {
    const inputs = ['--net-file', 'net.xml', '-r', 'routes.xml'];
    const result = await runProgram('python3', [join(tools, name), ...inputs, ...args], {
      cwd: folder,
    });
    if (!result.ok) throw new Error(`${name} failed:\n${result.stderr}`);
  };
  await writeNetwork(world, join(folder, 'net.xml'));
  await writeRoutes(world, join(folder, 'routes.xml'));
  // The tool gives every yellow one length.
  const yellows = world.signals
    .flatMap(({ program }) => program)
    .filter(({ state }) => state.includes('y'));
  const yellow = Math.round(median(yellows.map(({ duration }) => duration)));
  const common = ['--begin', world.window.begin, '--yellow-time', yellow, '--min-green', 5];

  const paths: string[] = [];
  for (const settings of SETTINGS) {
    await runTool('tlsCycleAdaptation.py', [
      ...common.map(String),
      ...settings,
      '-o',
      'splits.xml',
    ]);
    await runTool('tlsCoordinator.py', ['--additional-file', 'splits.xml', '-o', 'offsets.xml']);
    const programs = [];
    for (const name of ['splits.xml', 'offsets.xml'])
      programs.push(...parseXml(await readFile(join(folder, name))).children);
    const path = join(folder, `sumo-tools-${paths.length}.add.xml`);
    await writeFile(path, xmlFile('additional', programs));
    paths.push(path);
  }
  return paths;
}
