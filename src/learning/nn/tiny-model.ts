import { mapValues, range } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { NUMBER_WORDS } from '../../base/number-words.ts';
import { type Random, seededRandom, standardNormal } from '../../base/random.ts';
import { architectureOf, EMBEDDING, weightShapes } from './architecture.ts';
import { filesInMemory, jsonFile, WEIGHTS_FILE } from './files/model-files.ts';
import { encodeSafetensors } from './files/safetensors.ts';
import type { ChatMessage } from './tokenizer.ts';

const WIDTH = 32;

/** Tokens 0 to this are those integers. Anything larger reads as this. */
const LARGEST_INTEGER = 100;

export interface TinyDesign {
  /** A regular expression for a token. The text between tokens is dropped. */
  readonly piece: string;
  /** Whether the tokens of an answer are joined by spaces. */
  readonly isSpaced: boolean;
}

/** A token is a JSON key, a closing brace, a word or an integer. */
const FOR_JSON: TinyDesign = {
  isSpaced: false,
  piece: String.raw`\{?"[a-zA-Z_]+": ?"?|"?\}|[a-zA-Z]+|[0-9]+`,
};

/** A thought's words keep their spaces and stops, so that it can be read. */
export const FOR_REASONING: TinyDesign = {
  isSpaced: false,
  piece: String.raw`</?think>\n?|${FOR_JSON.piece}|[.,] |\.| (?=[0-9])|(?<=[a-zA-Z0-9]) [a-z]+`,
};

const UNKNOWN = '<|unknown|>';
const END = '<|end|>';
const MARKERS = [UNKNOWN, END, '<|system|>', '<|user|>', '<|assistant|>'];
const CHAT_TEMPLATE =
  '{% for message in messages %}<|{{ message.role }}|>{{ message.content }}{% endfor %}' +
  '{% if add_generation_prompt %}<|assistant|>{% endif %}';

/** A system message is the same in every prompt, so it gets a single token. */
function tokenizerFor(
  messages: readonly ChatMessage[],
  answers: readonly string[],
  design: TinyDesign,
): { files: Record<string, Buffer>; tokens: string[] } {
  const contents = (role: ChatMessage['role']): string[] =>
    messages.filter((message) => message.role === role).map(({ content }) => content);
  const pieces = [...contents('user'), ...answers].flatMap(
    (text) => text.match(new RegExp(design.piece, 'g')) ?? [],
  );
  const words = [...new Set(pieces.filter((piece) => !/^\d+$/.test(piece)))].sort();
  const whole = [...MARKERS, ...new Set(contents('system'))];
  const tokens = [...range(LARGEST_INTEGER + 1).map(String), ...words, ...whole];
  const definition = {
    version: '1.0',
    added_tokens: whole.map((content) => ({
      id: tokens.indexOf(content),
      content,
      special: true,
      normalized: false,
      single_word: false,
      lstrip: false,
      rstrip: false,
    })),
    normalizer: {
      type: 'Replace',
      pattern: { Regex: '[0-9]{3,}' },
      content: String(LARGEST_INTEGER),
    },
    pre_tokenizer: {
      type: 'Split',
      pattern: { Regex: design.piece },
      behavior: 'Removed',
      invert: true,
    },
    post_processor: null,
    decoder: design.isSpaced ? null : { type: 'Fuse' },
    model: {
      type: 'BPE',
      merges: [],
      ignore_merges: true,
      unk_token: UNKNOWN,
      fuse_unk: true,
      vocab: Object.fromEntries(tokens.map((token, id) => [token, id])),
    },
  };
  const config = {
    tokenizer_class: 'PreTrainedTokenizerFast',
    chat_template: CHAT_TEMPLATE,
    eos_token: END,
  };
  const files = {
    'tokenizer.json': jsonFile(definition),
    'tokenizer_config.json': jsonFile(config),
  };
  return { files, tokens };
}

/**
 * Puts the integers along an arc, by their logarithm, so that near counts start out alike. With
 * unrelated embeddings, a few thousand rows cannot teach that 11 is close to 12.
 */
function smoothIntegers(embedding: Float32Array, tokens: readonly string[], random: Random): void {
  const direction = (): number[] => range(WIDTH).map(() => standardNormal(random));
  const u = direction();
  const v = direction();
  for (const integer of range(LARGEST_INTEGER + 1)) {
    const angle = (0.75 * Math.PI * Math.log1p(integer)) / Math.log1p(40);
    const row = u.map((along, i) => along * Math.cos(angle) + at(v, i) * Math.sin(angle));
    embedding.set(row, integer * WIDTH);
    const word = tokens.findIndex((token) => token.trim() === NUMBER_WORDS[integer]);
    if (word >= 0) embedding.set(row, word * WIDTH);
  }
}

/** The files of an untrained two-layer Llama, with a vocabulary made for the given texts. */
export function createTinyModel(
  messages: readonly ChatMessage[],
  answers: readonly string[],
  seed: number,
  design = FOR_JSON,
): Record<string, Buffer> {
  const { files, tokens } = tokenizerFor(messages, answers, design);
  const config = {
    architectures: ['LlamaForCausalLM'],
    model_type: 'llama',
    vocab_size: tokens.length,
    hidden_size: WIDTH,
    intermediate_size: 2 * WIDTH,
    num_hidden_layers: 2,
    num_attention_heads: 4,
    rms_norm_eps: 1e-5,
    rope_theta: 100,
    tie_word_embeddings: false,
    bos_token_id: null,
    eos_token_id: tokens.indexOf(END),
  };
  const described = { 'config.json': jsonFile(config), ...files };
  const architecture = architectureOf(filesInMemory(described, 'tiny'));
  const arrays = mapValues(weightShapes(architecture), (shape, name) => {
    const random = seededRandom('initial weights', seed, name);
    const [rows = 0, inputs] = shape;
    if (inputs === undefined) return { shape, values: new Float32Array(rows).fill(1) };
    const spread = name === EMBEDDING ? 1 : inputs ** -0.5;
    const values = Float32Array.from(
      { length: rows * inputs },
      () => spread * standardNormal(random),
    );
    if (name === EMBEDDING) smoothIntegers(values, tokens, random);
    return { shape, values };
  });
  return { ...described, [WEIGHTS_FILE]: encodeSafetensors(arrays, { format: 'pt' }) };
}
