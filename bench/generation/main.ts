// The speed and memory of `greenfork generate`, and the error of its approximate labels.
// Usage: npm run bench -- [SCENARIO...] [--parts peer,workers,sizes,memory,traci]
// The part `peer` takes about two minutes for each scenario, nearly all of it in the peer.
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { median } from 'es-toolkit';
import { formatTable } from '../../cli/text/table.ts';
import { at } from '../../src/base/collections.ts';
import { messageOf } from '../../src/base/errors.ts';
import { percent } from '../../src/base/format.ts';
import { scratchFolder } from '../../src/base/scratch.ts';
import { loadWorlds } from '../../src/signals/episode/world.ts';
import { locateAll } from '../../src/sumo/scenario/locate.ts';
import { prepareToolchain } from '../../src/sumo/simulator/toolchain.ts';
import { report } from '../verdict.ts';
import { ERROR_COLUMNS, labelError } from './label-error.ts';
import { generate, type Generation, GREENFORK, measure } from './measure.ts';
import { peerSpeed } from './peer.ts';

/** `generate`'s defaults, in seconds. */
const WARMUP = 300;
const HORIZON = 60;

/** Shared out among a network's signals, so that every run has a few hundred rows. */
const SIGNAL_SECONDS = 1800;

/** The share of a generated grid's capacity that its traffic takes. */
const GRID_LOAD = '0.3';

const GRIDS = { '1x1': 1, '2x4': 8, '5x5': 25, '10x10': 100, '15x15': 225 };
const SHORTEST_EPISODE = 9;

/** Exact labels take too long on a larger grid. */
const MANY_SIGNALS = 100;

const SHARE_BEYOND = ['--share-beyond', '600'];
const LONG_EPISODE_ROWS = 20_000;
const TARGETS = {
  oneSignal: 10,
  manySignals: 3,
  stepShare: 0.75,
  secondWorker: 1.7,
  megabytes: 2000,
  growth: 1.1,
};

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { parts: { type: 'string', default: 'peer,workers,sizes,memory,traci' } },
});

const nameOf = (configuration: string): string => basename(configuration, '.sumocfg');
const speedOf = ({ rowsPerSecond }: Generation): string => rowsPerSecond.toFixed(1);
const peakOf = ({ megabytes }: Generation): number => Math.round(Math.max(...megabytes));
const stepShareOf = ({ stepSeconds, seconds }: Generation): string =>
  percent(stepSeconds / seconds);

const toolchain = await prepareToolchain({ notify: console.error }, 'fork');

async function durationFor(scenario: string): Promise<number> {
  const { signals } = at(await loadWorlds(toolchain, [scenario]), 0);
  return Math.ceil(SIGNAL_SECONDS / signals.length);
}

async function uniformGrid(size: string, seconds: number): Promise<string> {
  const flags = ['--duration', String(seconds), '--load', GRID_LOAD];
  const folder = join(scratchFolder(), size);
  await measure([
    ...GREENFORK,
    'scenario',
    'create',
    folder,
    '--size',
    size,
    '--uniform',
    ...flags,
    '--json',
  ]);
  return folder;
}

async function againstPeer(scenarios: readonly string[]): Promise<void> {
  for (const scenario of scenarios) {
    const duration = await durationFor(scenario);
    const ours = await generate([scenario, '--duration', String(duration)]);
    const peer = await peerSpeed(toolchain, scenario, {
      warmup: WARMUP,
      duration,
      horizon: HORIZON,
    });
    const target = duration === SIGNAL_SECONDS ? TARGETS.oneSignal : TARGETS.manySignals;
    const ratio = ours.rowsPerSecond / peer;
    report(
      ratio >= target,
      `${nameOf(scenario)}: ${speedOf(ours)} rows/s, Python TraCI ${peer.toFixed(2)}, ratio ${ratio.toFixed(1)} (target ${target})`,
    );
    report(
      ours.stepSeconds / ours.seconds >= TARGETS.stepShare,
      `${nameOf(scenario)}: ${stepShareOf(ours)} of ${ours.seconds.toFixed(1)} s in SUMO's steps (target ${percent(TARGETS.stepShare)})`,
    );
  }
}

