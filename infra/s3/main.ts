import { Command } from 'commander';
import { GreenforkError, messageOf } from '../../src/base/errors.ts';
import { notify, parsePort, stopRequested } from '../serving.ts';
import { BUCKET, startS3 } from './server.ts';

async function serve(folder: string, port: number): Promise<void> {
  const stopped = stopRequested();
  const server = await startS3({ folder, port, notify });
  notify(`MinIO is ready, and Ctrl-C stops it. Give Greenfork --store s3://${BUCKET}/store after:`);
  const settings = Object.entries(server.environment).map(([name, value]) => `${name}=${value}`);
  process.stdout.write(`export ${settings.join(' ')}\n`);
  const isStopped = await Promise.race([stopped.then(() => true), server.ended.then(() => false)]);
  if (!isStopped) throw new GreenforkError('system', `MinIO has ended:\n${await server.ended}`);
  await server.stop();
  notify('MinIO has stopped. Its data is kept.');
}

const { data, port } = new Command('npm run s3 --')
  .description('run an S3 server that only this machine can reach')
  .option('--data <dir>', 'the folder for its data', 'greenfork-s3')
  .option('--port <n>', 'the port on 127.0.0.1, or 0 for a free one', parsePort, 9000)
  .parse()
  .opts<{ data: string; port: number }>();

try {
  await serve(data, port);
} catch (error) {
  notify(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
