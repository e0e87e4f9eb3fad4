import { Command, InvalidArgumentError } from 'commander';
import { GreenforkError, messageOf } from '../../src/base/errors.ts';
import { notify, parsePort, stopRequested } from '../serving.ts';
import { type LocalCluster, prepareCluster } from './cluster.ts';
import { installKafka } from './installation.ts';

function parseBrokers(text: string): number {
  if (/^[1-9]$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 to 9.');
}

/** Runs the brokers until a signal asks them to stop, or the last has ended. */
async function serve(cluster: LocalCluster): Promise<void> {
  const stop = new AbortController();
  const stopped = stopRequested().then(() => stop.abort());
  const logFiles = cluster.brokers.map(({ logFile }) => logFile).join(', ');
  notify(`Starting Kafka; it writes its log to ${logFiles}`);
  await cluster.start();
  if (!stop.signal.aborted) {
    notify('Kafka is ready, and Ctrl-C stops it. Give Greenfork this flag:');
    process.stdout.write(`--log ${cluster.address}\n`);
  }
  const ends = cluster.brokers.map(async ({ ended, port }) => {
    await ended;
    if (!stop.signal.aborted) notify(`The broker on port ${port} has ended.`);
  });
  await Promise.race([stopped, Promise.all(ends)]);
  if (!stop.signal.aborted) throw new GreenforkError('system', `Kafka has ended. See ${logFiles}.`);
  await cluster.stop();
  notify('Kafka has stopped. Its data is kept.');
}

const { data, port, brokers, install } = new Command('npm run kafka --')
  .description('run Apache Kafka brokers that only this machine can reach')
  .option('--data <dir>', 'the folder for their data', 'greenfork-kafka')
  .option(
    '--port <n>',
    'the first of their ports on 127.0.0.1, or 0 for free ones',
    parsePort,
    9092,
  )
  .option('--brokers <n>', 'how many brokers form the cluster', parseBrokers, 1)
  .option('--install', 'only install what they need')
  .parse()
  .opts<{ data: string; port: number; brokers: number; install?: true }>();

try {
  if (install) await installKafka(notify);
  else await serve(await prepareCluster(brokers, { folder: data, port, notify }));
} catch (error) {
  notify(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
