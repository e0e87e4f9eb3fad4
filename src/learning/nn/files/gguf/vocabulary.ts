/** A `tokenizer.json` in the terms of llama.cpp, which has a fixed set of tokenizers. */
import { isEqual, range, sortBy } from 'es-toolkit';
import * as z from 'zod';
import { at } from '../../../../base/collections.ts';
import { GreenforkError } from '../../../../base/errors.ts';
import type { ChatMessage } from '../../tokenizer.ts';
import type { Checkpoint } from '../checkpoint.ts';
import { jsonOf } from '../model-files.ts';
import { type Metadata, uint32 } from './container.ts';

const TOKEN_TYPES = { normal: 1, unknown: 2, control: 3, userDefined: 4, unused: 5, byte: 6 };

/** SentencePiece's sign for a space. */
const SPACE = '▁';

/** Numbers up to this long are read as the original reads them, where it rewrites numbers. */
const ALIASED_DIGITS = 4;

/** A normalizer, pre-tokenizer or decoder. */
const step = z.object({
  type: z.string(),
  pattern: z.record(z.string(), z.string()).optional(),
  behavior: z.string().optional(),
  content: z.string().optional(),
  individual_digits: z.boolean().optional(),
  add_prefix_space: z.boolean().optional(),
  use_regex: z.boolean().optional(),
  prepend_scheme: z.string().optional(),
});
const steps = z
  .union([
    z.object({ normalizers: z.array(step) }).transform(({ normalizers }) => normalizers),
    z.object({ pretokenizers: z.array(step) }).transform(({ pretokenizers }) => pretokenizers),
    step.transform((only) => [only]),
  ])
  .nullish()
  .transform((all) => all ?? []);

const modelType = z.object({ model: z.object({ type: z.string().default('BPE') }) });
const tokenizerFile = z.object({
  added_tokens: z
    .array(
      z.object({
        id: z.int(),
        content: z.string(),
        special: z.boolean().default(false),
        lstrip: z.boolean().default(false),
        rstrip: z.boolean().default(false),
      }),
    )
    .default([]),
  normalizer: steps,
  pre_tokenizer: steps,
  decoder: steps,
  model: z.object({
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((two) => two.join(' '))])),
    unk_token: z.string().nullish(),
    byte_fallback: z.boolean().nullish(),
    ignore_merges: z.boolean().nullish(),
  }),
});
type Definition = z.infer<typeof tokenizerFile>;

function wordsWith(numbers: string): string {
  return String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|${numbers}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;
}

/** By `tokenizer.ggml.pre`: how it splits text, and whether a word that is a token skips the merges. */
const PRE_TOKENIZERS = {
  'gpt-2': { splits: ['words'], ignoresMerges: false },
  smollm: { splits: ['digits', 'words'], ignoresMerges: false },
  qwen2: { splits: [wordsWith(String.raw`\p{N}`), 'bytes'], ignoresMerges: false },
  'llama-bpe': { splits: [wordsWith(String.raw`\p{N}{1,3}`), 'bytes'], ignoresMerges: true },
  dbrx: { splits: [wordsWith(String.raw`\p{N}{1,3}`), 'bytes'], ignoresMerges: false },
};

function splitOf(split: z.infer<typeof step>): string | undefined {
  if (split.type === 'Digits' && split.individual_digits) return 'digits';
  if (split.type === 'Split' && split.behavior === 'Isolated') return split.pattern?.Regex;
  if (split.type !== 'ByteLevel' || split.add_prefix_space) return undefined;
  return split.use_regex === false ? 'bytes' : 'words';
}

/** What depends on the kind of tokenizer. */
interface Kind {
  readonly metadata: Metadata;
  /** Of a token that is not an added one. */
  readonly typeOf: (token: string) => number;
  /** By text, the token that it is read as. */
  readonly aliases?: ReadonlyMap<string, number>;
  /** Whether a space is put before a prompt that starts with plain text. */
  readonly spacesStart?: boolean;
}

