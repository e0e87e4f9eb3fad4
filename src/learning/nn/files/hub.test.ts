import { createHash } from 'node:crypto';
import { beforeEach, expect, test, vi } from 'vitest';
import { temporaryFolder } from '../../../../testing/fixtures.ts';
import { randomModelFiles } from '../../../../testing/models.ts';
import { serverWith } from '../../../../testing/servers.ts';
import { sha256 } from '../../../base/hash.ts';
import { sendJson } from '../../../base/http.ts';
import { openPretrained } from '../../train/pretrained.ts';
import { bytesOf, jsonFile } from './model-files.ts';

const COMMIT = 'c'.repeat(40);
const files = randomModelFiles({ vocab_size: 137, hidden_size: 8, intermediate_size: 8 });
const weights = files['model.safetensors']!;

/** A hub with the model `team/small`. `sent` may spoil the weights on their way. */
async function hubWith(held = files, sent = (bytes: Buffer) => bytes) {
  const asked: string[] = [];
  const url = await serverWith(({ url: path = '', headers }, response) => {
    asked.push([path, headers.range].filter(Boolean).join(' '));
    if (!path.includes('/team/small/')) return sendJson(response, 404, { error: 'Not found' });
    if (path.includes('/revision/')) return sendJson(response, 200, { sha: COMMIT });
    if (path.includes('/tree/')) {
      const listing = Object.entries(held).map(([name, bytes]) => ({
        type: 'file',
        path: name,
        size: bytes.length,
        oid: createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex'),
        ...(bytes === weights && { lfs: { oid: sha256(bytes) } }),
      }));
      return sendJson(response, 200, listing);
    }
    const start = Number(/\d+/.exec(headers.range ?? '')?.[0] ?? 0);
    const whole = held[path.split('/').at(-1)!]!;
    const rest = whole.subarray(start);
    const isWeights = whole === weights;
    response.writeHead(start > 0 ? 206 : 200, { 'content-length': rest.length });
    const body = isWeights ? sent(rest) : rest;
    if (body.length === rest.length) response.end(body);
    else response.write(body, () => setTimeout(() => response.destroy(), 500));
  });
  vi.stubEnv('HF_ENDPOINT', url);
  return asked;
}

const open = (name = 'team/small') => openPretrained(name, { device: 'wasm' });

beforeEach(() => {
  for (const name of ['GREENFORK_CACHE', 'HF_HOME']) vi.stubEnv(name, temporaryFolder());
  vi.stubEnv('HF_TOKEN', '');
});

test('a model is fetched once, at a commit', async () => {
  const asked = await hubWith();
  const { base, checkpoint } = await open();
  expect(base).toMatchObject({ name: 'team/small', revision: COMMIT });
  expect(bytesOf(checkpoint.files, 'model.safetensors').equals(weights)).toBe(true);
  asked.length = 0;
  for (const name of ['team/small', `team/small@${COMMIT}`])
    expect((await open(name)).base).toEqual(base);
  expect(asked).toEqual([]);
});

test('a download that was cut off goes on from where it was', async () => {
  await hubWith(files, (bytes) => bytes.subarray(0, 1000));
  await expect(open()).rejects.toThrow(/could not be fetched .* Run the same command/);
  const asked = await hubWith();
  expect(bytesOf((await open()).checkpoint.files, 'model.safetensors').equals(weights)).toBe(true);
  expect(asked.at(-1)).toMatch(/model.safetensors bytes=1000-$/);
});

test('weights that arrive changed are not kept', async () => {
  await hubWith(files, (bytes) => Buffer.from(bytes).fill(1, bytes.length - 1));
  await expect(open()).rejects.toThrow(/arrived damaged/);
  await hubWith();
  expect(bytesOf((await open()).checkpoint.files, 'model.safetensors').equals(weights)).toBe(true);
});

test.for<[object, RegExp]>([
  [{ model_type: 'gpt2' }, /team\/small has the architecture "gpt2"/],
  [
    { hidden_size: 4096, intermediate_size: 12_288, num_hidden_layers: 36 },
    /team\/small needs about 2\d.\d GiB: .* has 3.5 GiB/,
  ],
])('a model with %j is refused before its weights are fetched', async ([changes, message]) => {
  const config = jsonFile({ ...JSON.parse(String(files['config.json'])), ...changes });
  const asked = await hubWith({ ...files, 'config.json': config });
  await expect(open()).rejects.toThrow(message);
  expect(asked.join()).not.toContain('model.safetensors');
});

test('an unknown model is named', async () => {
  await hubWith();
  await expect(open('team/other')).rejects.toThrow(/no folder team\/other.*404.*HF_TOKEN/);
});
