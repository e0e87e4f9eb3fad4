import * as tf from '@tensorflow/tfjs';
import { at } from '../../base/collections.ts';
import { contentId } from '../../base/hash.ts';
import { hostMemory } from '../../base/programs.ts';
import { type Architecture, isSmall } from './architecture.ts';
import { type Decoding, PromptBatch, sharedStartOf } from './completions.ts';
import { chooseDevice, type Requirements, describeDevice } from './devices/choice.ts';
import { type Device, onDevice } from './devices/current.ts';
import type { DeviceChoice } from '../settings.ts';
import { type Fetching, openModel, type StoredModel } from './files/stored-model.ts';
import { fingerprintOf } from './files/checkpoint.ts';
import { DESCRIPTION_FILES, has, hashOf, type ModelFiles } from './files/model-files.ts';
import { scoped } from './gradients.ts';
import { maxAnswerTokens, loadWeights } from './language-model.ts';
import { type Context, type Llama, readPrompts, withPrompts } from './llama.ts';
import { memoryNeed, ONE_QUESTION } from './memory.ts';
import { type Chooser, likeliest } from './sampling.ts';
import type { ChatMessage, ChatTokenizer, Tokens } from './tokenizer.ts';

/** What a GPU's driver takes for each process, besides its tensors. */
const GPU_PROCESS_BYTES = 2 ** 29;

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

/** A language model that replies to chats, one at a time. Its weights are loaded for the first. */
export class TextGenerator {
  private model: Llama | undefined;
  /** What the model has read of the latest system message, which most chats share. */
  private opening: { system: string; tokens: Tokens; context: Context | undefined } | undefined;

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

  async reply({
    messages,
    expected = [],
    choose = likeliest,
    shouldContinue,
    ...request
  }: Request): Promise<Reply> {
    const { tokenizer } = this;
    const drafts = [expected.map((text) => tokenizer.encodeAnswer(text))];
    const maxTokens = request.maxTokens ?? maxAnswerTokens(drafts);
    const prompt = tokenizer.encodePrompt(messages, maxTokens);
    const decoding: Decoding = {
      groupSize: 1,
      maxTokens,
      stops: tokenizer.stops,
      choose,
      ...(expected.length > 0 && { drafts }),
      ...(shouldContinue && {
        shouldContinue: (groups) => shouldContinue(tokenizer.decodeVerbatim(groups.flat(2))),
      }),
    };
    const groups = await onDevice(this.device, async () => {
      const model = await this.loaded();
      const start = this.startOf(model, at(messages, 0), prompt);
      return scoped(() => new PromptBatch(model, [prompt], start).generate(decoding));
    });
    const tokens = groups.flat(2);
    return {
      text: tokenizer.decodeAnswer(tokens),
      verbatim: tokenizer.decodeVerbatim(tokens),
      promptTokens: prompt.length,
      replyTokens: tokens.length,
      isWhole: tokenizer.isWhole(tokens),
    };
  }

  /** Frees the device's memory, once the replies under way are written. */
  close(): Promise<void> {
    return onDevice(this.device, () => {
      tf.dispose([this.model?.weights, this.opening?.context?.layers]);
      this.model = undefined;
      this.opening = undefined;
    });
  }

  private get tokenizer(): ChatTokenizer {
    return this.stored.checkpoint.tokenizer;
  }

  private async loaded(): Promise<Llama> {
    const { architecture, tensors } = this.stored.checkpoint;
    return (this.model ??= { architecture, weights: await loadWeights(tensors, this.stored.lora) });
  }

  /** It depends on the system message alone, so that no reply depends on those before it. */
  private startOf(model: Llama, first: ChatMessage, prompt: Tokens): Context | undefined {
    if (first.role !== 'system' || isSmall(model.architecture)) return undefined;
    if (this.opening?.system !== first.content) {
      const probes = ['a', '{'].map((content) =>
        this.tokenizer.encodePrompt([first, { role: 'user', content }]),
      );
      const tokens = sharedStartOf(probes);
      const context = tokens.length > 0 ? readPrompts(model, withPrompts([tokens])) : undefined;
      tf.dispose(this.opening?.context?.layers);
      this.opening = { system: first.content, tokens, context };
    }
    const { tokens, context } = this.opening;
    return sharedStartOf([prompt, [...tokens, 0, 0]]).length === tokens.length
      ? context
      : undefined;
  }
}
