import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { range } from 'es-toolkit';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { folderWith, randomModelFiles } from '../../../testing/models.ts';
import { ChatClient } from '../../learning/nn/chat-client.ts';
import { openPredictor } from './predictor.ts';
import { cycleView } from '../control/cycle-view.ts';
import { serveModel, type ServerSettings } from './model-server.ts';
import { readSignalModel } from './signal-model.ts';

const SIZES = { vocab_size: 137, hidden_size: 16, intermediate_size: 8, num_hidden_layers: 1 };
const predictor = await openPredictor(await readSignalModel(folderWith(randomModelFiles(SIZES))), {
  device: 'wasm',
  findPlan: () => expect.fail('No row was sent'),
});
const SETTINGS: ServerSettings = {
  host: '127.0.0.1',
  port: 0,
  name: 'm',
  maxRequests: 8,
  key: undefined,
  onFault: (message) => expect.fail(message),
};
const server = await serveModel(predictor, SETTINGS);
afterAll(() => server.close());

const NONE = [0, 0, 0, 0, 0, 0];
const STATE = JSON.stringify({
  order: [0, 1],
  later: [],
  next: NONE,
  yielding: NONE,
  staying: NONE,
  ending: NONE,
  blocked: 0,
  phase: 0,
  min: 5,
  max: 90,
  elapsed: 20,
});
const CHAT = '/v1/chat/completions';
const HELLO = { messages: [{ role: 'user', content: 'Hello' }], max_tokens: 12 };

