import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../testing/fixtures.ts';
import { folderWith, randomModelFiles } from '../../../testing/models.ts';
import { packagePath } from '../../base/paths.ts';
import { createTinyModel, FOR_REASONING } from '../../learning/nn/tiny-model.ts';
import { readSignalModel } from '../models/signal-model.ts';
import { exportModel } from './model-export.ts';

const SIZES = { vocab_size: 137, hidden_size: 16, intermediate_size: 8, num_hidden_layers: 1 };

const asGguf = async (model: string, out = join(temporaryFolder(), 'out'), overwrite = false) =>
  exportModel(
    await readSignalModel(model),
    { format: 'gguf', dtype: 'Q8_0', out, overwrite },
    { track: (work) => work(() => undefined) },
  );

function modelWith(config: object, tokenizer: object = {}) {
  const files = randomModelFiles({ ...SIZES, ...config });
  const definition = { ...JSON.parse(String(files['tokenizer.json'])), ...tokenizer };
  return folderWith({ ...files, 'tokenizer.json': JSON.stringify(definition) });
}

test.for<[RegExp, object, object?]>([
  [/biases in a Qwen3/, { attention_bias: true }],
  [/a head_dim of its own in a Qwen2/, { model_type: 'qwen2' }],
  [/Llama 3's rotary scaling/, { rope_scaling: { rope_type: 'llama3', factor: 8 } }],
  [/does not split text like/, {}, { pre_tokenizer: { type: 'Whitespace' }, decoder: null }],
])('a model that llama.cpp would get wrong is refused: %s', async ([cause, config, tokenizer]) => {
  const parent = temporaryFolder();
  const message = await asGguf(modelWith(config, tokenizer), join(parent, 'out')).catch(String);
  expect(message).toMatch(cause);
  expect(message).toMatch(/Pass --format merged/);
  expect(readdirSync(parent)).toEqual([]);
});

test('a tiny that reasons is refused only where llama.cpp would find other tokens in its prompt', async () => {
  const card = JSON.parse(readFileSync(packagePath('pretrained/cycle/greenfork.json'), 'utf8'));
  const tinyWith = (words: string) => {
    const messages = [
      { role: 'system', content: 'Go.' },
      { role: 'user', content: `${words} 3` },
    ] as const;
    const task = { rules: 'cycle', view: 'full@1', template: `Go.\n---\n${words} {{ elapsed }}` };
    return folderWith({
      ...createTinyModel(messages, ['{"extend": "yes"}'], 0, FOR_REASONING),
      'greenfork.json': JSON.stringify({ ...card, task }),
    });
  };
  const out = temporaryFolder();
  await asGguf(tinyWith('green for'), out);
  expect(readFileSync(join(out, 'README.md'), 'utf8')).toContain('\ngreen for 20\n');
  await expect(asGguf(tinyWith('green - for'))).rejects.toThrow(/spaces are tokens only in some/);
});

test('an mlp is refused', async () => {
  await expect(asGguf(packagePath('pretrained', 'cycle'))).rejects.toThrow(
    /is an mlp.*--format onnx/,
  );
});

test('a GGUF export is replaced only on request', async () => {
  const model = modelWith({});
  const out = temporaryFolder();
  await asGguf(model, out);
  await expect(asGguf(model, out)).rejects.toThrow(/--overwrite/);
  await asGguf(model, out, true);
  expect(readdirSync(out).sort()).toEqual(['Modelfile', 'README.md', 'model.gguf']);
});
