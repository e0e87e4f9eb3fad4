import { Template } from '@huggingface/jinja';
import { Tokenizer } from '@huggingface/tokenizers';
import { z } from 'zod';
import { GreenforkError } from '../base/errors.ts';

/** Attention needs memory by the square of a prompt's length. */
const MAX_PROMPT_TOKENS = 512;

export interface ChatMessage {
  readonly role: 'system' | 'user';
  readonly content: string;
}

export const tokenizerConfig = z.looseObject({ chat_template: z.string(), eos_token: z.string() });

/** The contents of Hugging Face's `tokenizer.json` and `tokenizer_config.json`. */
export interface TokenizerFiles {
  readonly definition: object;
  readonly config: z.infer<typeof tokenizerConfig>;
}

export class ChatTokenizer {
  readonly endOfText: number;
  private readonly tokenizer: Tokenizer;
  private readonly template: Template;

  constructor(readonly files: TokenizerFiles) {
    this.tokenizer = new Tokenizer(files.definition, files.config);
    this.template = new Template(files.config.chat_template);
    const endOfText = this.tokenizer.token_to_id(files.config.eos_token);
    if (endOfText === undefined) throw new Error(`${files.config.eos_token} is not a token`);
    this.endOfText = endOfText;
  }

  encodePrompt(messages: readonly ChatMessage[]): number[] {
    const tokens = this.encode(this.template.render({ messages, add_generation_prompt: true }));
    if (tokens.length <= MAX_PROMPT_TOKENS) return tokens;
    const start = JSON.stringify(messages.at(-1)?.content.slice(0, 40));
    const message = `The prompt that starts with ${start} has ${tokens.length} tokens, and the model reads up to ${MAX_PROMPT_TOKENS}. Use shorter prompts.`;
    throw new GreenforkError('bad-state', message);
  }

  encodeAnswer(text: string): number[] {
    return [...this.encode(text), this.endOfText];
  }

  /** Special tokens other than the final end of text stay visible: they spoil an answer. */
  decodeAnswer(tokens: readonly number[]): string {
    const text = tokens.at(-1) === this.endOfText ? tokens.slice(0, -1) : [...tokens];
    const options = { skip_special_tokens: false, clean_up_tokenization_spaces: false };
    return text.length === 0 ? '' : this.tokenizer.decode(text, options);
  }

  private encode(text: string): number[] {
    return this.tokenizer.encode(text, { add_special_tokens: false }).ids;
  }
}
