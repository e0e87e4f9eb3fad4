import { clamp, range, sum } from 'es-toolkit';
import * as z from 'zod';
import { GreenforkError } from '../../base/errors.ts';
import { jsonOf, type ModelFiles } from './files/model-files.ts';
import { type Shape, sizeOfShape } from './files/safetensors.ts';
import { ATTENTION, FEED_FORWARD, type Projection } from '../settings.ts';

const FAMILIES = ['llama', 'qwen2', 'qwen3'] as const;

/** Attention needs memory by the square of the length. The second is for a model that states none. */
const MAX_CONTEXT = 4096;
const UNSTATED_CONTEXT = 512;

/** Below this many weights, the cost of starting an operation outweighs its arithmetic. */
const SMALL_MODEL = 1e6;

export const EMBEDDING = 'model.embed_tokens.weight';
export const OUTPUT = 'lm_head.weight';

/** A decoder of the Llama kind, which SmolLM2, Qwen2.5 and Qwen3 are too. */
export interface Architecture {
  readonly family: (typeof FAMILIES)[number];
  readonly vocabulary: number;
  /** `hidden_size` in `config.json`. */
  readonly width: number;
  /** `intermediate_size`, the width of the feed-forward block. */
  readonly inner: number;
  readonly layers: number;
  readonly heads: number;
  /** Each serves a run of consecutive query heads. */
  readonly keyValueHeads: number;
  readonly headSize: number;
  readonly epsilon: number;
  /** What the frequencies are powers of, before they are scaled. */
  readonly ropeBase: number;
  /** Radians a position, for each pair of a head's elements. */
  readonly frequencies: readonly number[];
  readonly biased: readonly Projection[];
  /** Whether each head's queries and keys are normalised. */
  readonly normsHeads: boolean;
  readonly tiesEmbeddings: boolean;
  /** The most tokens that it is run on. */
  readonly context: number;
}

const size = z
  .int()
  .min(1)
  .max(2 ** 20);
const positive = z.number().positive();

const rope = z.object({
  rope_type: z.string().optional(),
  type: z.string().optional(),
  rope_theta: positive.optional(),
  factor: positive.default(1),
  low_freq_factor: positive.default(1),
  high_freq_factor: positive.default(4),
  original_max_position_embeddings: positive.default(8192),
  partial_rotary_factor: positive.default(1),
});

/** Hugging Face's `config.json`, with the defaults of `transformers`. */
const configFile = z.object({
  vocab_size: size,
  hidden_size: size,
  intermediate_size: size,
  num_hidden_layers: size.max(1024),
  num_attention_heads: size,
  num_key_value_heads: size.nullish(),
  head_dim: size.max(4096).nullish(),
  hidden_act: z.string().default('silu'),
  rms_norm_eps: positive.default(1e-6),
  max_position_embeddings: z.int().min(2).optional(),
  tie_word_embeddings: z.boolean().default(false),
  attention_bias: z.boolean().default(false),
  mlp_bias: z.boolean().default(false),
  rope_theta: positive.default(10_000),
  rope_scaling: rope.nullish(),
  rope_parameters: rope.nullish(),
  rope_interleaved: z.boolean().default(false),
  partial_rotary_factor: positive.default(1),
  use_sliding_window: z.boolean().default(false),
  layer_types: z.array(z.string()).nullish(),
  quantization_config: z.unknown().optional(),
});

const SCALINGS: Record<
  string,
  ((frequency: number, by: z.infer<typeof rope>) => number) | undefined
> = {
  default: (frequency) => frequency,
  linear: (frequency, { factor }) => frequency / factor,
  // Waves that are long against the original context are slowed, short ones kept, and the rest blended.
  llama3(frequency, { factor, low_freq_factor: low, high_freq_factor: high, ...by }) {
    const turns = (by.original_max_position_embeddings * frequency) / (2 * Math.PI);
    const kept = clamp((turns - low) / (high - low), 0, 1);
    return frequency * (kept + (1 - kept) / factor);
  },
};

