/** A merged model under llama.cpp's names, and in its layout. */
import { mapKeys, mapValues, range } from 'es-toolkit';
import { at } from '../../../../base/collections.ts';
import { type Architecture, EMBEDDING, OUTPUT } from '../../architecture.ts';
import type { Checkpoint } from '../checkpoint.ts';
import { mergedTensor } from '../merging.ts';
import type { StoredModel } from '../stored-model.ts';
import {
  float32,
  type GgufDtype,
  type GgufTensor,
  type Metadata,
  Q8_BLOCK,
  uint32,
} from './container.ts';
import { notForGguf, type Vocabulary } from './vocabulary.ts';

/** llama-server shares this many tokens among its requests, so a model's own smaller limit is not stated. */
export const GGUF_CONTEXT = 4096;

const FILE_TYPES: Record<GgufDtype, number> = { F32: 0, F16: 1, Q8_0: 7, BF16: 32 };

const MODULES: Record<string, string | undefined> = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  lm_head: 'output',
  input_layernorm: 'attn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'self_attn.q_norm': 'attn_q_norm',
  'self_attn.k_norm': 'attn_k_norm',
  post_attention_layernorm: 'ffn_norm',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};

function ggufName(name: string): string {
  const [, layer, module = '', part] = /^(?:model\.layers\.(\d+)\.)?(.+)\.(\w+)$/.exec(name) ?? [];
  return [...(layer ? ['blk', layer] : []), MODULES[module], part].join('.');
}

/** For each pair of a head's elements, how many times slower it turns than without scaling. */
function slowdownsOf({ ropeBase, frequencies }: Architecture): Float32Array {
  return Float32Array.from(
    frequencies,
    (frequency, pair) => ropeBase ** (-pair / frequencies.length) / frequency,
  );
}

function isEven(slowdowns: Float32Array): boolean {
  return slowdowns.every((slowdown) => slowdown === slowdowns[0]);
}

/** llama.cpp knows of each family only what its published models use. */
function checkArchitecture(checkpoint: Checkpoint): void {
  const { family, biased, heads, headSize, width } = checkpoint.architecture;
  if (family === 'qwen3' && biased.length > 0) throw notForGguf(checkpoint, 'biases in a Qwen3');
  if (family === 'qwen2' && heads * headSize !== width)
    throw notForGguf(checkpoint, 'a head_dim of its own in a Qwen2');
  if (family !== 'llama' && !isEven(slowdownsOf(checkpoint.architecture)))
    throw notForGguf(checkpoint, "Llama 3's rotary scaling in a Qwen");
}

export function ggufMetadata(
  checkpoint: Checkpoint,
  vocabulary: Vocabulary,
  dtype: GgufDtype,
): Metadata {
  checkArchitecture(checkpoint);
  const { architecture } = checkpoint;
  const { family, headSize } = architecture;
  const slowdowns = slowdownsOf(architecture);
  const factor = isEven(slowdowns) ? at([...slowdowns], 0) : 1;
  const sizes: Metadata = {
    vocab_size: uint32(architecture.vocabulary + vocabulary.aliases.length),
    context_length: uint32(GGUF_CONTEXT),
    embedding_length: uint32(architecture.width),
    feed_forward_length: uint32(architecture.inner),
    block_count: uint32(architecture.layers),
    'attention.head_count': uint32(architecture.heads),
    'attention.head_count_kv': uint32(architecture.keyValueHeads),
    'attention.key_length': uint32(headSize),
    'attention.value_length': uint32(headSize),
    'attention.layer_norm_rms_epsilon': float32(architecture.epsilon),
    'rope.dimension_count': uint32(headSize),
    'rope.freq_base': float32(architecture.ropeBase),
    ...(factor !== 1 && { 'rope.scaling.type': 'linear', 'rope.scaling.factor': float32(factor) }),
  };
  return {
    'general.architecture': family,
    'general.file_type': uint32(FILE_TYPES[dtype]),
    'general.quantization_version': uint32(2),
    // For a client that gives no temperature.
    'general.sampling.temp': float32(0),
    ...mapKeys(sizes, (_, key): string => `${family}.${key}`),
    ...vocabulary.metadata,
  };
}

/** For `llama`, llama.cpp rotates neighbours in a head, where `transformers` pairs its two halves. */
function interleaved(values: Float32Array, rows: number, headSize: number): Float32Array {
  const length = values.length / rows;
  const result = new Float32Array(values.length);
  for (const row of range(rows)) {
    const place = row % headSize;
    const source = row - place + (place % 2) * (headSize / 2) + Math.floor(place / 2);
    result.set(values.subarray(source * length, (source + 1) * length), row * length);
  }
  return result;
}

function withRows(values: Float32Array, rows: readonly Float32Array[]): Float32Array {
  if (rows.length === 0) return values;
  const { length } = at(rows, 0);
  const result = new Float32Array(values.length + rows.length * length);
  result.set(values);
  rows.forEach((row, index) => result.set(row, values.length + index * length));
  return result;
}

function meanRow(values: Float32Array, width: number): Float32Array {
  const sums = new Float32Array(width);
  values.forEach((value, place) => (sums[place % width] = (sums[place % width] ?? 0) + value));
  return sums.map((sum) => (sum * width) / values.length);
}

export function ggufTensors(
  model: StoredModel,
  { aliases }: Vocabulary,
  dtype: GgufDtype,
): GgufTensor[] {
  const { architecture, tensors } = model.checkpoint;
  const { family, headSize, width, tiesEmbeddings } = architecture;
  const merged = (name: string): Float32Array =>
    mergedTensor(model, name, dtype === 'Q8_0' ? 'F16' : dtype);

  function read(name: string, rows: number): Float32Array {
    const values = merged(name === OUTPUT && tiesEmbeddings ? EMBEDDING : name);
    if (family === 'llama' && /[qk]_proj/.test(name)) return interleaved(values, rows, headSize);
    if (aliases.length === 0 || (name !== EMBEDDING && name !== OUTPUT)) return values;
    // An alias gets the mean of all logits, so that it is never the likeliest token.
    const mean = meanRow(values, width);
    const rowOf = (token: number): Float32Array =>
      name === OUTPUT ? mean : values.subarray(token * width, (token + 1) * width);
    return withRows(values, aliases.map(rowOf));
  }

  const shapes = mapValues(tensors, ({ shape }) => shape);
  shapes[EMBEDDING] = [architecture.vocabulary + aliases.length, width];
  if (aliases.length > 0) shapes[OUTPUT] = shapes[EMBEDDING];
  const weights = Object.entries(shapes).map(([name, shape]): GgufTensor => {
    const [rows = 0, columns] = shape;
    const isUneven = dtype === 'Q8_0' && (columns ?? 0) % Q8_BLOCK !== 0;
    return {
      name: ggufName(name),
      shape,
      // llama.cpp takes gains and biases in F32 alone.
      dtype: columns === undefined ? 'F32' : isUneven ? 'F16' : dtype,
      read: () => read(name, rows),
    };
  });
  const slowdowns = slowdownsOf(architecture);
  if (isEven(slowdowns)) return weights;
  const shape = [slowdowns.length];
  return [{ name: 'rope_freqs.weight', shape, dtype: 'F32', read: () => slowdowns }, ...weights];
}
