import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import * as z from 'zod';
import { HttpError, sendJson } from '../../base/http.ts';
import { seededRandom } from '../../base/random.ts';
import { parseJson } from '../../base/text.ts';
import { nucleusSampler } from '../../learning/nn/sampling.ts';
import type { Predictor } from './prediction.ts';

const DEFAULT_MAX_TOKENS = 256;

const content = z.union([
  z.string(),
  z
    .array(z.object({ type: z.literal('text'), text: z.string() }))
    .transform((parts) => parts.map(({ text }) => text).join('')),
]);
const role = z
  .enum(['system', 'developer', 'user', 'assistant'])
  .transform((name) => (name === 'developer' ? 'system' : name));

/** A parameter that would change the reply, and is taken only at the value that changes nothing. */
function only(neutral: z.ZodType): z.ZodType {
  return z
    .unknown()
    .refine((value) => neutral.nullish().safeParse(value).success, 'is not supported')
    .optional();
}

const chatRequest = z.object({
  model: z.string().optional(),
  messages: z.array(z.object({ role, content })).min(1).max(256),
  max_tokens: z.int().min(1).nullish(),
  max_completion_tokens: z.int().min(1).nullish(),
  temperature: z.number().min(0).max(2).nullish(),
  top_p: z.number().min(0).max(1).nullish(),
  seed: z.number().nullish(),
  stop: z.union([z.string().min(1), z.array(z.string().min(1)).max(4)]).nullish(),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  n: only(z.literal(1)),
  logprobs: only(z.literal(false)),
  tools: only(z.tuple([])),
  frequency_penalty: only(z.literal(0)),
  presence_penalty: only(z.literal(0)),
  logit_bias: only(z.strictObject({})),
  response_format: only(z.object({ type: z.literal('text') })),
});

export interface Served {
  readonly name: string;
  readonly chat: Predictor['chat'];
  /** Likely replies to a chat, which it then writes more quickly. */
  readonly expected: readonly string[];
}

/** The text before the first of some stops, if it has any. */
function cutAt(text: string, stops: readonly string[]): string | undefined {
  const places = stops.map((stop) => text.indexOf(stop)).filter((place) => place >= 0);
  return places.length > 0 ? text.slice(0, Math.min(...places)) : undefined;
}

/** All but what may yet turn out to be part of a stop, or of a character. */
function settledPartOf(text: string, stops: readonly string[]): string {
  const held = Math.max(0, ...stops.map(({ length }) => length - 1));
  return text
    .slice(0, Math.max(0, text.replace(/\uFFFD+$/, '').length - held))
    .replace(/[\uD800-\uDBFF]$/, '');
}

/** OpenAI's chat route, whole or as server-sent events. Unlike there, `temperature` is 0 unless it is given. */
export async function completeChat(
  { name, chat, expected }: Served,
  body: string,
  response: ServerResponse,
): Promise<void> {
  const hint = 'Send the body of an OpenAI chat completion.';
  const request = parseJson(body, chatRequest, { what: 'The request', code: 'bad-state', hint });
  if (request.model !== undefined && request.model !== name)
    throw new HttpError(
      404,
      `There is no model ${JSON.stringify(request.model.slice(0, 100))} here. Ask for ${JSON.stringify(name)}.`,
    );
  const { messages } = request;
  const stops = [request.stop ?? []].flat();
  const head = {
    id: `chatcmpl-${randomUUID()}`,
    created: Math.floor(Date.now() / 1000),
    model: name,
  };
  const send = (fields: object): void => {
    if (!response.headersSent)
      response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
    response.write(
      `data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', ...fields })}\n\n`,
    );
  };
  let sent = 0;
  const sendUpTo = (text: string): void => {
    if (text.length <= sent && response.headersSent) return;
    const delta = {
      ...(!response.headersSent && { role: 'assistant' }),
      content: text.slice(sent),
    };
    send({ choices: [{ index: 0, delta, finish_reason: null }] });
    sent = text.length;
  };

  const reply = await chat.reply({
    messages,
    expected,
    maxTokens:
      request.max_completion_tokens ??
      request.max_tokens ??
      Math.min(DEFAULT_MAX_TOKENS, chat.maxTokensAfter(messages)),
    choose: nucleusSampler(
      seededRandom('chat', request.seed ?? head.id),
      request.temperature ?? 0,
      request.top_p ?? 1,
    ),
    async shouldContinue(text) {
      if (cutAt(text, stops) !== undefined) return false;
      if (request.stream) sendUpTo(settledPartOf(text, stops));
      // Other requests are taken or refused meanwhile, and a client that has left is noticed.
      await yieldToEvents();
      return !response.destroyed;
    },
  });
  const cut = cutAt(reply.verbatim, stops);
  const { promptTokens, replyTokens } = reply;
  const choice = {
    index: 0,
    finish_reason: reply.isWhole || cut !== undefined ? 'stop' : 'length',
  };
  const usage = {
    prompt_tokens: promptTokens,
    completion_tokens: replyTokens,
    total_tokens: promptTokens + replyTokens,
  };
  if (!request.stream) {
    const message = { role: 'assistant', content: cut ?? reply.verbatim };
    sendJson(response, 200, {
      ...head,
      object: 'chat.completion',
      choices: [{ ...choice, message }],
      usage,
    });
    return;
  }
  sendUpTo(cut ?? reply.verbatim);
  send({ choices: [{ ...choice, delta: {} }] });
  if (request.stream_options?.include_usage) send({ choices: [], usage });
  response.end('data: [DONE]\n\n');
}
