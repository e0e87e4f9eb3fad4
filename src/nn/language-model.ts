import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';
import { at } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { decodeText, parseJson } from '../base/text.ts';
import { type Groups, PromptBatch } from './completions.ts';
import { MODEL_CURE, type MODEL_FILES } from './file-names.ts';
import { type Llama, type LlamaConfig, llamaConfig, weightShapes } from './llama.ts';
import { type Arrays, decodeSafetensors, encodeSafetensors } from './safetensors.ts';
import { type ChatMessage, ChatTokenizer, tokenizerConfig } from './tokenizer.ts';
import { fromArrays } from './weights.ts';

/** Room for a short JSON answer. One that runs past it is cut off. */
export const MAX_ANSWER_TOKENS = 5;

/** A model that is not on a back end. */
export interface StoredModel {
  readonly config: LlamaConfig;
  readonly tokenizer: ChatTokenizer;
  readonly arrays: Arrays;
}

export interface LanguageModel extends Llama {
  readonly tokenizer: ChatTokenizer;
}

/** The files of a Hugging Face model folder, by name. */
export type ModelFiles = Readonly<Record<(typeof MODEL_FILES)[number], Buffer>>;

export function encodeModel({ config, tokenizer, arrays }: StoredModel): ModelFiles {
  const json = (value: object): Buffer => Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
  return {
    'config.json': json(config),
    'tokenizer.json': json(tokenizer.files.definition),
    'tokenizer_config.json': json(tokenizer.files.config),
    'model.safetensors': encodeSafetensors(arrays, { format: 'pt' }),
  };
}

export function decodeModel(files: ModelFiles, folder: string): StoredModel {
  const json = <T>(name: keyof ModelFiles, schema: z.ZodType<T>): T =>
    parseJson(decodeText(files[name]), schema, {
      what: join(folder, name),
      code: 'bad-model',
      cure: MODEL_CURE,
    });
  const config = json('config.json', llamaConfig);
  const { arrays } = decodeSafetensors(
    files['model.safetensors'],
    join(folder, 'model.safetensors'),
    MODEL_CURE,
  );
  for (const [name, shape] of Object.entries(weightShapes(config))) {
    if (String(arrays[name]?.shape) === String(shape)) continue;
    const message = `${folder} lacks a weight ${name} of shape [${String(shape)}], which its config.json calls for. ${MODEL_CURE}`;
    throw new GreenforkError('bad-model', message);
  }
  const tokenizer = new ChatTokenizer({
    definition: json('tokenizer.json', z.looseObject({ model: z.looseObject({}) })),
    config: json('tokenizer_config.json', tokenizerConfig),
  });
  return { config, tokenizer, arrays };
}

/** Puts the weights on the back end. Release them with `unloadModel`. */
export function loadModel({ config, tokenizer, arrays }: StoredModel): LanguageModel {
  return { config, tokenizer, weights: fromArrays(arrays) };
}

export function unloadModel({ weights }: LanguageModel): void {
  tf.dispose(weights);
}

/** The model's reply to each chat, taking the most likely token at each step. */
export function reply(model: LanguageModel, chats: readonly (readonly ChatMessage[])[]): string[] {
  const { tokenizer } = model;
  const prompts = chats.map((chat) => tokenizer.encodePrompt(chat));
  let groups: Groups = [];
  tf.tidy(() => {
    groups = new PromptBatch(model, prompts).generate({
      groupSize: 1,
      maxTokens: MAX_ANSWER_TOKENS,
      endOfText: tokenizer.endOfText,
    });
  });
  return groups.map((group) => tokenizer.decodeAnswer(at(group, 0)));
}
