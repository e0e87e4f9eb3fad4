import { randomUUID } from 'node:crypto';
import { type IncomingMessage, request, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, vi } from 'vitest';
import { BUCKET, type LocalS3, startS3 } from '../infra/s3/server.ts';
import { messageOf } from '../src/base/errors.ts';
import { temporaryFolder } from './fixtures.ts';
import { serverWith } from './servers.ts';

/** Starts MinIO for a test file, and points the environment at it. Without it, the tests are skipped. */
export function useS3() {
  let server: LocalS3 | undefined;
  let reason = '';
  beforeAll(async () => {
    server = await startS3({ folder: temporaryFolder(), notify: console.warn }).catch((error) => {
      reason = messageOf(error);
      return undefined;
    });
  });
  beforeEach((context) => {
    if (!server) return context.skip(reason);
    for (const [name, value] of Object.entries(server.environment)) vi.stubEnv(name, value);
    vi.stubEnv('GREENFORK_S3_CACHE', temporaryFolder());
    return () => void vi.unstubAllEnvs();
  });
  afterAll(() => server?.stop());
}

/** The address of an empty store. */
export const newPrefix = () => `s3://${BUCKET}/${randomUUID()}`;

/**
 * What a proxy does with a request: pass it on, answer with a status without passing it on, or pass
 * it on and then answer with a status or hang up.
 */
export type Mischief = undefined | { before: number } | { after: number | 'hang up' };

/** Puts a proxy between the calling test and the server. */
export async function throughProxy(
  decide: (request: IncomingMessage, response: ServerResponse) => Mischief,
) {
  const server = process.env.AWS_ENDPOINT_URL!;
  const origin = await serverWith(async (incoming, response) => {
    const mischief = decide(incoming, response);
    const body = await buffer(incoming);
    if (mischief && 'before' in mischief) return void response.writeHead(mischief.before).end();
    const { method, headers } = incoming;
    request(server + incoming.url, { method, headers }, (reply) => {
      if (!mischief) return void reply.pipe(response.writeHead(reply.statusCode!, reply.headers));
      reply.resume();
      if (mischief.after === 'hang up') response.destroy();
      else response.writeHead(mischief.after).end();
    })
      .on('error', () => response.destroy())
      .end(body);
  });
  vi.stubEnv('AWS_ENDPOINT_URL', origin);
}