async function secondWorker(scenarios: readonly string[]): Promise<void> {
  const scenario = at(scenarios, 0);
  const args = [scenario, '--episodes', '8', '--duration', String(await durationFor(scenario))];
  const one = await generate(args, 1);
  const two = await generate(args, 2);
  const ratio = two.rowsPerSecond / one.rowsPerSecond;
  report(
    ratio >= TARGETS.secondWorker,
    `${nameOf(scenario)}, ${one.rows} rows: one worker ${speedOf(one)} rows/s (${stepShareOf(one)} in SUMO's steps), two ${speedOf(two)}, ratio ${ratio.toFixed(2)} (target ${TARGETS.secondWorker})`,
  );
}

async function sizes(): Promise<void> {
  const speeds: unknown[][] = [];
  const errors: unknown[][] = [];
  for (const [size, signals] of Object.entries(GRIDS)) {
    const seconds = Math.max(SHORTEST_EPISODE, Math.ceil(SIGNAL_SECONDS / 2 / signals));
    const grid = await uniformGrid(size, seconds + WARMUP + 2 * HORIZON);
    const args = [grid, '--duration', String(seconds)];
    const exact = signals <= MANY_SIGNALS ? await generate(args) : undefined;
    const shared = signals >= 25 ? await generate([...args, ...SHARE_BEYOND]) : undefined;
    for (const [labels, run] of Object.entries({ exact, shared }))
      if (run)
        speeds.push([signals, labels, run.rows, speedOf(run), peakOf(run), stepShareOf(run)]);
    if (exact && shared) errors.push([signals, ...(await labelError(exact, shared))]);
    if (exact && signals === MANY_SIGNALS)
      report(
        peakOf(exact) < TARGETS.megabytes,
        `${signals} signals: ${peakOf(exact)} MiB a worker`,
      );
  }
  console.log(formatTable(['signals', 'labels', 'rows', 'rows/s', 'MiB', 'in steps'], speeds));
  console.log(`${SHARE_BEYOND.join(' ')} against exact labels:`);
  console.log(formatTable(['signals', ...ERROR_COLUMNS], errors));
}

async function longEpisode(): Promise<void> {
  const scenario = await uniformGrid('2', 86_400);
  const { rows, megabytes } = await generate([scenario, '--duration', '72000']);
  const [early, late] = [0.1, 0.85].map((from) =>
    median(megabytes.slice(from * megabytes.length, (from + 0.1) * megabytes.length)),
  ) as [number, number];
  report(
    rows >= LONG_EPISODE_ROWS && late <= early * TARGETS.growth,
    `one episode of ${rows} rows: ${early.toFixed(0)} MiB after a tenth of it, ${late.toFixed(0)} MiB near its end`,
  );
}

async function traci(scenarios: readonly string[]): Promise<void> {
  const lines = [];
  for (const scenario of scenarios) {
    const args = [scenario, '--duration', String(await durationFor(scenario))];
    const exact = await generate(args);
    const approximate = await generate([...args, '--backend', 'traci']);
    lines.push([
      nameOf(scenario),
      ...(await labelError(exact, approximate)),
      speedOf(exact),
      speedOf(approximate),
    ]);
  }
  console.log('--backend traci against exact labels:');
  console.log(formatTable(['scenario', ...ERROR_COLUMNS, 'fork rows/s', 'traci rows/s'], lines));
}

const PARTS: Record<string, ((scenarios: readonly string[]) => Promise<void>) | undefined> = {
  peer: againstPeer,
  workers: secondWorker,
  sizes,
  memory: longEpisode,
  traci,
};

try {
  const scenarios = await locateAll(
    positionals.length > 0 ? positionals : ['junction', 'corridor'],
  );
  console.log(`SUMO ${toolchain.sumoVersion} on ${at(cpus(), 0).model}`);
  for (const name of values.parts.split(',')) {
    const part = PARTS[name];
    if (!part) throw new Error(`There is no part ${name}. Give ${Object.keys(PARTS).join(', ')}.`);
    await part(scenarios);
  }
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
