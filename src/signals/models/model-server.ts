import { timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { Mutex } from 'es-toolkit';
import { CYCLE_ACTIONS } from '../../../schemas/signals.ts';
import { hasCode, messageOf } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import {
  checkOrigin,
  closeServer,
  isLoopback,
  listen,
  readBody,
  HttpError,
  sendJson,
} from '../../base/http.ts';
import { decodeText } from '../../base/text.ts';
import { BUSY_CODE } from '../../learning/nn/chat-request.ts';
import type { Predictor } from './prediction.ts';
import { answerFor } from '../control/answer.ts';
import { completeChat } from './chat-completions.ts';

const MAX_BODY_BYTES = 2 ** 18;
const MAX_CONNECTIONS = 2048;

/** For a request to arrive whole. */
const ARRIVAL_MS = 30_000;

export interface ServerSettings {
  readonly host: string;
  readonly port: number;
  /** The model's, in OpenAI's routes. */
  readonly name: string;
  /** Of those that are being answered or waiting to be. */
  readonly maxRequests: number;
  /** If it is set, a request must bear it. */
  readonly key: string | undefined;
  /** Hears of failures that are not the client's. */
  readonly onFault: (message: string) => void;
}

type Route =
  | { readonly method: 'GET'; readonly value: object; readonly isOpen?: true }
  | { readonly method: 'POST'; answer(body: string, response: ServerResponse): Promise<void> };

function routesFor(predictor: Predictor, name: string): Map<string, Route> {
  const { chat, rules, view } = predictor;
  const served = {
    name,
    chat,
    expected: rules === 'cycle' ? CYCLE_ACTIONS.map(answerFor) : [],
  };
  const model = {
    id: name,
    object: 'model',
    created: Math.floor(Date.now() / 1000),
    owned_by: 'greenfork',
  };
  return new Map<string, Route>([
    ['/health', { method: 'GET', isOpen: true, value: { status: 'ok', rules, view } }],
    [
      '/decide',
      {
        method: 'POST',
        answer: async (state, response) => sendJson(response, 200, await predictor.predict(state)),
      },
    ],
    ['/v1/models', { method: 'GET', value: { object: 'list', data: [model] } }],
    [
      '/v1/chat/completions',
      { method: 'POST', answer: (body, response) => completeChat(served, body, response) },
    ],
  ]);
}

function checkKey({ headers }: IncomingMessage, key: string | undefined): void {
  const digest = (text = ''): Buffer => Buffer.from(sha256(Buffer.from(text)));
  if (key && !timingSafeEqual(digest(headers.authorization), digest(`Bearer ${key}`)))
    throw new HttpError(401, 'Send the header "Authorization: Bearer KEY".', {
      'www-authenticate': 'Bearer',
    });
}

/** In the form of OpenAI's errors. */
function sendError(
  response: ServerResponse,
  error: unknown,
  onFault: ServerSettings['onFault'],
): void {
  const isBadState = hasCode(error, 'bad-state');
  const { status, headers } =
    error instanceof HttpError ? error : { status: isBadState ? 400 : 500, headers: {} };
  if (status === 500) onFault(messageOf(error));
  const body =
    status === 500
      ? { error: { type: 'server_error', message: "The model failed. See the server's log." } }
      : {
          error: {
            type: 'invalid_request_error',
            message: messageOf(error),
            ...(status === 429 && { code: BUSY_CODE }),
          },
        };
  if (response.headersSent) response.end(`data: ${JSON.stringify(body)}\n\n`);
  else sendJson(response, status, body, headers);
}

/** Resolves once it listens. */
export async function serveModel(
  predictor: Predictor,
  settings: ServerSettings,
): Promise<{ url: string; close(): Promise<void> }> {
  const { maxRequests } = settings;
  const routes = routesFor(predictor, settings.name);
  let admitted = 0;
  const model = new Mutex();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkOrigin(
      request,
      isLoopback((server.address() as AddressInfo | null)?.address ?? 'localhost'),
    );
    const route = routes.get(request.url?.replace(/\/?(\?.*)?$/, '') ?? '');
    if (route === undefined)
      throw new HttpError(
        404,
        `There is no such route. There are ${[...routes.keys()].join(', ')}.`,
      );
    if (request.method !== route.method)
      throw new HttpError(405, `This route takes ${route.method}.`, { allow: route.method });
    if (!('isOpen' in route)) checkKey(request, settings.key);
    if (route.method === 'GET') {
      sendJson(response, 200, route.value);
      return;
    }
    if (admitted >= maxRequests)
      throw new HttpError(
        429,
        `The server has its limit of ${maxRequests} requests. Try again shortly.`,
        { 'retry-after': '1' },
      );
    admitted++;
    try {
      const body = decodeText(await readBody(request, MAX_BODY_BYTES));
      await model.acquire();
      try {
        // The model blocks, so between replies is when requests arrive and clients leave.
        await yieldToEvents();
        if (!response.destroyed) await route.answer(body, response);
      } finally {
        model.release();
      }
    } finally {
      admitted--;
    }
  }

  const limits = {
    requestTimeout: ARRIVAL_MS,
    headersTimeout: ARRIVAL_MS,
    connectionsCheckingInterval: 1000,
  };
  const server = createServer(limits, (request, response) => {
    answer(request, response).catch((error: unknown) =>
      sendError(response, error, settings.onFault),
    );
  });
  server.maxConnections = MAX_CONNECTIONS;
  return {
    url: await listen(server, settings.host, settings.port),
    close: () => closeServer(server),
  };
}
