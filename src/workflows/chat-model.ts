/** A fixed model, here or on a server: the executor of a workflow's calls, or a writer. */
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { sum } from 'es-toolkit';
import * as z from 'zod';
import { GreenforkError } from '../base/errors.ts';
import { contentId } from '../base/hash.ts';
import { storedName } from '../base/paths.ts';
import { seededRandom } from '../base/random.ts';
import { ChatTooLong } from '../learning/nn/chat-client.ts';
import { hashOf } from '../learning/nn/files/model-files.ts';
import { nucleusSampler } from '../learning/nn/sampling.ts';
import {
  isServerAddress,
  onlyModelOf,
  parseServerAddress,
  serverAt,
  serverOptions,
} from '../learning/nn/server-address.ts';
import type { ChatMessage } from '../learning/nn/tokenizer.ts';
import type { ModelRuntime } from '../signals/models/model-policy.ts';

/** For a server that does not count them. */
const CHARACTERS_PER_TOKEN = 4;

const fragment = z.strictObject(serverOptions);

export interface Sampling {
  readonly maxTokens: number;
  readonly temperature: number;
  readonly seed: number;
}

export interface ChatReply {
  readonly text: string;
  readonly promptTokens: number;
  readonly replyTokens: number;
  readonly seconds: number;
}

export interface ChatModel {
  readonly name: string;
  readonly id: string;
  /** Whether the id stands for its weights. A server's does only with a tag. */
  readonly isPinned: boolean;
  /** The requests that it is given at once. */
  readonly parallel: number;
  /** Gives nothing for a chat that is known to be too long for it. An outage is thrown. */
  ask(messages: readonly ChatMessage[], sampling: Sampling): Promise<ChatReply | undefined>;
  /** Frees the weights that it holds on a device. */
  close?(): Promise<void>;
}

async function serverModel(address: string, key: string | undefined): Promise<ChatModel> {
  const { url, options } = parseServerAddress(address, fragment);
  const { tag, thinking, parallel } = options;
  const server = serverAt(url, options, { key });
  const model = options.model ?? (await onlyModelOf(server));
  const guess = (...texts: string[]): number =>
    Math.ceil(sum(texts.map(({ length }) => length)) / CHARACTERS_PER_TOKEN);
  return {
    name: model,
    id: contentId([url, model, tag ?? null, thinking]),
    isPinned: tag !== undefined,
    parallel,
    async ask(messages, sampling) {
      const reply = await server
        .ask({ model, ...sampling, mayThink: thinking === 'default' }, messages)
        .catch((error: unknown) => {
          if (error instanceof ChatTooLong) return undefined;
          throw error;
        });
      if (!reply) return undefined;
      const { text, usage, seconds } = reply;
      return {
        text,
        seconds,
        replyTokens: usage?.completion_tokens ?? guess(text),
        promptTokens: usage?.prompt_tokens ?? guess(...messages.map(({ content }) => content)),
      };
    },
  };
}

async function localModel(
  name: string,
  { device, watch, runsOn }: ModelRuntime,
): Promise<ChatModel> {
  // TensorFlow.js takes a second to load, and a server has no use for it.
  const { inferenceRequirements, TextGenerator } = await import('../learning/nn/text-generator.ts');
  const { chooseDevice } = await import('../learning/nn/devices/choice.ts');
  const { findModel, ownFiles } = await import('../learning/nn/files/stored-model.ts');
  const found = await findModel(name, {
    watch,
    check: (architecture, label) =>
      chooseDevice(device, inferenceRequirements(architecture, label)),
  });
  if (!found) {
    const message = `There is no model ${JSON.stringify(name)}. Give a model's folder, OWNER/NAME on the Hugging Face Hub, or a server's URL.`;
    throw new GreenforkError('bad-option', message);
  }
  const textGenerator = await TextGenerator.open(found.files, device, watch);
  runsOn?.(name, textGenerator.runsOn);
  const id = contentId([
    ownFiles(found.files).map((file) => hashOf(found.files, file)),
    textGenerator.baseId() ?? null,
  ]);
  return {
    name: storedName(name),
    id,
    isPinned: true,
    parallel: 1,
    close: () => textGenerator.close(),
    async ask(messages, { maxTokens, temperature, seed }) {
      await textGenerator.warmUp();
      const startedAt = performance.now();
      const choose = nucleusSampler(
        seededRandom('reply', seed, JSON.stringify(messages)),
        temperature,
        1,
      );
      try {
        // A token blocks, so Ctrl-C is let through after each.
        const reply = await textGenerator.reply({
          messages,
          maxTokens,
          choose,
          shouldContinue: () => yieldToEvents(true),
        });
        return { ...reply, seconds: (performance.now() - startedAt) / 1000 };
      } catch (error) {
        if (error instanceof GreenforkError && error.code === 'bad-state') return undefined;
        throw error;
      }
    },
  };
}

export function openChatModel(
  name: string,
  modelRuntime: ModelRuntime,
  key: string | undefined,
): Promise<ChatModel> {
  return isServerAddress(name) ? serverModel(name, key) : localModel(name, modelRuntime);
}
