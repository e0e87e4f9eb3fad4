import { Command, InvalidArgumentError } from 'commander';
import { GreenforkError, messageOf } from '../../src/base/errors.ts';
import { type LocalBroker, prepareBroker } from './broker.ts';
import { installKafka } from './installation.ts';

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}

function notify(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** Runs a broker until a signal asks it to stop. */
async function serve(broker: LocalBroker): Promise<void> {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort());
  const stopped = new Promise((resolve) => stop.signal.addEventListener('abort', resolve));
  notify(`Starting Kafka; it writes its log to ${broker.logFile}`);
  await broker.start();
  if (!stop.signal.aborted) {
    notify('Kafka is ready, and Ctrl-C stops it. Give Greenfork this flag:');
    process.stdout.write(`--log ${broker.address}\n`);
  }
  await Promise.race([stopped, broker.ended]);
  if (!stop.signal.aborted)
    throw new GreenforkError('system', `Kafka has ended. See ${broker.logFile}.`);
  await broker.stop();
  notify('Kafka has stopped. Its data is kept.');
}

const { data, port, install } = new Command('npm run kafka --')
  .description('run an Apache Kafka broker that only this machine can reach')
  .option('--data <dir>', 'the folder for its data', 'greenfork-kafka')
  .option('--port <n>', 'the port on 127.0.0.1, or 0 for a free one', parsePort, 9092)
  .option('--install', 'only install what it needs')
  .parse()
  .opts<{ data: string; port: number; install?: true }>();

try {
  if (install) await installKafka(notify);
  else await serve(await prepareBroker({ folder: data, port, notify }));
} catch (error) {
  notify(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
