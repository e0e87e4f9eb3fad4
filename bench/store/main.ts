// The store against bare DuckDB and a bare kafkajs consumer, on replicated episodes of a scenario.
// Usage: npm run bench:store -- SCENARIO [--rows N] [--commits N] [--parts file,kafka,bucket,commits]
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { range } from 'es-toolkit';
import { startBroker } from '../../infra/kafka/broker.ts';
import type { SignalEvent } from '../../schemas/signals.ts';
import { removeFolder, scratchFolder } from '../../src/base/scratch.ts';
import { FileLog } from '../../src/log/file-log.ts';
import { eventsTopic } from '../../src/log/kafka/address.ts';
import { KafkaLog } from '../../src/log/kafka/kafka-log.ts';
import { inBucket } from './bucket.ts';
import { afterManyCommits } from './commits.ts';
import { fill, PRODUCERS, recordedEpisodes, replicas, TOPIC } from './events.ts';
import { probe, QUERIES, report, reportSpeed, reportTime, runNode } from './harness.ts';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    rows: { type: 'string', default: '1000000' },
    commits: { type: 'string', default: '100000' },
    parts: { type: 'string', default: 'file,kafka,bucket,commits' },
  },
});
const wantedRows = Number(values.rows);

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
  const ours = await probe('materialize', folder, 'file');
  reportSpeed('materialise, file', { ours, peer }, { target: 1 / 3, wantedRows });
  removeFolder(join(folder, 'log'));

  for (const [name, sql] of Object.entries(QUERIES)) {
    const { megabytes } = await probe('sql-alone', folder, sql);
    reportTime(`SQL, ${name}`, { ...(await probe('sql', folder, sql)), megabytes }, 1.5);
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
    const ours = await probe('materialize', folder, broker.address);
    reportSpeed('materialise, Kafka', { ours, peer }, { target: 1 / 2, wantedRows });
  } finally {
    await broker.stop();
  }
}

const PARTS: Record<string, (episodes: SignalEvent[][], folder: string) => Promise<void>> = {
  file: fromFile,
  kafka: fromKafka,
  bucket: (episodes, folder) => inBucket(episodes, folder, wantedRows),
  commits: (episodes, folder) => afterManyCommits(episodes, folder, Number(values.commits)),
};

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