function byteLevel({ normalizer, pre_tokenizer, model }: Definition): Kind | undefined {
  const preTokenizer = {
    splits: pre_tokenizer.map(splitOf),
    ignoresMerges: model.ignore_merges ?? false,
  };
  const [pre] =
    Object.entries(PRE_TOKENIZERS).find(([, known]) => isEqual(known, preTokenizer)) ?? [];
  // llama.cpp leaves out NFC for every model. It changes only accents that are written apart.
  if (pre === undefined || normalizer.some(({ type }) => type !== 'NFC')) return undefined;
  return {
    metadata: {
      'tokenizer.ggml.model': 'gpt2',
      'tokenizer.ggml.pre': pre,
      'tokenizer.ggml.merges': model.merges,
    },
    typeOf: () => TOKEN_TYPES.normal,
  };
}

function sentencePiece(
  { normalizer, pre_tokenizer, model }: Definition,
  tokens: readonly string[],
): Kind | undefined {
  const spacing = [...normalizer, ...pre_tokenizer]
    .map(({ type, content, prepend_scheme }) => prepend_scheme ?? content ?? type)
    .join();
  const spacesEveryPart = spacing === `Prepend,${SPACE}`;
  if (!model.byte_fallback || !(spacesEveryPart || [SPACE, 'first', 'never'].includes(spacing)))
    return undefined;
  // It joins the pair that makes the token with the highest score, so an earlier merge scores higher.
  const ranks = new Map(
    model.merges.map((merge, rank) => [merge.replace(' ', ''), rank] as const).reverse(),
  );
  return {
    metadata: {
      'tokenizer.ggml.model': 'llama',
      'tokenizer.ggml.scores': Float32Array.from(
        tokens,
        (token) => -(ranks.get(token) ?? model.merges.length),
      ),
      'tokenizer.ggml.add_space_prefix': spacesEveryPart,
    },
    typeOf: (token) => (/^<0x[\dA-F]{2}>$/.test(token) ? TOKEN_TYPES.byte : TOKEN_TYPES.normal),
    spacesStart: spacing === 'first',
  };
}

/** What llama.cpp makes of a text with user-defined tokens alone: it takes out the longest first. */
function longestFirst(text: string, tokens: ReadonlyMap<string, number>): number[] {
  let parts: (string | number)[] = [text];
  const present = [...tokens].filter(([word]) => text.includes(word));
  for (const [word, token] of sortBy(present, [([{ length }]) => -length]))
    parts = parts.flatMap((part) =>
      typeof part === 'number'
        ? part
        : part.split(word).flatMap((rest, index) => (index > 0 ? [token, rest] : rest)),
    );
  return parts.filter((part) => typeof part === 'number');
}

/**
 * For `tiny`, whose tokens are whole words and numbers. llama.cpp finds them as user-defined
 * tokens, and drops what is left if its characters are no tokens: as `tiny` drops
 * punctuation. It cannot rewrite large numbers, so each gets a token that stands for the rewritten one.
 */
function wholeWords(
  { decoder, model }: Definition,
  checkpoint: Checkpoint,
  example: readonly ChatMessage[] | undefined,
): Kind | undefined {
  const { tokenizer } = checkpoint;
  if (model.merges.length > 0 || decoder.map(({ type }) => type).join() !== 'Fuse')
    return undefined;
  const numbers = range(1, ALIASED_DIGITS + 1).flatMap((digits) =>
    range(10 ** digits).map((number) => String(number).padStart(digits, '0')),
  );
  const aliases = new Map<string, number>();
  for (const number of numbers) {
    const [token, second] = tokenizer.encode(number);
    if (token !== undefined && second === undefined && !Object.hasOwn(model.vocab, number))
      aliases.set(number, token);
  }
  const prompt = example ? tokenizer.render(example) : '';
  const ownTokens = tokenizer.encode(prompt);
  // A word that the model never saw has no token to find, and no learnt meaning either.
  const isKnown = !ownTokens.includes(model.vocab[model.unk_token ?? ''] ?? NaN);
  const tokens = new Map([...Object.entries(model.vocab), ...aliases]);
  if (isKnown && !isEqual(longestFirst(prompt, tokens), ownTokens))
    throw notForGguf(checkpoint, 'a template whose spaces are tokens only in some places');
  return {
    metadata: {
      'tokenizer.ggml.model': 'gpt2',
      'tokenizer.ggml.pre': 'gpt-2',
      // No text is left to merge, but the list may not be empty.
      'tokenizer.ggml.merges': ['0 0'],
    },
    typeOf: () => TOKEN_TYPES.userDefined,
    aliases,
  };
}

