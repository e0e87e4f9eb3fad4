import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import * as z from 'zod';
import { GreenforkError, messageOf, withHint } from '../base/errors.ts';
import {
  checkOrigin,
  closeServer,
  isLoopback,
  listen,
  readBody,
  HttpError,
  sendJson,
} from '../base/http.ts';
import { readJson } from '../base/text.ts';
import { queryWithin } from '../store/bounded-query.ts';
import { parseReference } from '../store/references.ts';
import { labelOf } from '../store/union.ts';
import { documentFor } from './document.ts';
import type { ConsoleResult } from './page.ts';
import { pageAt } from './pages.ts';
import type { Reader } from './reader.ts';

const MAX_BODY_BYTES = 2 ** 17;
const MAX_ROWS = 10_000;
const MAX_MIB = 8;
const QUERIES_AT_ONCE = 2;

const HEADERS = { 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' };

export interface DashboardSettings {
  readonly host: string;
  readonly port: number;
  /** After which a query of the console is cancelled. */
  readonly seconds: number;
  /** Hears of failures that are not the client's. */
  readonly onFault: (message: string) => void;
}

/** Off loopback, a name that is not this machine's may be another site's, pointed here. */
function checkHost({ headers: { host = '' } }: IncomingMessage, boundHost: string): void {
  const name = URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname : '';
  const isOwn = [boundHost, hostname()].some((known) => known.toLowerCase() === name);
  if (isOwn || isLoopback(name) || isIP(name.replace(/^\[|\]$/g, '')) > 0) return;
  throw new HttpError(403, "Open this page by the machine's address, or give its name as --host.");
}

async function bodyOf<T>(request: IncomingMessage, schema: z.ZodType<T>): Promise<T> {
  if (request.method !== 'POST')
    throw new HttpError(405, 'This route takes POST.', { allow: 'POST' });
  const body = readJson((await readBody(request, MAX_BODY_BYTES)).toString(), schema);
  if (body === undefined) throw new HttpError(400, 'The request is not one that the page sends.');
  return body;
}

async function consoleResult(
  reader: Reader,
  { dataset, sql }: Record<'dataset' | 'sql', string>,
  seconds: number,
  signal: AbortSignal,
): Promise<ConsoleResult> {
  const { name, ref } = parseReference(dataset);
  const version = await reader.open(name, ref);
  if (version.version < 0) throw new HttpError(404, `There is no version of ${name} to query.`);
  const bounds = { seconds, rows: MAX_ROWS, characters: MAX_MIB * 2 ** 20 };
  const catalogue = await reader.catalogue(version, sql);
  const { cutBy, ...result } = await queryWithin(catalogue, sql, bounds, signal);
  const limit = cutBy === 'rows' ? `${MAX_ROWS.toLocaleString('en')} rows` : `${MAX_MIB} MiB`;
  const warning =
    cutBy && `The result is cut off at ${limit}. \`greenfork sql --format csv\` gives all of it.`;
  return { ...result, query: { sql, datasets: [labelOf([version])] }, warning };
}

/** Resolves once it listens. It has one page and two routes, and reads no file that a request names. */
export async function serveDashboard(
  reader: Reader,
  { host, port, seconds, onFault }: DashboardSettings,
): Promise<{ url: string; close(): Promise<void> }> {
  const html = await documentFor();
  let running = 0;

  async function runQuery(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const body = await bodyOf(request, z.object({ dataset: z.string(), sql: z.string() }));
    if (running >= QUERIES_AT_ONCE)
      throw new HttpError(
        429,
        `${running} queries are running already. Try again when one has ended.`,
      );
    const abandoned = new AbortController();
    response.on('close', () => abandoned.abort());
    running++;
    return consoleResult(reader, body, seconds, abandoned.signal).finally(() => running--);
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkOrigin(request, isLoopback(host));
    checkHost(request, host);
    const route = request.url?.replace(/\?.*/, '');
    if (route === '/api/query') {
      sendJson(response, 200, await runQuery(request, response), HEADERS);
      return;
    }
    if (route === '/api/page') {
      const { address } = await bodyOf(request, z.object({ address: z.string() }));
      sendJson(response, 200, await pageAt(reader, address), HEADERS);
      return;
    }
    if (route !== '/') throw new HttpError(404, 'There is no such page. The dashboard is at /.');
    if (request.method !== 'GET' && request.method !== 'HEAD')
      throw new HttpError(405, 'This route takes GET.', { allow: 'GET, HEAD' });
    const type = { 'content-type': 'text/html; charset=utf-8', 'x-frame-options': 'DENY' };
    response.writeHead(200, { ...HEADERS, ...type }).end(html);
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => {
      const { status, headers } =
        error instanceof HttpError
          ? error
          : { status: error instanceof GreenforkError ? 400 : 500, headers: {} };
      if (status === 500) onFault(messageOf(error));
      sendJson(response, status, { error: withHint(error) }, headers);
    });
  });
  return { url: await listen(server, host, port), close: () => closeServer(server) };
}
