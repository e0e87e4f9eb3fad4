// How often the TraCI back end's labels differ from the exact ones, on the same decisions.
// Usage: npm run bench:backends -- SCENARIO... [--duration SECONDS] [--episodes N]
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { formatTable, percent } from '../cli/table.ts';
import type { DecisionRow } from '../schemas/signals.ts';
import { at, mean } from '../src/base/collections.ts';
import { messageOf } from '../src/base/errors.ts';
import { packagePath } from '../src/base/paths.ts';
import { runProgram } from '../src/base/programs.ts';
import { scratchFolder } from '../src/base/scratch.ts';
import { type Backend, prepareToolchain } from '../src/sumo/toolchain.ts';

type Label = Pick<DecisionRow, 'seed' | 'signal_id' | 'sim_time' | 'prompt' | 'failure'> &
  Record<'queue_extend' | 'queue_switch' | 'delay_extend' | 'delay_switch', number>;

const QUERY = `SELECT seed, signal_id, sim_time, prompt, failure, queue_extend, queue_switch,
  delay_extend, delay_switch FROM decisions ORDER BY seed, signal_id, sim_time`;

const HEADER = [
  ...['scenario', 'rows', 'failed', 'equal queues', 'equal delays', 'same better action'],
  ...['median gap', 'median error', 'regret', 'coin regret', 'fork rows/s', 'traci rows/s'],
];

async function greenfork(...args: string[]): Promise<unknown> {
  const command = [packagePath('dist', 'cli', 'main.js'), ...args, '--json'];
  const { ok, stdout, stderr } = await runProgram(process.execPath, command);
  if (!ok) throw new Error(`greenfork ${args.join(' ')} failed:\n${stderr}`);
  return JSON.parse(stdout);
}

async function generate(
  args: readonly string[],
  backend: Backend,
): Promise<{ labels: Label[]; speed: string }> {
  const dataset = ['--store', scratchFolder(), '--dataset', backend];
  const startedAt = performance.now();
  await greenfork('generate', ...args, ...dataset, '--backend', backend, '--workers', '1');
  const seconds = (performance.now() - startedAt) / 1000;
  const labels = (await greenfork('sql', QUERY, ...dataset)) as Label[];
  if (labels.length === 0) throw new Error('There was no decision. Give a longer --duration.');
  return { labels, speed: (labels.length / seconds).toFixed(1) };
}

/** Vehicle-seconds that switching saves. */
function gap(label: Label): number {
  return label.delay_extend - label.delay_switch;
}

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (at(sorted, (sorted.length - 1) >> 1) + at(sorted, sorted.length >> 1)) / 2;
}

/** What is lost by taking the action that `label` prefers. At a tie, a coin decides. */
function regret(exact: Label, label: Label): number {
  return (Math.abs(gap(exact)) - Math.sign(gap(label)) * gap(exact)) / 2;
}

async function compare(args: readonly string[]): Promise<unknown[]> {
  const [fork, traci] = [await generate(args, 'fork'), await generate(args, 'traci')];
  const decisions = (labels: Label[]): string =>
    JSON.stringify(labels.map((row) => [row.seed, row.signal_id, row.sim_time, row.prompt]));
  if (decisions(fork.labels) !== decisions(traci.labels))
    throw new Error('The back ends met different decisions, so their main runs differ.');
  const pairs = fork.labels
    .map((exact, index) => [exact, at(traci.labels, index)] as const)
    .filter((pair) => pair.every(({ failure }) => failure === null));
  if (pairs.length === 0) throw new Error(`Every row failed: ${at(traci.labels, 0).failure ?? ''}`);
  const each = (measure: (exact: Label, label: Label) => number | boolean): number[] =>
    pairs.map(([exact, label]) => Number(measure(exact, label)));
  const shares = [
    each((a, b) => a.queue_extend === b.queue_extend && a.queue_switch === b.queue_switch),
    each((a, b) => a.delay_extend === b.delay_extend && a.delay_switch === b.delay_switch),
    each((a, b) => Math.sign(gap(a)) === Math.sign(gap(b))),
  ];
  const vehicleSeconds = [
    median(each((exact) => Math.abs(gap(exact)))),
    median(each((exact, label) => Math.abs(gap(exact) - gap(label)))),
    mean(each(regret)),
    mean(each((exact) => Math.abs(gap(exact)) / 2)),
  ];
  return [
    ...[fork.labels.length, fork.labels.length - pairs.length],
    ...shares.map((matches) => percent(mean(matches))),
    ...vehicleSeconds.map((value) => value.toFixed(1)),
    ...[fork.speed, traci.speed],
  ];
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      duration: { type: 'string', default: '1200' },
      episodes: { type: 'string', default: '2' },
    },
  });
  const { sumoVersion } = await prepareToolchain(console.error, 'fork');
  const size = ['--duration', values.duration, '--episodes', values.episodes];
  const rows = [];
  for (const scenario of positionals.length > 0 ? positionals : ['junction']) {
    console.error(`Generating ${scenario} with each back end`);
    rows.push([basename(scenario), ...(await compare([scenario, ...size]))]);
  }
  console.log(`SUMO ${sumoVersion}, one worker. Gaps, errors and regrets are in vehicle-seconds.`);
  console.log(formatTable(HEADER, rows));
}

await main().catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
