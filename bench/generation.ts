// Rows a second on one core: `greenfork generate` against bench/traci_baseline.py.
// Usage: npm run bench -- SCENARIO
import { cpus } from 'node:os';
import { dirname, join } from 'node:path';
import { at, range } from '../src/base/collections.ts';
import { messageOf } from '../src/base/errors.ts';
import { packagePath } from '../src/base/paths.ts';
import { runProgram } from '../src/base/programs.ts';
import { scratchFolder } from '../src/base/scratch.ts';
import { loadWorlds, type World } from '../src/episode/world.ts';
import { locateConfigurations } from '../src/sumo/locate.ts';
import { prepareToolchain } from '../src/sumo/toolchain.ts';

const TARGET_RATIO = 3;
const ROUNDS = 3;
const WARMUP = '300';
const DURATION = '1800';
const HORIZON = '60';

/** Runs a program and all its children on one core, and divides its rows by its whole run time. */
async function rowsPerSecond(
  command: readonly string[],
  env: Record<string, string> = {},
): Promise<number> {
  const startedAt = performance.now();
  const { ok, stdout, stderr } = await runProgram('taskset', ['--cpu-list', '0', ...command], {
    env,
  });
  if (!ok) throw new Error(`${command.slice(0, 3).join(' ')} failed:\n${stderr}`);
  const { rows } = JSON.parse(stdout.slice(stdout.lastIndexOf('{'))) as { rows: number };
  return rows / ((performance.now() - startedAt) / 1000);
}

function measureGreenfork(configuration: string): Promise<number> {
  return rowsPerSecond([
    ...[process.execPath, packagePath('dist', 'cli', 'main.js'), 'generate', configuration],
    ...['--dataset', 'bench', '--store', scratchFolder(), '--episodes', '1', '--workers', '1'],
    ...['--warmup', WARMUP, '--duration', DURATION, '--json'],
  ]);
}

function measurePeer(configuration: string, { toolchain, signals }: World): Promise<number> {
  // Debian's SUMO gives `traci` to the system's Python, and a wheel has it under tools.
  const prefix = dirname(dirname(toolchain.sumo));
  const PYTHONPATH = `${join(prefix, 'tools')}:${join(prefix, 'lib', 'python3', 'dist-packages')}`;
  const greens = JSON.stringify(at(signals, 0).plan.greens);
  const script = packagePath('bench', 'traci_baseline.py');
  return rowsPerSecond(
    ['python3', script, toolchain.sumo, configuration, WARMUP, DURATION, HORIZON, greens],
    { PYTHONPATH },
  );
}

function median(values: readonly number[]): number {
  return at(
    values.toSorted((a, b) => a - b),
    Math.floor(values.length / 2),
  );
}

async function main(scenario: string): Promise<void> {
  const configuration = at(await locateConfigurations(scenario), 0);
  const world = at(await loadWorlds(await prepareToolchain(console.error), [configuration]), 0);
  if (world.signals.length > 1)
    throw new Error('The peer script controls one signal. Give such a scenario.');
  console.log(
    `${world.scenario.name}, SUMO ${world.toolchain.sumoVersion}, one core of ${at(cpus(), 0).model}`,
  );
  const ratios: number[] = [];
  for (const round of range(ROUNDS)) {
    const [ours, peer] = [
      await measureGreenfork(configuration),
      await measurePeer(configuration, world),
    ];
    ratios.push(ours / peer);
    console.log(
      `round ${round + 1}: Greenfork ${ours.toFixed(1)} rows/s, Python TraCI ${peer.toFixed(2)} rows/s, ratio ${(ours / peer).toFixed(1)}`,
    );
  }
  console.log(`median ratio ${median(ratios).toFixed(1)}; the target is ${TARGET_RATIO}`);
  if (median(ratios) < TARGET_RATIO) process.exitCode = 1;
}

await main(process.argv[2] ?? 'junction').catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
