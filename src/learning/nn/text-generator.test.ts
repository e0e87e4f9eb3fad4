import * as tf from '@tensorflow/tfjs';
import { range } from 'es-toolkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkpointOf, randomModelFiles } from '../../../testing/models.ts';
import { isCloseCall, passesOf } from './batching.ts';
import { PromptBatch } from './completions.ts';
import { filesInMemory } from './files/model-files.ts';
import { likeliest } from './sampling.ts';
import { TextGenerator } from './text-generator.ts';

const files = randomModelFiles();

async function open(own = files) {
  const generator = await TextGenerator.open(filesInMemory(own, 'm'), 'wasm');
  const passes = vi.spyOn(PromptBatch.prototype, 'generate');
  onTestFinished(() => passes.mockRestore());
  onTestFinished(() => generator.close());
  return { generator, passes };
}

const request = (content: string, system = 'Answer in a word or two.') => ({
  messages: [
    { role: 'system', content: system },
    { role: 'user', content },
  ] as const,
  expected: ['yes', 'no'],
  maxTokens: 3,
});

test('requests made together share a pass, get the replies that they get alone, and are remembered', async () => {
  const { generator, passes } = await open();
  const requests = [
    ...['Go?', 'Is it far?', 'Go?', '7'].map((content) => request(content)),
    request('Go?', 'Say nothing at all, please.'),
  ];
  const together = await Promise.all(requests.map((each) => generator.reply(each)));
  expect(passes).toHaveBeenCalledTimes(2);
  expect(await generator.reply(requests[1]!)).toEqual(together[1]);
  expect(passes).toHaveBeenCalledTimes(2);
  for (const [index, each] of requests.entries())
    expect(await generator.reply({ ...each, choose: likeliest })).toEqual(together[index]);
  expect(new Set(together.map(({ promptTokens }) => promptTokens)).size).toBe(4);
});

test('a request that is too long fails alone, and closing waits for the others', async () => {
  const { generator } = await open();
  const before = tf.memory().numTensors;
  const replies = Promise.allSettled(
    ['Go?', 'x'.repeat(3000)].map((content) => generator.reply(request(content))),
  );
  await generator.close();
  expect((await replies).map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
  expect(tf.memory().numTensors).toBe(before);
});

test('a close call is answered again alone', async () => {
  expect(isCloseCall(Float32Array.of(0.1, 0.4499, 0.4501), 2)).toBe(true);
  expect(isCloseCall(Float32Array.of(0.1, 0.449, 0.451), 2)).toBe(false);
  // With weights of 0, all tokens tie.
  const weights = Buffer.from(files['model.safetensors']!);
  weights.fill(0, 8 + Number(weights.readBigUInt64LE()));
  const { generator, passes } = await open({ ...files, 'model.safetensors': weights });
  await Promise.all(['a', 'b'].map((content) => generator.reply(request(content))));
  const rows = passes.mock.settledResults.map(({ value }) => value.length);
  expect(rows).toEqual([2, 1, 1]);
});

test('passes hold prompts of like length, and fewer of the long ones', () => {
  const chats = [600, 20, 21, 500, 22].map((length) => ({
    prompt: range(length),
    prefix: [],
    drafts: [],
    maxTokens: 3,
  }));
  const passes = passesOf(checkpointOf(files).architecture, chats);
  const lengths = passes.map((pass) => pass.map(({ prompt }) => prompt.length));
  expect(lengths).toEqual([[20, 21, 22], [500], [600]]);
});
