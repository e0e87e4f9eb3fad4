import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { type AddressInfo, isIP } from 'node:net';
import { GreenforkError, systemCode } from './errors.ts';

/** A request that is answered with a status of 4xx. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Readonly<Record<string, string>> = {},
  ) {
    super(message);
  }
}

export function isLoopback(host: string): boolean {
  const name = host.replace(/^\[|\]$/g, '').replace(/^::ffff:/, '');
  return name === 'localhost' || name === '::1' || (isIP(name) === 4 && name.startsWith('127.'));
}

/** Resolves to the server's origin. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const code = systemCode(error);
    const hint =
      code === 'EADDRINUSE' || code === 'EACCES'
        ? 'Choose another --port.'
        : 'Give --host an address of this machine.';
    throw new GreenforkError(
      'bad-option',
      `Port ${port} of ${host} cannot be listened on (${code ?? ''}). ${hint}`,
    );
  }
  return `http://${isIP(host) === 6 ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

export function closeServer(server: Server): Promise<void> {
  return new Promise((resolve) => {
    server.close(() => resolve());
    server.closeAllConnections();
  });
}

/** Keeps out other sites' pages, which a browser lets send requests here, also under a name that they point at loopback. */
export function checkOrigin(
  { headers: { host = '', origin } }: IncomingMessage,
  isPrivate: boolean,
): void {
  const hostUrl = `http://${host}`;
  if (isPrivate && !(URL.canParse(hostUrl) && isLoopback(new URL(hostUrl).hostname)))
    throw new HttpError(403, 'This server answers only to a loopback address, such as 127.0.0.1.');
  if (origin !== undefined && origin !== hostUrl)
    throw new HttpError(403, "This server does not answer other sites' pages.");
}

export function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = (): void =>
      reject(new HttpError(413, `The request is over the limit of ${maxBytes} bytes.`));
    if (Number(request.headers['content-length']) > maxBytes) {
      refuse();
      return;
    }
    const chunks: Buffer[] = [];
    let size = 0;
    // What is past the limit is read and dropped, or a client that is still sending would miss the answer.
    request.on('data', (chunk: Buffer) =>
      (size += chunk.length) > maxBytes ? refuse() : chunks.push(chunk),
    );
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', () => reject(new HttpError(400, 'The request was cut off.')));
  });
}

export function sendJson(
  response: ServerResponse,
  status: number,
  value: unknown,
  headers: object = {},
): void {
  const type = { 'content-type': 'application/json', 'x-content-type-options': 'nosniff' };
  response.writeHead(status, { ...type, ...headers }).end(`${JSON.stringify(value)}\n`);
}