const post = (path: string, body: string | object, url = server.url, headers = {}) =>
  fetch(url + path, {
    method: 'POST',
    headers,
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
const chat = async (changes = {}) =>
  JSON.parse(await (await post(CHAT, { ...HELLO, ...changes })).text());
const textOf = async (changes = {}): Promise<string> =>
  (await chat(changes)).choices[0].message.content;

async function serverOf(changes: Partial<ServerSettings>) {
  const own = await serveModel(predictor, { ...SETTINGS, ...changes });
  onTestFinished(() => own.close());
  return own.url;
}

test('both routes give the answer of the model itself', async () => {
  const expected = await predictor.predict(STATE);
  expect(await (await post('/decide', STATE)).json()).toEqual(expected);
  const messages = [
    { role: 'developer', content: cycleView.systemMessage },
    { role: 'user', content: [{ type: 'text', text: STATE }] },
  ];
  expect(await textOf({ messages, max_tokens: 48 })).toBe(expected.answer);
  expect(await (await fetch(`${server.url}/v1/models`)).json()).toMatchObject({
    data: [{ id: 'm' }],
  });
});

test('/health names the rules and the view', async () => {
  expect(await (await fetch(`${server.url}/health`)).json()).toEqual({
    status: 'ok',
    rules: 'cycle',
    view: 'full@1',
  });
});

test('a chat counts its tokens, and ends at its limit or at a stop', async () => {
  const { choices, usage } = await chat();
  expect([choices[0].finish_reason, usage]).toEqual([
    'length',
    { prompt_tokens: 23, completion_tokens: 12, total_tokens: 35 },
  ]);
  const whole: string = choices[0].message.content;
  const stop = whole.slice(6, 8);
  expect((await chat({ stop })).choices[0]).toMatchObject({
    message: { content: whole.slice(0, whole.indexOf(stop)) },
    finish_reason: 'stop',
  });
});

test('sampling follows its seed, also among other requests', async () => {
  const [one, other, again] = await Promise.all(
    [1, 2, 1].map((seed) => textOf({ temperature: 2, seed })),
  );
  expect([again === one, other === one]).toEqual([true, false]);
  expect(await textOf({ temperature: 2, top_p: 0 })).toBe(await textOf());
});

test('a stream adds up to the whole reply, without its stop', async () => {
  const stop = (await textOf()).slice(6, 9);
  for (const changes of [{}, { stop }]) {
    const body = { ...HELLO, ...changes, stream: true, stream_options: { include_usage: true } };
    const events = (await (await post(CHAT, body)).text()).trim().split('\n\n');
    expect(events.pop()).toBe('data: [DONE]');
    const chunks = events.map((event) => JSON.parse(event.slice('data: '.length)));
    const whole = await chat(changes);
    expect(chunks.pop().usage).toEqual(whole.usage);
    expect(chunks.map(({ choices }) => choices[0].delta.content ?? '').join('')).toBe(
      whole.choices[0].message.content,
    );
  }
});

test.for<[number, RegExp, string, string | object]>([
  [400, /The state is not/, '/decide', '{"phase":'],
  [400, /order/, '/decide', {}],
  [400, /The state is/, '/decide', '['.repeat(100_000)],
  [400, /messages/, CHAT, { messages: [] }],
  [400, /n: is not supported/, CHAT, { ...HELLO, n: 2 }],
  [400, /23 tokens, its answer may have 5000.* 2048/, CHAT, { ...HELLO, max_tokens: 5000 }],
  [400, /3018 tokens/, CHAT, { messages: [{ role: 'user', content: 'a'.repeat(3000) }] }],
  [404, /no model "other" here. Ask for "m"/, CHAT, { ...HELLO, model: 'other' }],
  [404, /no such route/, '/v1/embeddings', {}],
  [405, /takes GET/, '/health', {}],
  [413, /262144 bytes/, '/decide', ' '.repeat(2 ** 20)],
])('%i: %s', async ([status, message, path, body]) => {
  const response = await post(path, body);
  expect([response.status, await response.json()]).toMatchObject([
    status,
    { error: { message: expect.stringMatching(message) } },
  ]);
});

test('a body without a stated length has the same limit', async () => {
  const sending = request(`${server.url}/decide`, { method: 'POST' });
  sending.write(' '.repeat(2 ** 18 + 1));
  const [response] = (await once(sending, 'response')) as [IncomingMessage];
  sending.destroy();
  expect(response.statusCode).toBe(413);
});

test("other sites' pages are refused", async () => {
  for (const headers of [{ origin: 'http://site.invalid' }, { host: 'site.invalid' }]) {
    const [response] = await once(request(`${server.url}/health`, { headers }).end(), 'response');
    expect(response.resume().statusCode).toBe(403);
  }
});

test('past its limit of requests it answers 429, until one has ended', async () => {
  const url = await serverOf({ maxRequests: 1 });
  const slow = request(`${url}/decide`, { method: 'POST', headers: { expect: '100-continue' } });
  await once(slow, 'continue');
  const refused = await post(CHAT, HELLO, url);
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '1']);
  const [response] = await once(slow.end(STATE), 'response');
  expect(await json(response)).toHaveProperty('format');
  expect((await post(CHAT, HELLO, url)).status).toBe(200);
});

test('clients that ask for more than it takes wait for their turn', async () => {
  const url = `${await serverOf({ maxRequests: 1 })}/v1`;
  const messages = [{ role: 'user', content: 'Hello' }] as const;
  const clients = range(2).map(
    () => new ChatClient({ url, timeoutSeconds: 60, retries: 0, parallel: 2 }),
  );
  const replies = await Promise.all(
    [...clients, ...clients].map((client) => client.ask({ model: 'm', maxTokens: 4 }, messages)),
  );
  const expected = await textOf({ messages, max_completion_tokens: 4 });
  expect(replies.map(({ text }) => text)).toEqual(Array(4).fill(expected));
});

test('with a key, only /health is open', async () => {
  const url = await serverOf({ key: 'secret' });
  const responses = await Promise.all([
    fetch(`${url}/health`),
    fetch(`${url}/v1/models`),
    ...['wrong', 'secret'].map((key) => post(CHAT, HELLO, url, { authorization: `Bearer ${key}` })),
  ]);
  expect(responses.map(({ status }) => status)).toEqual([200, 401, 401, 200]);
});

test('a port in use is named', async () => {
  await expect(serverOf({ port: Number(new URL(server.url).port) })).rejects.toThrow(
    /EADDRINUSE.*Choose another --port/,
  );
});
