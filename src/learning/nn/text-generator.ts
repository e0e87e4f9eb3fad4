import { setImmediate as yieldToEvents } from 'node:timers/promises';
import * as tf from '@tensorflow/tfjs';
import DataLoader from 'dataloader';
import { attempt, isEqual, sum } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { at } from '../../base/collections.ts';
import { contentId } from '../../base/hash.ts';
import { hostMemory } from '../../base/programs.ts';
import { type Architecture, isSmall } from './architecture.ts';
import { type EncodedChat, isCloseCall, passesOf } from './batching.ts';
import { type Decoding, type Groups, PromptBatch, sharedPrefixOf } from './completions.ts';
import { chooseDevice, type Requirements, describeDevice } from './devices/choice.ts';
import { type Device, onDevice } from './devices/current.ts';
import type { DeviceChoice } from '../settings.ts';
import { type Fetching, openModel, type StoredModel } from './files/stored-model.ts';
import { fingerprintOf } from './files/checkpoint.ts';
import { DESCRIPTION_FILES, has, hashOf, type ModelFiles } from './files/model-files.ts';
import { scoped, withoutGradient } from './gradients.ts';
import { maxAnswerTokens, loadWeights } from './language-model.ts';
import { type Context, type Llama, readPrompts, withPrompts } from './llama.ts';
import { memoryNeed, ONE_QUESTION } from './memory.ts';
import { type Chooser, likeliest } from './sampling.ts';
import type { ChatMessage, ChatTokenizer, Tokens } from './tokenizer.ts';

/** What a GPU's driver takes for each process, besides its tensors. */
const GPU_PROCESS_BYTES = 2 ** 29;

/** More than the decisions of an hour of a city. Each takes a few hundred bytes. */
const REMEMBERED_REPLIES = 50_000;

export interface Request {
  readonly messages: readonly ChatMessage[];
  /** Likely replies. They change no reply, and make those quicker. */
  readonly expected?: readonly string[];
  /** By default, one more than the longest expected reply has. */
  readonly maxTokens?: number | undefined;
  readonly choose?: Chooser;
  /** Sees the reply so far after each token, and ends it by returning false. */
  readonly shouldContinue?: (text: string) => boolean | Promise<boolean>;
}

export interface Reply {
  /** As it is graded: see `decodeAnswer`. */
  readonly text: string;
  readonly verbatim: string;
  readonly promptTokens: number;
  readonly replyTokens: number;
  /** Whether the model ended it. */
  readonly isWhole: boolean;
}

/** What answering one short question asks of a device. */
export function inferenceRequirements(architecture: Architecture, label: string): Requirements {
  return { label, isSmall: isSmall(architecture), need: memoryNeed(architecture, ONE_QUESTION) };
}

/** A language model that replies to chats. Its weights are loaded for the first. */
export class TextGenerator {
  private model: Llama | undefined;
  /** The tokens of the latest system message, which most chats share. */
  private prefix: { system: string; tokens: Tokens } | undefined;
  /** The keys and values of such tokens. */
  private prefixCache: { tokens: Tokens; context: Context } | undefined;

  /** Gathers the requests that are made together, and remembers their replies. */
  private readonly likeliestReplies = new DataLoader<Request, Reply, string>(
    (requests) => this.replyToAll(requests),
    {
      cacheKeyFn: ({ messages, expected, maxTokens }) =>
        contentId({ messages, expected, maxTokens }),
      cacheMap: new LRUCache<string, Promise<Reply>>({ max: REMEMBERED_REPLIES }),
    },
  );

  private constructor(
    private readonly stored: StoredModel,
    private readonly device: Device,
  ) {}

  static async open(
    files: ModelFiles,
    choice: DeviceChoice,
    watch?: Fetching['watch'],
  ): Promise<TextGenerator> {
    const check = (architecture: Architecture, label: string): Promise<Device> =>
      chooseDevice(choice, inferenceRequirements(architecture, label));
    const stored = await openModel(files, { check, watch });
    return new TextGenerator(stored, await check(stored.checkpoint.architecture, files.label));
  }

  get runsOn(): string {
    return describeDevice(this.device);
  }

  /** Of the memory that all processes on its device share. */
  get memoryShare(): number {
    const { weights, working } = memoryNeed(this.stored.checkpoint.architecture, ONE_QUESTION);
    const { isGpu, memory } = this.device;
    // Where a GPU's memory is not known, it may be the host's. Each process has a wasm heap of its own.
    if (!isGpu || memory === Infinity) return (weights + working) / hostMemory();
    return (weights + working + GPU_PROCESS_BYTES) / memory;
  }

  /** For an adapter: an id of all the files of the model under it. */
  baseId(): string | undefined {
    const { checkpoint, lora, base } = this.stored;
    if (!lora) return undefined;
    const { files } = checkpoint;
    const described = DESCRIPTION_FILES.filter((name) => has(files, name));
    return contentId([
      base?.fingerprint ?? fingerprintOf(checkpoint),
      ...described.map((name) => hashOf(files, name)),
    ]);
  }

  /** In tokens: how long a reply to a chat can be. */
  maxTokensAfter(messages: readonly ChatMessage[]): number {
    return (
      this.stored.checkpoint.architecture.context - this.tokenizer.encodePrompt(messages, 1).length
    );
  }

  /** Loads the weights now. */
  async warmUp(): Promise<void> {
    await onDevice(this.device, () => this.loaded());
  }

