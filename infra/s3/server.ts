/** MinIO on loopback, for trying a store in a bucket, and for the tests and benchmarks. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { GreenforkError } from '../../src/base/errors.ts';
import { onExit } from '../../src/base/scratch.ts';
import { installFromConda } from '../conda.ts';
import { freePort } from '../kafka/broker.ts';

export const BUCKET = 'greenfork';

const POLL_MS = 50;

export interface LocalS3 {
  readonly endpoint: string;
  /** What a client needs. */
  readonly environment: Readonly<Record<string, string>>;
  /** Resolves to what the server printed, once it has ended. */
  readonly ended: Promise<string>;
  stop(): Promise<void>;
}

export interface S3Options {
  /** Where its data is. */
  readonly folder: string;
  /** 0 for a free one. */
  readonly port?: number;
  readonly notify: (message: string) => void;
}

export function installMinio(notify: S3Options['notify']): Promise<string> {
  const minio = { package: 'minio-server', version: '2025.01.20.14.49.07', program: 'minio' };
  return installFromConda(minio, notify);
}

async function isReady(endpoint: string): Promise<boolean> {
  const response = await fetch(`${endpoint}/minio/health/cluster`).catch(() => undefined);
  return response?.ok === true;
}

/** Starts a server that has the bucket `greenfork`, and a login that is made for this run. */
export async function startS3({ folder, port = 0, notify }: S3Options): Promise<LocalS3> {
  const program = await installMinio(notify);
  const data = resolve(folder, 'data');
  // MinIO takes a folder in its data for a bucket.
  await mkdir(join(data, BUCKET), { recursive: true });
  const address = `127.0.0.1:${await freePort(port)}`;
  const endpoint = `http://${address}`;
  const environment = {
    AWS_ENDPOINT_URL: endpoint,
    AWS_ACCESS_KEY_ID: 'greenfork',
    AWS_SECRET_ACCESS_KEY: crypto.randomUUID(),
    AWS_REGION: 'us-east-1',
  };
  const certificates = resolve(folder, 'certificates');
  const args = ['server', data, '--quiet', '--address', address, '--certs-dir', certificates];
  const server = spawn(program, args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      ...process.env,
      MINIO_ROOT_USER: environment.AWS_ACCESS_KEY_ID,
      MINIO_ROOT_PASSWORD: environment.AWS_SECRET_ACCESS_KEY,
      // The console would listen on every interface, and the check for updates calls its makers.
      MINIO_BROWSER: 'off',
      MINIO_UPDATE: 'off',
    },
  });
  const forget = onExit(() => void server.kill('SIGKILL'));
  const ended = Promise.all([text(server.stdout), text(server.stderr), once(server, 'close')])
    .then(([out, errors]) => (out + errors).trim())
    .finally(forget);
  while (!(await isReady(endpoint))) {
    const said = await Promise.race([ended, sleep(POLL_MS)]);
    if (said !== undefined) throw new GreenforkError('setup', `MinIO has ended:\n${said}`);
  }
  const stop = async (): Promise<void> => {
    server.kill('SIGTERM');
    await ended;
  };
  return { endpoint, environment, ended, stop };
}
