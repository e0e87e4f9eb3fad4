import { expect, test } from 'vitest';
import { untrainedModel } from '../../testing/models.ts';
import { range } from '../base/collections.ts';
import { seededRandom } from '../base/random.ts';
import { PromptBatch } from './completions.ts';
import { decodeModel, encodeModel } from './language-model.ts';

const { stored, model } = untrainedModel();
const prompts = [
  [5, 6, 7, 8, 9],
  [20, 21],
];

/** The next token's log-probabilities, with all that precedes it read as one plain prompt. */
const after = (tokens: number[]) => [
  ...new PromptBatch(model, [tokens]).score([[[0]]]).all.dataSync(),
];

test('sharing a prompt, and padding, change no probability', () => {
  const groups = [
    [[1, 2, 3], [4], [1, 9]],
    [
      [8, 8],
      [30, 31, 32],
      [8, 8],
    ],
  ];
  const expected = groups.flatMap((group, index) =>
    group.flatMap((tokens) =>
      tokens.map((token, step) => after([...prompts[index]!, ...tokens.slice(0, step)])[token]!),
    ),
  );
  const scores = new PromptBatch(model, prompts).score(groups).chosen.dataSync();
  expect([...scores]).toEqual(expected.map((value) => expect.closeTo(value, 4)));
});

test('without sampling, each token is the most likely one, up to the end of text', () => {
  const groups = new PromptBatch(model, prompts).generate({
    groupSize: 1,
    maxTokens: 4,
    endOfText: -1,
  });
  prompts.forEach((prompt, index) => {
    const tokens = [...prompt];
    for (let step = 0; step < 4; step++)
      tokens.push(after(tokens).indexOf(Math.max(...after(tokens))));
    expect(groups[index]).toEqual([tokens.slice(prompt.length)]);
  });
  const endOfText = groups[0]![0]![0]!;
  expect(
    new PromptBatch(model, prompts).generate({ groupSize: 1, maxTokens: 4, endOfText })[0],
  ).toEqual([[endOfText]]);
});

test("samples follow the model's probabilities", () => {
  const batch = new PromptBatch(
    model,
    range(200).map(() => prompts[1]!),
  );
  const drawn = batch
    .generate({ groupSize: 25, maxTokens: 1, endOfText: -1, random: seededRandom(1) })
    .flat(2);
  after(prompts[1]!).forEach((logProbability, token) => {
    const expected = Math.exp(logProbability) * drawn.length;
    expect(Math.abs(drawn.filter((t) => t === token).length - expected)).toBeLessThan(
      4 * Math.sqrt(expected) + 2,
    );
  });
});

test('the tokenizer has a token for each integer, and gives answers back exactly', () => {
  const { tokenizer } = stored;
  const prompt = tokenizer.encodePrompt([
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: '{"a":[0,17,2500]}' },
  ]);
  expect(prompt.map((token) => tokenizer.decodeAnswer([token]))).toEqual([
    '<|system|>',
    'Be brief.',
    '<|user|>',
    '{"a":',
    '0',
    '17',
    '100',
    '}',
    '<|assistant|>',
  ]);
  const answer = tokenizer.encodeAnswer('{"pick": "left"}');
  expect([answer.length, tokenizer.decodeAnswer(answer)]).toEqual([4, '{"pick": "left"}']);
});

test('a model survives its files, and cut weights are refused', () => {
  const files = encodeModel(stored);
  expect(decodeModel(files, 'm').arrays).toEqual(stored.arrays);
  for (const length of [0, 7, 100, files['model.safetensors'].length - 1]) {
    const cut = { ...files, 'model.safetensors': files['model.safetensors'].subarray(0, length) };
    expect(() => decodeModel(cut, 'm')).toThrow(/model\.safetensors is damaged/);
  }
});
