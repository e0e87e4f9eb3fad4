import { mapValues, range } from 'es-toolkit';
import { seededRandom, standardNormal } from '../src/base/random.ts';
import { architectureOf, weightShapes } from '../src/learning/nn/architecture.ts';
import { openCheckpoint } from '../src/learning/nn/files/checkpoint.ts';
import { filesInMemory, jsonFile } from '../src/learning/nn/files/model-files.ts';
import { encodeSafetensors, sizeOfShape } from '../src/learning/nn/files/safetensors.ts';
import { createTinyModel } from '../src/learning/nn/tiny-model.ts';
import { temporaryFolder, writeFiles } from './fixtures.ts';

/** The files of an untrained model with a vocabulary of a few words. */
export function untrainedFiles(seed = 0) {
  const messages = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: '{"a":[1,2],"b":3}' },
  ] as const;
  return createTinyModel(messages, ['{"pick": "left"}', '{"pick": "right"}'], seed);
}

export function checkpointOf(files: Record<string, Buffer>) {
  return openCheckpoint(filesInMemory(files, 'm'));
}

const WORDS = ['{"extend": "', '{"phase": ', '{"big": "', 'yes', 'no', '"}', ',0,0,0'];
const MARKERS = ['<|start|>', '<|end|>'];

/**
 * The files of a random Qwen3 with a token for each ASCII character, and a few longer ones. Its spare
 * vocabulary makes it large enough for the code that pretrained models take.
 */
export function randomModelFiles(changes: object = {}, seed = 0): Record<string, Buffer> {
  const tokens = [...range(128).map((code) => String.fromCharCode(code)), ...WORDS, ...MARKERS];
  const described = {
    'config.json': jsonFile({
      model_type: 'qwen3',
      architectures: ['Qwen3ForCausalLM'],
      vocab_size: 6000,
      hidden_size: 128,
      intermediate_size: 192,
      num_hidden_layers: 2,
      head_dim: 16,
      num_attention_heads: 4,
      num_key_value_heads: 2,
      max_position_embeddings: 2048,
      ...changes,
    }),
    'tokenizer.json': jsonFile({
      added_tokens: [...WORDS, ...MARKERS].map((content) => ({
        id: tokens.indexOf(content),
        content,
        special: MARKERS.includes(content),
        normalized: false,
        single_word: false,
        lstrip: false,
        rstrip: false,
      })),
      version: '1.0',
      normalizer: null,
      pre_tokenizer: null,
      post_processor: null,
      decoder: { type: 'Fuse' },
      model: {
        type: 'BPE',
        merges: [],
        vocab: Object.fromEntries(tokens.map((token, id) => [token, id])),
      },
    }),
    'tokenizer_config.json': jsonFile({
      tokenizer_class: 'PreTrainedTokenizerFast',
      eos_token: '<|end|>',
      chat_template:
        '{% for m in messages %}<|start|>{{ m.role }}:{{ m.content }}<|end|>{% endfor %}' +
        '{% if add_generation_prompt %}<|start|>assistant:{% endif %}',
    }),
  };
  const arrays = mapValues(
    weightShapes(architectureOf(filesInMemory(described, 'm'))),
    (shape, name) => {
      const random = seededRandom('random model', seed, name);
      const [mean, spread] = name.includes('norm')
        ? [1, 0.1]
        : [0, (name === 'lm_head.weight' ? 3 : 1) * shape.at(-1)! ** -0.5];
      return {
        shape,
        values: new Float32Array(sizeOfShape(shape)).map(
          () => mean + spread * standardNormal(random),
        ),
      };
    },
  );
  return { ...described, 'model.safetensors': encodeSafetensors(arrays, { format: 'pt' }, 'BF16') };
}

export function folderWith(files: Record<string, Buffer | string | undefined>, name = 'base') {
  return writeFiles(temporaryFolder(name), files);
}
