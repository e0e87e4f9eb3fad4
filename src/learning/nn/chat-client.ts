import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import * as z from 'zod';
import { at } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import { dialectAfter, fieldsIn, FIRST_DIALECT, type Sampling } from './chat-dialect.ts';
import { type Connection, type Failure, request } from './chat-request.ts';
import type { ChatMessage } from './tokenizer.ts';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 20_000;
const LONGEST_ASKED_PAUSE_MS = 120_000;

const CHAT_ROUTE = '/chat/completions';

/** The server is well, and will never take that chat. */
export class ChatTooLong extends GreenforkError {}

const modelList = z.object({ data: z.array(z.object({ id: z.string() })) });

/** Thinking is in parts of other types, or beside it in `reasoning_content` or `reasoning`. */
const finalAnswer = z.union([
  z.string(),
  z
    .array(z.object({ type: z.string(), text: z.unknown().optional() }))
    .transform((parts) =>
      parts.flatMap(({ type, text }) => (type === 'text' ? text : [])).join(''),
    ),
]);
const completion = z.object({
  choices: z
    .array(
      z.object({
        message: z.object({ content: finalAnswer.nullish() }),
        finish_reason: z.string().nullish(),
      }),
    )
    .min(1),
  usage: z
    .object({ prompt_tokens: z.int(), completion_tokens: z.int() })
    .optional()
    .catch(undefined),
});

export interface ClientSettings extends Connection {
  /** Tries after the first. */
  readonly retries: number;
  /** The most requests under way at once. */
  readonly parallel: number;
  /** Hears what the user should know, each time that it happens. */
  readonly notify?: ((message: string) => void) | undefined;
}

export type CompletionRequest = Partial<Sampling> & {
  readonly model: string;
  readonly maxTokens: number;
};

export interface ServerReply {
  /** Without thinking that the server has set apart. */
  readonly text: string;
  /** Who ended it: the model, the limit on tokens, or the server, as with a content filter. */
  readonly endedBy: 'model' | 'limit' | 'server';
  /** Not every server counts them. */
  readonly usage: z.infer<typeof completion>['usage'];
  /** Of the try that succeeded. */
  readonly seconds: number;
}

/** By `finish_reason`. Servers have many words for a reply that is whole. */
const ENDINGS = new Map<unknown, ServerReply['endedBy']>([
  ['length', 'limit'],
  ['model_length', 'limit'],
  ['content_filter', 'server'],
  ['abort', 'server'],
  ['error', 'server'],
]);

/** A client of a server with OpenAI's routes, such as vLLM, llama.cpp, Ollama or `greenfork serve`. */
export class ChatClient {
  private readonly queue: PQueue;
  private calls = 0;
  private dialect = FIRST_DIALECT;
  /** The latest failure that outlasted its retries. */
  private outage: GreenforkError | undefined;

  constructor(private readonly settings: ClientSettings) {
    this.queue = new PQueue({ concurrency: settings.parallel });
  }

  get url(): string {
    return this.settings.url;
  }

  async models(): Promise<string[]> {
    const result = await this.call('/models', modelList);
    if ('kind' in result) throw this.errorOf('/models', result);
    return result.value.data.map(({ id }) => id);
  }

  /** By default the likeliest reply, as far as a server can be told to give it. */
  async ask(
    { model, maxTokens, mayThink = false, temperature = 0, seed = 0 }: CompletionRequest,
    messages: readonly ChatMessage[],
  ): Promise<ServerReply> {
    let { dialect } = this;
    for (;;) {
      const fields = fieldsIn(dialect, { maxTokens, mayThink, temperature, seed });
      const result = await this.call(CHAT_ROUTE, completion, { model, messages, ...fields });
      if ('kind' in result && result.kind !== 'cut-off') {
        const next = result.kind === 'invalid' && dialectAfter(dialect, result.text ?? '');
        if (!next) throw this.errorOf(CHAT_ROUTE, result);
        dialect = next;
        continue;
      }
      // Only a dialect that worked is kept, since a refusal for another cause may quote every field.
      this.dialect = dialect;
      if (!('temperature' in fields))
        this.settings.notify?.(`${model} takes no temperature, so its answers may not repeat.`);
      if ('kind' in result) return { text: '', endedBy: 'limit', usage: undefined, seconds: 0 };
      const { message, finish_reason } = at(result.value.choices, 0);
      return {
        text: message.content ?? '',
        endedBy: ENDINGS.get(finish_reason) ?? 'model',
        usage: result.value.usage,
        seconds: result.seconds,
      };
    }
  }

  /** Gives a failure that no retry would mend, and throws one that retries did not. */
  private async call<T>(
    route: string,
    schema: z.ZodType<T>,
    body?: object,
  ): Promise<{ value: T; seconds: number } | Failure> {
    const { queue, settings, outage: earlierOutage } = this;
    const priority = -this.calls++;
    let tries = 0;
    // A pause keeps its place in the queue, so that the server gets the rest that it asks for.
    const attempt = async (): Promise<{ value: T; seconds: number } | Failure | undefined> => {
      // Those that waited behind a failure would each take as long to fail.
      if (this.outage && this.outage !== earlierOutage) throw this.outage;
      const { concurrency } = queue;
      const result = await request(settings, route, schema, body);
      if (!('kind' in result) || !['busy', 'overloaded', 'passing'].includes(result.kind))
        return result;
      // Our own other requests may be the cause, and then the try does not count.
      const isCrowded = result.kind !== 'passing' && concurrency > 1 && queue.pending > 1;
      if (isCrowded) queue.concurrency = Math.min(queue.concurrency, Math.ceil(concurrency / 2));
      if (!isCrowded && result.kind !== 'busy' && ++tries > settings.retries) {
        this.outage = this.errorOf(route, result, tries);
        throw this.outage;
      }
      await this.pause(tries, result.pauseMs);
      return undefined;
    };
    for (;;) {
      const result = await queue.add(attempt, { priority });
      if (result) return result;
    }
  }

  private async pause(tries: number, askedMs = 0): Promise<void> {
    const { signal } = this.settings;
    const backoffMs = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (tries - 1));
    const pauseMs = Math.max(backoffMs, Math.min(LONGEST_ASKED_PAUSE_MS, askedMs));
    await sleep(pauseMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }

  private errorOf(route: string, { kind, fault, hint }: Failure, tries = 1): GreenforkError {
    const after = tries > 1 ? ` after ${tries} tries` : '';
    return new (kind === 'too-long' ? ChatTooLong : GreenforkError)(
      'model-server',
      `${this.url}${route} failed${after}: ${fault}. ${hint}`,
    );
  }
}