/** Reads `config.json`, and refuses whatever this code would compute otherwise than `transformers`. */
export function architectureOf(files: ModelFiles): Architecture {
  const refuse = (what: string, known: string): never => {
    const message = `${files.label} has ${what}, and Greenfork runs ${known}. Choose another model, or train this one with examples/trl and evaluate it with --policy URL.`;
    throw new GreenforkError('bad-model', message);
  };
  const stated = jsonOf(files, 'config.json', z.object({ model_type: z.string() })).model_type;
  const family =
    FAMILIES.find((known) => known === stated) ??
    refuse(`the architecture ${JSON.stringify(stated)}`, FAMILIES.join(', '));
  const config = jsonOf(files, 'config.json', configFile);
  const { hidden_size: width, num_attention_heads: heads } = config;
  const keyValueHeads = config.num_key_value_heads ?? heads;
  const headSize = config.head_dim ?? (family === 'qwen3' ? 128 : width / heads);
  const positions = config.rope_scaling ?? config.rope_parameters ?? rope.parse({});
  const scaling = positions.rope_type ?? positions.type ?? 'default';
  const scale = Object.hasOwn(SCALINGS, scaling) ? SCALINGS[scaling] : undefined;

  if (config.quantization_config) refuse('quantised weights', 'those in F32, F16 and BF16');
  if (config.hidden_act !== 'silu') refuse(`the activation ${config.hidden_act}`, 'silu');
  if (config.use_sliding_window || config.layer_types?.some((type) => type !== 'full_attention'))
    refuse('a sliding window', 'full attention');
  if (
    config.rope_interleaved ||
    config.partial_rotary_factor * positions.partial_rotary_factor !== 1
  )
    refuse('interleaved or partial rotary positions', 'those that pair the halves of a whole head');
  if (heads % keyValueHeads !== 0 || headSize % 2 !== 0)
    refuse(
      `${heads} heads of size ${headSize} on ${keyValueHeads} key heads`,
      'heads of an even size that share key heads evenly',
    );
  if (scale === undefined)
    return refuse(
      `the rotary scaling ${JSON.stringify(scaling)}`,
      Object.keys(SCALINGS).join(', '),
    );

  const base = positions.rope_theta ?? config.rope_parameters?.rope_theta ?? config.rope_theta;
  const pairs = headSize / 2;
  return {
    family,
    vocabulary: config.vocab_size,
    width,
    inner: config.intermediate_size,
    layers: config.num_hidden_layers,
    heads,
    keyValueHeads,
    headSize,
    epsilon: config.rms_norm_eps,
    ropeBase: base,
    frequencies: range(pairs).map((pair) => scale(base ** (-pair / pairs), positions)),
    biased:
      family === 'qwen2'
        ? ['q_proj', 'k_proj', 'v_proj']
        : [
            ...(config.attention_bias ? ATTENTION : []),
            ...(config.mlp_bias && family === 'llama' ? FEED_FORWARD : []),
          ],
    normsHeads: family === 'qwen3',
    tiesEmbeddings: config.tie_word_embeddings,
    context: Math.min(MAX_CONTEXT, config.max_position_embeddings ?? UNSTATED_CONTEXT),
  };
}

/** The start of the names of a projection's weights. */
export function moduleName(layer: number, projection: Projection): string {
  const block = ATTENTION.some((name) => name === projection) ? 'self_attn' : 'mlp';
  return `model.layers.${layer}.${block}.${projection}`;
}

export function projectionShapes(
  architecture: Architecture,
): Record<Projection, readonly [outputs: number, inputs: number]> {
  const { width, inner, heads, keyValueHeads, headSize } = architecture;
  const queries = heads * headSize;
  const keys = keyValueHeads * headSize;
  return {
    q_proj: [queries, width],
    k_proj: [keys, width],
    v_proj: [keys, width],
    o_proj: [width, queries],
    gate_proj: [inner, width],
    up_proj: [inner, width],
    down_proj: [width, inner],
  };
}

/** Every weight's name and shape. */
export function weightShapes(architecture: Architecture): Record<string, Shape> {
  const { vocabulary, width, headSize, biased } = architecture;
  const matrices = projectionShapes(architecture);
  const shapes: Record<string, Shape> = { [EMBEDDING]: [vocabulary, width] };
  for (const layer of range(architecture.layers)) {
    const addNorm = (name: string, length: number): void => {
      shapes[`model.layers.${layer}.${name}.weight`] = [length];
    };
    const addProjection = (projection: Projection): void => {
      const name = moduleName(layer, projection);
      const shape = matrices[projection];
      shapes[`${name}.weight`] = shape;
      if (biased.includes(projection)) shapes[`${name}.bias`] = [shape[0]];
    };
    addNorm('input_layernorm', width);
    ATTENTION.forEach(addProjection);
    if (architecture.normsHeads)
      for (const name of ['q_norm', 'k_norm']) addNorm(`self_attn.${name}`, headSize);
    addNorm('post_attention_layernorm', width);
    FEED_FORWARD.forEach(addProjection);
  }
  shapes['model.norm.weight'] = [width];
  if (!architecture.tiesEmbeddings) shapes[OUTPUT] = [vocabulary, width];
  return shapes;
}

export function parameterCount(architecture: Architecture): number {
  return sum(Object.values(weightShapes(architecture)).map(sizeOfShape));
}

export function isSmall({ layers, width, inner, vocabulary }: Architecture): boolean {
  return width * (layers * (4 * width + 3 * inner) + vocabulary) < SMALL_MODEL;
}
