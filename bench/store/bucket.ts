import { join } from 'node:path';
import { range } from 'es-toolkit';
import { BUCKET, startS3 } from '../../infra/s3/server.ts';
import type { SignalEvent } from '../../schemas/signals.ts';
import { FileLog } from '../../src/log/file-log.ts';
import { Store } from '../../src/store/store.ts';
import { fill, PRODUCERS, replicas, TOPIC } from './events.ts';
import { inTurns, probe, QUERIES, reportSpeed, reportTime, runNode } from './harness.ts';

const COMMAND_ROUNDS = 7;

/** A store in MinIO on loopback against one in a folder. Each has its own file log. */
export async function inBucket(
  episodes: SignalEvent[][],
  folder: string,
  wantedRows: number,
): Promise<void> {
  const server = await startS3({ folder: join(folder, 'server'), notify: console.error });
  Object.assign(process.env, server.environment, { GREENFORK_S3_CACHE: join(folder, 'cache') });
  const local = join(folder, 'store');
  const bucket = `s3://${BUCKET}/store`;
  try {
    for (const store of [local, bucket]) {
      const logs = range(PRODUCERS).map(() => FileLog.inside(new Store(store)));
      await fill(logs, replicas(episodes, wantedRows));
    }
    const peer = await probe('materialize', local, 'file');
    const ours = await probe('materialize', bucket, 'file');
    reportSpeed('materialise, bucket', { ours, peer }, { target: 1 / 2, wantedRows });
    for (const [name, sql] of Object.entries(QUERIES)) {
      reportTime(`warm SQL, ${name}`, await probe('sql-beside', bucket, local, sql), 1.2);
      const command = (store: string) => (): Promise<unknown> =>
        runNode('cli/main.js', 'sql', sql, '--dataset', TOPIC, '--store', store, '--json');
      reportTime(
        '  as a command',
        await inTurns(COMMAND_ROUNDS, command(bucket), command(local)),
        1.2,
      );
    }
  } finally {
    await server.stop();
  }
}
