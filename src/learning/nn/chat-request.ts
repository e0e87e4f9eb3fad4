/** One HTTP request to a server with OpenAI's routes. */
import * as z from 'zod';
import { GreenforkError, messageOf } from '../../base/errors.ts';
import { fetchOutside } from '../../base/fetch.ts';
import { readJson } from '../../base/text.ts';

const MAX_RESPONSE_BYTES = 2 ** 20;

/** The `code` of an error by which `greenfork serve` says that it is answering other requests. */
export const BUSY_CODE = 'server_busy';

/** Those after which the same request may succeed. */
const PASSING_STATUSES = [408, 425, 429, 500, 502, 503, 504];

const HINTS: Record<number, string | undefined> = {
  401: 'Put its key in GREENFORK_API_KEY.',
  403: 'Put its key in GREENFORK_API_KEY.',
  404: 'Check the address, which usually ends in /v1, and the name in #model=NAME.',
  407: 'Put the user and password in HTTP_PROXY, or the host in NO_PROXY.',
  429: 'Use fewer --workers, or allow more with #retries=N.',
};

/** How servers word a 400 for a chat that does not fit. */
const TOO_LONG = /context|too long|too many tokens|shorter prompt/i;

/** How OpenAI words a 400 for a reply whose thinking took all of its tokens. */
const CUT_OFF = /output limit was reached/i;

const complaint = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
]);
const busy = z.object({ error: z.object({ code: z.literal(BUSY_CODE) }) });

export interface Connection {
  /** What `/chat/completions` is added to. */
  readonly url: string;
  /** For one try. */
  readonly timeoutSeconds: number;
  readonly key?: string | undefined;
  /** Cancels its requests. */
  readonly signal?: AbortSignal | undefined;
}

export interface Failure {
  /**
   * The same request may succeed after the first three: a `busy` server is well and will have room,
   * and an `overloaded` one may do better with fewer requests. An `invalid` request may succeed with other fields.
   */
  readonly kind: 'busy' | 'overloaded' | 'passing' | 'invalid' | 'too-long' | 'cut-off' | 'final';
  readonly fault: string;
  readonly hint: string;
  /** The response's own text. */
  readonly text?: string;
  /** What the server asks for. */
  readonly pauseMs?: number;
}

async function textOf({ body }: Response): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > MAX_RESPONSE_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** `Retry-After` is a number of seconds, or a date on the server's clock. */
export function pauseMsOf(headers: Headers): number {
  const after = headers.get('retry-after') ?? '';
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  const pause = Number.isNaN(Number(after)) ? Date.parse(after) - now : 1000 * Number(after);
  return pause > 0 ? pause : 0;
}

function kindOf(status: number, text: string, reason: string): Failure['kind'] {
  if (status === 429) return readJson(text, busy) ? 'busy' : 'overloaded';
  if (PASSING_STATUSES.includes(status)) return 'passing';
  if (status === 413) return 'too-long';
  if (status !== 400 && status !== 422) return 'final';
  if (CUT_OFF.test(reason)) return 'cut-off';
  return TOO_LONG.test(reason) ? 'too-long' : 'invalid';
}

/** With a body it posts. It throws only if it is cancelled, or the proxy variables are wrong. */
export async function request<T>(
  { url, timeoutSeconds, key, signal }: Connection,
  route: string,
  schema: z.ZodType<T>,
  body?: object,
): Promise<{ value: T; seconds: number } | Failure> {
  const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  const startedAt = performance.now();
  try {
    const response = await fetchOutside(url + route, {
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
      headers: {
        'content-type': 'application/json',
        ...(key && { authorization: `Bearer ${key}` }),
      },
      // A redirect would take the prompts to a host that nobody named.
      redirect: 'manual',
      signal: signal ? AbortSignal.any([timeout, signal]) : timeout,
    });
    const { ok, status, headers } = response;
    const text = await textOf(response);
    const value = ok ? readJson(text ?? '', schema) : undefined;
    if (value !== undefined) return { value, seconds: (performance.now() - startedAt) / 1000 };
    if (ok) {
      const fault = text === undefined ? 'over the limit of 1 MiB' : "not in the form of OpenAI's";
      return { kind: 'final', fault: `its answer is ${fault}`, hint: 'Check the address.' };
    }
    const reason = readJson(text ?? '', complaint)?.slice(0, 300);
    return {
      kind: kindOf(status, text ?? '', reason ?? ''),
      fault: `status ${status}${reason ? `, ${JSON.stringify(reason)}` : ''}`,
      hint: HINTS[status] ?? "See the server's log.",
      text: text ?? '',
      pauseMs: pauseMsOf(headers),
    };
  } catch (error) {
    signal?.throwIfAborted();
    const { cause } = error as Error;
    if (cause instanceof GreenforkError) throw cause;
    return timeout.aborted
      ? {
          kind: 'overloaded',
          fault: `no answer in ${timeoutSeconds} s`,
          hint: 'Allow more with #timeout=SECONDS.',
        }
      : {
          kind: 'passing',
          fault: (cause as { code?: string } | undefined)?.code ?? messageOf(cause ?? error),
          hint: 'Start it, or check the address.',
        };
  }
}