export interface Vocabulary {
  readonly metadata: Metadata;
  /** For each token past the model's own, the token that it is read as. None may be written. */
  readonly aliases: readonly number[];
  /** What must come before the chat template's text. */
  readonly lead: string;
  /** The texts of the tokens that end an answer. */
  readonly stops: readonly string[];
}

export function notForGguf({ files }: Checkpoint, what: string): GreenforkError {
  return new GreenforkError(
    'bad-model',
    `${files.label} has ${what}, which llama.cpp would compute otherwise. Pass --format merged and run that with vLLM, or use \`greenfork serve\`.`,
  );
}

/** Refuses a tokenizer whose tokens llama.cpp would not give. `example` is a chat like those that the model reads. */
export function vocabularyOf(
  checkpoint: Checkpoint,
  example: readonly ChatMessage[] | undefined,
): Vocabulary {
  const { files, architecture, tokenizer } = checkpoint;
  const { type } = jsonOf(files, 'tokenizer.json', modelType).model;
  if (type !== 'BPE') throw notForGguf(checkpoint, `a tokenizer of the type ${type}`);
  const definition = jsonOf(files, 'tokenizer.json', tokenizerFile);
  const { added_tokens: added, model } = definition;
  const addedById = new Map(added.map((token) => [token.id, token]));
  const texts = new Map(Object.entries(model.vocab).map(([text, id]) => [id, text]));
  for (const { id, content } of added) texts.set(id, content);
  // A model may have more outputs than its tokenizer has tokens.
  const tokens = range(architecture.vocabulary).map((id) => texts.get(id) ?? `[PAD${id}]`);

  const kind =
    byteLevel(definition) ??
    sentencePiece(definition, tokens) ??
    wholeWords(definition, checkpoint, example);
  if (!kind) {
    const known = "GPT-2's, SmolLM's, Qwen's, Llama 2's or Llama 3's";
    throw notForGguf(checkpoint, `a tokenizer that does not split text like ${known}`);
  }
  const prompt = tokenizer.render([{ role: 'user', content: '?' }]);
  const strips = added.find(
    (token) => (token.lstrip || token.rstrip) && prompt.includes(token.content),
  );
  if (strips) throw notForGguf(checkpoint, `a token ${strips.content} that strips spaces`);

  const typeOf = (text: string, id: number): number => {
    if (!texts.has(id)) return TOKEN_TYPES.unused;
    if (text === model.unk_token && !tokenizer.stops.includes(id)) return TOKEN_TYPES.unknown;
    const token = addedById.get(id);
    if (!token) return kind.typeOf(text);
    return token.special ? TOKEN_TYPES.control : TOKEN_TYPES.userDefined;
  };
  const aliases = [...(kind.aliases ?? [])];
  const startsPlainly = !added.some(({ content }) => prompt.startsWith(content));
  const lead = kind.spacesStart && startsPlainly && !prompt.startsWith(' ') ? ' ' : '';
  const settings = Object.entries(tokenizer.variables).map(
    ([name, value]) => `{% set ${name} = ${JSON.stringify(value)} %}`,
  );
  const stops = tokenizer.stops.filter((id) => id < tokens.length);
  const [, endOfTurn, endOfMessage] = stops;
  const start = tokens.indexOf(String(tokenizer.variables.bos_token));
  return {
    metadata: {
      ...kind.metadata,
      'tokenizer.ggml.tokens': [...tokens, ...aliases.map(([text]) => text)],
      'tokenizer.ggml.token_type': Int32Array.from([
        ...tokens.map(typeOf),
        ...aliases.map(() => TOKEN_TYPES.userDefined),
      ]),
      'tokenizer.ggml.bos_token_id': uint32(start < 0 ? tokenizer.endOfText : start),
      'tokenizer.ggml.eos_token_id': uint32(tokenizer.endOfText),
      ...(endOfTurn !== undefined && { 'tokenizer.ggml.eot_token_id': uint32(endOfTurn) }),
      ...(endOfMessage !== undefined && { 'tokenizer.ggml.eom_token_id': uint32(endOfMessage) }),
      // The chat template writes all that the model was trained with.
      'tokenizer.ggml.add_bos_token': false,
      'tokenizer.ggml.add_eos_token': false,
      'tokenizer.chat_template': [...settings, lead && `{{ '${lead}' }}`, tokenizer.source].join(
        '',
      ),
    },
    aliases: aliases.map(([, token]) => token),
    lead,
    stops: stops.map((id) => at(tokens, id)),
  };
}