  /**
   * Requests without `choose` and `shouldContinue` that are made in one turn of the event loop share
   * their passes. Each gets the reply that it would get alone.
   */
  async reply(request: Request): Promise<Reply> {
    const { choose, shouldContinue } = request;
    if (!choose && !shouldContinue) return this.likeliestReplies.load(request);
    const chat = this.encode(request);
    const decoding = {
      choose: choose ?? likeliest,
      ...(shouldContinue && {
        shouldContinue: (groups: Groups) =>
          shouldContinue(this.tokenizer.decodeVerbatim(groups.flat(2))),
      }),
    };
    return at(await onDevice(this.device, () => this.write([chat], decoding)), 0);
  }

  /** For each of some replies to a chat, the log-probability that the model writes it and then stops. */
  async logProbabilities(
    messages: readonly ChatMessage[],
    replies: readonly string[],
  ): Promise<number[]> {
    const { prompt, prefix, drafts } = this.encode({ messages, expected: replies });
    const byToken = await onDevice(this.device, async () => {
      const model = await this.loaded();
      const start = this.prefixCacheOf(model, prefix);
      return scoped(() =>
        withoutGradient(() =>
          new PromptBatch(model, [prompt], start).score([drafts]).chosen.data(),
        ),
      );
    });
    let end = 0;
    return drafts.map(({ length }) => sum([...byToken.subarray(end, (end += length))]));
  }

  /** Frees the device's memory, once the replies under way are written. */
  async close(): Promise<void> {
    // Requests that are being gathered get in line first.
    await yieldToEvents();
    await onDevice(this.device, () => {
      tf.dispose([this.model?.weights, this.prefixCache?.context.layers]);
      this.model = undefined;
      this.prefixCache = undefined;
    });
  }

  private get tokenizer(): ChatTokenizer {
    return this.stored.checkpoint.tokenizer;
  }

  private async loaded(): Promise<Llama> {
    const { architecture, tensors } = this.stored.checkpoint;
    return (this.model ??= { architecture, weights: await loadWeights(tensors, this.stored.lora) });
  }

  private encode({ messages, expected = [], ...request }: Request): EncodedChat {
    const drafts = expected.map((text) => this.tokenizer.encodeAnswer(text));
    const maxTokens = request.maxTokens ?? maxAnswerTokens([drafts]);
    const prompt = this.tokenizer.encodePrompt(messages, maxTokens);
    return { prompt, prefix: this.prefixOf(at(messages, 0), prompt), drafts, maxTokens };
  }

  /** It depends on the system message alone, so that no reply depends on those before it. */
  private prefixOf(first: ChatMessage, prompt: Tokens): Tokens {
    if (first.role !== 'system' || isSmall(this.stored.checkpoint.architecture)) return [];
    if (this.prefix?.system !== first.content) {
      const probes = ['a', '{'].map((content) =>
        this.tokenizer.encodePrompt([first, { role: 'user', content }]),
      );
      this.prefix = { system: first.content, tokens: sharedPrefixOf(probes) };
    }
    const { tokens } = this.prefix;
    return sharedPrefixOf([prompt, [...tokens, 0, 0]]).length === tokens.length ? tokens : [];
  }

  private prefixCacheOf(model: Llama, tokens: Tokens): Context | undefined {
    if (tokens.length === 0) return undefined;
    if (!this.prefixCache || !isEqual(this.prefixCache.tokens, tokens)) {
      const context = readPrompts(model, withPrompts([tokens]));
      tf.dispose(this.prefixCache?.context.layers);
      this.prefixCache = { tokens, context };
    }
    return this.prefixCache.context;
  }

  /** A request that is refused, such as for its length, fails alone. */
  private async replyToAll(requests: readonly Request[]): Promise<(Reply | Error)[]> {
    const encoded = requests.map((request) =>
      attempt<EncodedChat, Error>(() => this.encode(request)),
    );
    const chats = encoded.flatMap(([, chat]) => chat ?? []);
    const passes = passesOf(this.stored.checkpoint.architecture, chats);
    const written = await Promise.all(
      passes.map((pass) => onDevice(this.device, () => this.writeLikeliest(pass))),
    );
    const ordered = passes.flat();
    const replies = written.flat();
    return encoded.map(([error, chat]) => error ?? at(replies, ordered.indexOf(chat)));
  }

  /** Where a batch's rounding could have decided a token, that chat is answered again by itself. */
  private async writeLikeliest(chats: readonly EncodedChat[]): Promise<Reply[]> {
    // Passes that wait in line would otherwise hold up a cancel until the last.
    await yieldToEvents();
    const unsure = new Set<number>();
    const replies = await this.write(chats, {
      choose(probabilities, row) {
        const token = likeliest(probabilities);
        if (chats.length > 1 && isCloseCall(probabilities, token)) unsure.add(row);
        return token;
      },
    });
    for (const row of unsure) replies[row] = at(await this.writeLikeliest([at(chats, row)]), 0);
    return replies;
  }

  /** The chats have the same prefix, `maxTokens` and number of drafts. Call it on the device. */
  private async write(
    chats: readonly EncodedChat[],
    decoding: Pick<Decoding, 'choose' | 'shouldContinue'>,
  ): Promise<Reply[]> {
    const { tokenizer } = this;
    const { prefix, drafts, maxTokens } = at(chats, 0);
    const prompts = chats.map(({ prompt }) => prompt);
    const model = await this.loaded();
    const start = this.prefixCacheOf(model, prefix);
    const groups = await scoped(() =>
      new PromptBatch(model, prompts, start).generate({
        ...decoding,
        groupSize: 1,
        maxTokens,
        stops: tokenizer.stops,
        ...(drafts.length > 0 && { drafts: chats.map((chat) => chat.drafts) }),
      }),
    );
    return groups.flat().map((tokens, row) => ({
      text: tokenizer.decodeAnswer(tokens),
      verbatim: tokenizer.decodeVerbatim(tokens),
      promptTokens: at(prompts, row).length,
      replyTokens: tokens.length,
      isWhole: tokenizer.isWhole(tokens),
    }));
  }
}
