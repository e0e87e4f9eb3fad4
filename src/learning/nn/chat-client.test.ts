import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { serverWith } from '../../../testing/servers.ts';
import { sendJson } from '../../base/http.ts';
import { ChatClient, type ClientSettings } from './chat-client.ts';
import { pauseMsOf } from './chat-request.ts';

type Act = (response: ServerResponse) => unknown;

const MESSAGES = [{ role: 'user', content: 'Go?' }] as const;
const answer: Act = (response) =>
  sendJson(response, 200, { choices: [{ message: { content: 'Yes' } }] });
const failWith =
  (status: number, headers = {}): Act =>
  (response) =>
    sendJson(response, status, { error: { message: 'No.' } }, headers);

const clientOf = (url: string, changes: Partial<ClientSettings> = {}) =>
  new ChatClient({ url, timeoutSeconds: 60, retries: 2, parallel: 4, key: 'k', ...changes });
const ask = (client: ChatClient) => client.ask({ model: 'm', maxTokens: 9 }, MESSAGES);

/** Asks a server that does these in turn, and then the last one again. */
async function askOne(acts: Act[], changes = {}) {
  const heard: object[] = [];
  const url = await serverWith(async (request, response) => {
    heard.push({ key: request.headers.authorization, ...((await json(request)) as object) });
    (acts[heard.length - 1] ?? acts.at(-1)!)(response);
  });
  const said = await ask(clientOf(url, changes)).then(({ text }) => text, String);
  return { said, heard };
}

test('a failure that may pass is tried again', async () => {
  const { said, heard } = await askOne([failWith(429), (response) => response.destroy(), answer]);
  const request = {
    key: 'Bearer k',
    model: 'm',
    messages: MESSAGES,
    temperature: 0,
    max_tokens: 9,
    chat_template_kwargs: { enable_thinking: false },
    reasoning_effort: 'none',
  };
  expect([said, heard]).toMatchObject(['Yes', [request, request, request]]);
});

test.for<[RegExp, number, Act]>([
  [/after 3 tries: status 503, "No."/, 3, failWith(503)],
  [/status 401.*GREENFORK_API_KEY/, 1, failWith(401)],
  [/status 400, "No."/, 1, failWith(400)],
  [/status 307/, 1, failWith(307, { location: '/elsewhere' })],
  [/not in the form of OpenAI's/, 1, (response) => response.end('<html>')],
  [/over the limit of 1 MiB/, 1, (response) => response.end(' '.repeat(2 ** 21))],
])('%s comes after %i requests', async ([message, requests, act]) => {
  const { said, heard } = await askOne([act]);
  expect(said).toMatch(message);
  expect(heard).toHaveLength(requests);
});

test('a server that is silent, or stops in mid-answer, runs out of time', async () => {
  for (const act of [() => undefined, (response: ServerResponse) => response.write('{')])
    expect((await askOne([act], { timeoutSeconds: 0.2, retries: 1 })).said).toMatch(
      /after 2 tries: no answer in 0.2 s.*#timeout=/,
    );
});

type Body = Record<string, unknown>;

test.for<[string, (body: Body) => string | false, Body]>([
  [
    "OpenAI's plain models",
    (body) => {
      const unknown = ['chat_template_kwargs', 'reasoning_effort'].filter((name) => name in body);
      return unknown.length > 0 && `Unrecognized request arguments supplied: ${unknown.join(', ')}`;
    },
    { max_tokens: 9, temperature: 0, seed: 0 },
  ],
  [
    "OpenAI's reasoning models",
    (body) =>
      ('chat_template_kwargs' in body && "Unknown parameter: 'chat_template_kwargs'.") ||
      ('max_tokens' in body &&
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.") ||
      ('temperature' in body &&
        "Unsupported value: 'temperature' does not support 0 with this model.") ||
      (body.reasoning_effort === 'none' &&
        "Unsupported value: 'reasoning_effort' does not support 'none' with this model."),
    { max_completion_tokens: 9, seed: 0, reasoning_effort: 'minimal' },
  ],
])('the fields that %s take are found once, without a retry', async ([, refusal, fields]) => {
  const heard: Body[] = [];
  const url = await serverWith(async (request, response) => {
    heard.push((await json(request)) as Body);
    const message = refusal(heard.at(-1)!);
    if (message) sendJson(response, 400, { error: { message } });
    else answer(response);
  });
  const notices: string[] = [];
  const client = clientOf(url, { retries: 0, notify: (message) => notices.push(message) });
  await ask(client);
  heard.length = 0;
  expect((await ask(client)).text).toBe('Yes');
  expect(heard).toEqual([{ model: 'm', messages: MESSAGES, ...fields }]);
  expect(notices.join().includes('takes no temperature')).toBe(!('temperature' in fields));
});

test('Retry-After is seconds or a date', () => {
  const date = 'Wed, 21 Oct 2015 07:28:00 GMT';
  const asked = ['3', 'Wed, 21 Oct 2015 07:28:07 GMT', 'Wed, 21 Oct 2015 07:00:00 GMT', 'soon'];
  expect(asked.map((after) => pauseMsOf(new Headers({ date, 'retry-after': after })))).toEqual([
    3000, 7000, 0, 0,
  ]);
});

test('requests go out together, up to the limit', async () => {
  const held: ServerResponse[] = [];
  const batches: number[] = [];
  const url = await serverWith(async (_, response) => {
    if (held.push(response) !== 3) return;
    await sleep(50);
    batches.push(held.length);
    held.splice(0).forEach(answer);
  });
  const client = clientOf(url, { parallel: 3 });
  await Promise.all(range(6).map(() => ask(client)));
  expect(batches).toEqual([3, 3]);
});

test('a server that takes one request at a time gets no more, and costs no retry', async () => {
  let isAnswering = false;
  const url = await serverWith(async (_, response) => {
    if (isAnswering) return failWith(429)(response);
    isAnswering = true;
    await sleep(10);
    isAnswering = false;
    return answer(response);
  });
  const client = clientOf(url, { retries: 0 });
  const replies = await Promise.all(range(12).map(() => ask(client)));
  expect(replies.map(({ text }) => text)).toEqual(Array(12).fill('Yes'));
});

test('those that wait behind an outage fail with it, and later ones are tried', async () => {
  let requests = 0;
  const url = await serverWith((_, response) =>
    (++requests > 2 ? answer : failWith(503))(response),
  );
  const client = clientOf(url, { retries: 0, parallel: 2 });
  const results = await Promise.allSettled(range(9).map(() => ask(client)));
  expect([new Set(results.map(({ status }) => status)), requests]).toEqual([
    new Set(['rejected']),
    2,
  ]);
  expect((await ask(client)).text).toBe('Yes');
});

test('a cancel ends the wait for a server', async () => {
  const cancel = new AbortController();
  const { said } = await askOne([() => cancel.abort('Enough')], { signal: cancel.signal });
  expect(said).toBe('Enough');
});
