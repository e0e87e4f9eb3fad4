import { Template } from '@huggingface/jinja';
import { Tokenizer } from '@huggingface/tokenizers';
import * as z from 'zod';
import { GreenforkError, messageOf } from '../../base/errors.ts';
import { afterOpening, thoughtOpenedBy } from '../../base/thinking.ts';
import type { Architecture } from './architecture.ts';
import { damaged, has, jsonOf, type ModelFiles, textOf } from './files/model-files.ts';

/** No token is longer, so a text with more characters than this for each place cannot fit. */
const MAX_TOKEN_CHARACTERS = 256;

export type Tokens = readonly number[];

export interface ChatMessage {
  readonly role: 'system' | 'user' | 'assistant';
  readonly content: string;
}

const specialToken = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .nullish();

const tokenizerConfig = z.looseObject({
  chat_template: z
    .union([
      z.string(),
      z
        .array(z.object({ name: z.string(), template: z.string() }))
        .transform((all) => all.find(({ name }) => name === 'default')?.template),
    ])
    .nullish(),
  bos_token: specialToken,
  eos_token: specialToken,
  pad_token: specialToken,
  unk_token: specialToken,
});

const generationConfig = z.object({ eos_token_id: z.union([z.int(), z.array(z.int())]).nullish() });

/** A Hugging Face tokenizer with its chat template. */
export class ChatTokenizer {
  /** What ends an answer that is taught. */
  readonly endOfText: number;
  /** That, and whatever else ends an answer that is written. */
  readonly stops: readonly number[];
  /** The chat template, as Jinja. */
  readonly source: string;
  /** What the chat template is given besides a chat. */
  readonly variables: Readonly<Record<string, unknown>>;
  private readonly tokenizer: Tokenizer;
  private readonly template: Template;
  private opening: string | undefined;

  constructor(
    private readonly files: ModelFiles,
    private readonly limits: Pick<Architecture, 'context' | 'vocabulary'>,
  ) {
    const optional = <T>(name: string, schema: z.ZodType<T>): T | undefined =>
      has(files, name) ? jsonOf(files, name, schema) : undefined;
    const definition = jsonOf(files, 'tokenizer.json', z.looseObject({ model: z.looseObject({}) }));
    const config = {
      ...optional('special_tokens_map.json', tokenizerConfig),
      ...jsonOf(files, 'tokenizer_config.json', tokenizerConfig),
    };
    const templateFile = has(files, 'chat_template.jinja') && 'chat_template.jinja';
    const template = templateFile ? textOf(files, templateFile) : config.chat_template;
    if (!template) {
      const message = `${files.label} has no chat template. Use its Instruct version, or give it a file chat_template.jinja.`;
      throw new GreenforkError('bad-model', message);
    }
    this.tokenizer = this.built('tokenizer.json', () => new Tokenizer(definition, config));
    // Jinja reads every kind of line end as one kind.
    this.source = template.replace(/\r\n?/g, '\n');
    this.template = this.built(
      templateFile || 'tokenizer_config.json',
      () => new Template(this.source),
    );
    const { bos_token, eos_token, pad_token, unk_token } = config;
    const endOfText = this.tokenizer.token_to_id(eos_token ?? '');
    if (endOfText === undefined || endOfText >= limits.vocabulary)
      throw damaged(files, 'tokenizer_config.json', 'its eos_token is not a token of the model');
    this.endOfText = endOfText;
    const others = optional('generation_config.json', generationConfig)?.eos_token_id ?? [];
    this.stops = [...new Set([endOfText, others].flat())];
    const specials = Object.entries({ bos_token, eos_token, pad_token, unk_token });
    this.variables = {
      ...Object.fromEntries(specials.filter(([, token]) => token)),
      // Qwen3 would otherwise think aloud before it answers.
      enable_thinking: false,
      // Llama 3.2 would otherwise be told today's date, and no run could be repeated.
      date_string: '26 Jul 2024',
    };
  }

  /** Refuses a chat that leaves fewer than `room` tokens of the context for its answer. */
  encodePrompt(messages: readonly ChatMessage[], room = 0): number[] {
    const { context } = this.limits;
    const text = this.render(messages);
    const tokens = text.length > context * MAX_TOKEN_CHARACTERS ? undefined : this.encode(text);
    if (tokens && tokens.length >= 2 && tokens.length + room <= context) return tokens;
    const start = JSON.stringify(messages.at(-1)?.content.slice(0, 40));
    const length = tokens ? `${tokens.length} tokens` : `${text.length} characters`;
    const answer = room > 0 ? `, its answer may have ${room}` : '';
    const message = `The prompt that starts with ${start} has ${length}${answer}, and the model reads from 2 up to ${context} tokens. Use shorter prompts.`;
    throw new GreenforkError('bad-state', message);
  }

  /** Where the chat template opens a thought, the answer goes on with it or else closes it. */
  encodeAnswer(text: string): number[] {
    return [...this.encode(afterOpening(this.openedThought, text)), this.endOfText];
  }

  /**
   * An answer as it is graded. If it was cut off, and the chat template opened a thought, it starts
   * with that marker, so that its thinking cannot pass for an answer.
   */
  decodeAnswer(tokens: Tokens): string {
    const text = this.decodeVerbatim(tokens);
    return this.isWhole(tokens) ? text : this.openedThought + text;
  }

  /** Whether the model ended an answer itself. */
  isWhole(tokens: Tokens): boolean {
    return this.stops.includes(tokens.at(-1) ?? NaN);
  }

  /** Special tokens other than a final stop stay visible: they spoil an answer. */
  decodeVerbatim(tokens: Tokens): string {
    const text = this.isWhole(tokens) ? tokens.slice(0, -1) : tokens;
    // A model may have more outputs than its tokenizer has tokens.
    const known = text.filter((token) => this.tokenizer.id_to_token(token) !== undefined);
    const options = { skip_special_tokens: false, clean_up_tokenization_spaces: false };
    return known.length === 0 ? '' : this.tokenizer.decode(known, options);
  }

  private get openedThought(): string {
    return (this.opening ??= thoughtOpenedBy(this.render([{ role: 'user', content: '?' }])));
  }

  private built<T>(file: string, build: () => T): T {
    try {
      return build();
    } catch (error) {
      throw damaged(this.files, file, messageOf(error));
    }
  }

  render(messages: readonly ChatMessage[]): string {
    try {
      return this.template.render({ ...this.variables, messages, add_generation_prompt: true });
    } catch (error) {
      const message = `The chat template of ${this.files.label} refuses these messages: ${messageOf(error)}`;
      throw new GreenforkError('bad-state', message);
    }
  }

  encode(text: string): number[] {
    const { ids } = this.tokenizer.encode(text, { add_special_tokens: false });
    const stray = ids.find((token) => !(token < this.limits.vocabulary));
    if (stray === undefined) return ids;
    const fault = `it gives the token ${stray}, and the model has ${this.limits.vocabulary}`;
    throw damaged(this.files, 'tokenizer.json', fault);
  }
}
