// The store against bare DuckDB and a bare kafkajs consumer, on replicated episodes of a scenario.
// Usage: npm run bench:store -- SCENARIO [--rows N] [--parts file,kafka,versions]
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { range } from 'es-toolkit';
import { materialize } from '../../consumers/materializer.ts';
import { feedOf } from '../../consumers/projections.ts';
import { startBroker } from '../../infra/kafka/broker.ts';
import type { SignalEvent } from '../../schemas/signals.ts';
import { packagePath } from '../../src/base/paths.ts';
import { runProgram } from '../../src/base/programs.ts';
import { removeFolder, scratchFolder } from '../../src/base/scratch.ts';
import { FileLog } from '../../src/log/file-log.ts';
import { eventsTopic } from '../../src/log/kafka/address.ts';
import { KafkaLog } from '../../src/log/kafka/kafka-log.ts';
import { Store } from '../../src/store/store.ts';
import { fill, recordedEpisodes, replicas, TOPIC } from './events.ts';
import type { Measurement } from './probe.ts';

const MAX_MEGABYTES = 1000;
const VERSIONS = 10_000;
const PRODUCERS = 4;

const QUERIES = {
  'group by': 'SELECT phase, action, count(*), avg(delay_extend) FROM decisions GROUP BY ALL',
  rewards: 'SELECT action, avg(delay_reward), avg(regret) FROM rewards GROUP BY ALL',
  outcomes: 'SELECT action, horizon, avg(queue) FROM outcomes GROUP BY ALL',
  'top 10':
    'SELECT id, prompt FROM decisions ORDER BY delay_extend - delay_switch DESC, id LIMIT 10',
};

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    rows: { type: 'string', default: '1000000' },
    parts: { type: 'string', default: 'file,kafka,versions' },
  },
});
const wantedRows = Number(values.rows);

async function runNode(script: string, ...args: string[]): Promise<unknown> {
  const { ok, stdout, stderr } = await runProgram(process.execPath, [
    packagePath('dist', script),
    ...args,
  ]);
  if (!ok) throw new Error(`${script} ${args.join(' ')} failed:\n${stderr}`);
  return JSON.parse(stdout);
}

const probe = (...args: string[]): Promise<Measurement> =>
  runNode('bench/store/probe.js', ...args) as Promise<Measurement>;

function report(name: string, figures: string, isMet: boolean, megabytes: number): void {
  const verdict = isMet && megabytes < MAX_MEGABYTES ? 'ok' : 'MISSED';
  if (verdict !== 'ok') process.exitCode = 1;
  console.log(`${verdict.padEnd(7)}${name.padEnd(22)}${figures}; ${megabytes.toFixed(0)} MiB`);
}

function reportSpeed(name: string, ours: Measurement, peer: Measurement, target: number): void {
  const { rows = 0, seconds, megabytes } = ours;
  const ratio = peer.seconds / seconds;
  const figures = `${rows} rows at ${(rows / seconds).toFixed(0)}/s against ${(rows / peer.seconds).toFixed(0)}/s, ratio ${ratio.toFixed(2)} (at least ${target.toFixed(2)})`;
  report(name, figures, rows >= wantedRows && ratio >= target, megabytes);
}

async function fromFile(episodes: SignalEvent[][], folder: string): Promise<void> {
  const peerFolder = scratchFolder();
  const lines = join(peerFolder, 'events.jsonl');
  function* texts(): Generator<string> {
    for (const messages of replicas(episodes, wantedRows))
      yield messages.map(({ value }) => `${value.toString()}\n`).join('');
  }
  await writeFile(lines, texts(), { flush: true });
  const peer = await probe('bare-json', lines, join(peerFolder, 'events.parquet'));
  removeFolder(peerFolder);
  await fill(
    range(PRODUCERS).map(() => new FileLog(join(folder, 'log'))),
    replicas(episodes, wantedRows),
  );
  reportSpeed('materialise, file', await probe('materialize', folder, 'file'), peer, 1 / 3);
  removeFolder(join(folder, 'log'));

  for (const [name, sql] of Object.entries(QUERIES)) {
    const { seconds, peerSeconds = 0 } = await probe('sql', folder, sql);
    const { megabytes } = await probe('sql-alone', folder, sql);
    const ratio = seconds / peerSeconds;
    const figures = `${seconds.toFixed(3)} s against ${peerSeconds.toFixed(3)} s, ratio ${ratio.toFixed(2)} (at most 1.5)`;
    report(`SQL, ${name}`, figures, ratio <= 1.5, megabytes);
  }
  const { rows = 0, seconds, megabytes } = await probe('batches', folder);
  report(
    'shuffled batches',
    `${(rows / seconds).toFixed(0)} rows/s (at least 50000)`,
    rows / seconds >= 50_000,
    megabytes,
  );
}

async function fromKafka(episodes: SignalEvent[][], folder: string): Promise<void> {
  // Only reading is timed, and a sync for each write would make filling the topic slow.
  const settings = { 'log.flush.interval.messages': '1000000' };
  const broker = await startBroker({ folder: join(folder, 'broker'), settings });
  try {
    const logs = range(PRODUCERS).map(() => new KafkaLog(broker.address));
    await fill(logs, replicas(episodes, wantedRows));
    for (const log of logs) await log.close();
    const topic = eventsTopic(logs[0]?.prefix ?? '', TOPIC);
    const peer = await probe('bare-consumer', new URL(broker.address).host, topic);
    reportSpeed(
      'materialise, Kafka',
      await probe('materialize', folder, broker.address),
      peer,
      1 / 2,
    );
  } finally {
    await broker.stop();
  }
}

/** Each version is a real commit of one episode, cut to its first decision. */
async function manyVersions(episodes: SignalEvent[][], folder: string): Promise<void> {
  const short = episodes.map((events) =>
    events
      .filter((event) => !('index' in event) || event.index === 0)
      .map((event) => (event.type === 'episode-finished' ? { ...event, decisions: 1 } : event)),
  );
  const log = new FileLog(join(folder, 'log'));
  await fill([log], replicas(short, VERSIONS));
  const { version } = await materialize(feedOf(new Store(folder), log, TOPIC), {
    rowsPerVersion: 1,
  });
  for (const ref of ['latest', String(VERSIONS / 2)]) {
    const { seconds, megabytes } = await probe('open', folder, ref);
    const figures = `${seconds.toFixed(3)} s with ${version + 1} versions (under 1)`;
    report(`open @${ref}`, figures, seconds < 1 && version + 1 >= VERSIONS, megabytes);
  }
}

const PARTS = { file: fromFile, kafka: fromKafka, versions: manyVersions };

// Exiting, unlike dying, removes the scratch folders, which may hold tens of gigabytes.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
const seeds = scratchFolder();
await runNode(
  'cli/main.js',
  'generate',
  positionals[0] ?? 'junction',
  '--dataset',
  TOPIC,
  '--store',
  seeds,
  '--episodes',
  '8',
  '--duration',
  '1200',
  '--no-materialize',
  '--json',
);
const episodes = await recordedEpisodes(seeds);
for (const [name, run] of Object.entries(PARTS)) {
  if (!values.parts.split(',').includes(name)) continue;
  const folder = scratchFolder();
  await run(episodes, folder);
  removeFolder(folder);
}
