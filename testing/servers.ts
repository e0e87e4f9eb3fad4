import { createServer, type RequestListener } from 'node:http';
import { onTestFinished } from 'vitest';
import { listen } from '../src/base/http.ts';

/** The origin of a server on loopback, which ends with the calling test. */
export function serverWith(listener: RequestListener) {
  const server = createServer(listener);
  onTestFinished(() => server.close().closeAllConnections());
  return listen(server, '127.0.0.1', 0);
}
