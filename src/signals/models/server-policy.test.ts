import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith } from '../../../testing/models.ts';
import { serverWith } from '../../../testing/servers.ts';
import { planWith, trafficOf } from '../../../testing/traffic.ts';
import { sendJson } from '../../base/http.ts';
import { packagePath } from '../../base/paths.ts';
import { cycleRules } from '../control/cycle-rules.ts';
import { observe } from '../control/observation.ts';
import { rebuildServerPolicy, serverPolicy } from './server-policy.ts';

const policyAt = (address: string, notify?: (message: string) => void) =>
  serverPolicy(address, 'cycle', { key: undefined, notify, defaultTag: () => 'now' });
const serverListing = (...ids: string[]) =>
  serverWith((_, response) => sendJson(response, 200, { data: ids.map((id) => ({ id })) }));

test('its id follows what it is asked, and not how its address is spelt', async () => {
  const url = await serverListing('m');
  const idOf = async (rest: string) => (await policyAt(url + rest)).id;
  const same = ['', '/v1/', '/v1/chat/completions', '#model=m&timeout=5&retries=0&parallel=1'];
  const others = ['', '#model=n', '#view=timed', '#tag=later', '#tokens=5', '#thinking=default'];
  expect(new Set(await Promise.all(same.map(idOf))).size).toBe(1);
  expect(new Set(await Promise.all(others.map(idOf))).size).toBe(others.length);
});

test.for<[string, RegExp]>([
  ['', /has 2 models, such as \["a","b"\]. Name one/],
  ['?key=secret', /has a user or a query/],
  ['#modle=a', /Unrecognized key: "modle".*They are model, .*view/],
  ['#retries=99', /retries/],
])('an address that ends in %j is refused', async ([rest, message]) => {
  await expect(policyAt((await serverListing('a', 'b')) + rest)).rejects.toThrow(message);
});

test('an address from a store is asked only where it is allowed', async () => {
  const url = await serverListing('m');
  const { id, blobs } = await policyAt(url);
  const rebuild = (allowed: string[]) =>
    rebuildServerPolicy(Buffer.from(blobs!()[0]!), 'cycle', { key: undefined, allowed });
  expect(() => rebuild([''])).toThrow(`set GREENFORK_SERVERS=${url}`);
  expect(rebuild([`${url}/v1`]).id).toBe(id);
});

test("the limit on tokens is by default that of the prompt's model", async () => {
  const card = JSON.parse(readFileSync(packagePath('pretrained/cycle/greenfork.json'), 'utf8'));
  const limitFor = async (own: object, option = '') => {
    const task = { rules: 'cycle', view: 'full@1', ...own };
    const folder = folderWith({ 'greenfork.json': JSON.stringify({ ...card, task }) });
    const { blobs } = await policyAt(`${await serverListing('m')}#prompt=${folder}${option}`);
    return JSON.parse(String(blobs!()[0])).task.maxTokens;
  };
  expect(await limitFor({})).toBe(48);
  expect(await limitFor({ maxTokens: 90 })).toBe(90);
  expect(await limitFor({ maxTokens: 90 }, '&tokens=7')).toBe(7);
});

const YES = '{"extend": "yes"}';
const NO = '{"extend": "no"}';
const PARTS = [
  { type: 'thinking', thinking: [{ type: 'text', text: NO }] },
  { type: 'reasoning', text: NO },
  { type: 'text', text: YES },
];

test.for<[object, string, string | undefined]>([
  [{ content: YES, reasoning_content: NO }, 'stop', 'extend'],
  [{ content: PARTS }, 'stop', 'extend'],
  [{ content: null, reasoning: NO }, 'stop', undefined],
  [{ content: null, reasoning_content: NO }, 'length', undefined],
  [{ content: `Perhaps ${NO}, but` }, 'length', undefined],
  [{ content: YES }, 'content_filter', undefined],
])('%j that ends with %j decides %s', async ([message, finish_reason, action]) => {
  const url = await serverWith((_, response) =>
    sendJson(response, 200, { choices: [{ message, finish_reason }] }),
  );
  const notices: string[] = [];
  const policy = await policyAt(`${url}#model=m`, (notice) => notices.push(notice));
  const controller = cycleRules.start(planWith('Gr', 'yr', 'rG', 'ry'), 0);
  const observation = observe(controller, trafficOf([]), 0);
  expect(await policy.decide({ observation, time: 0, seed: 0 })).toEqual({
    action,
    format: action ? 'strict' : 'invalid',
  });
  expect(notices).toEqual(
    finish_reason === 'length' ? [expect.stringMatching(/cut off at 48 tokens.*#tokens=/)] : [],
  );
});
