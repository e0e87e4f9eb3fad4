import * as tf from '@tensorflow/tfjs';
import { sha256 } from '../../base/hash.ts';
import { type Device, onDevice } from '../nn/devices/current.ts';
import { type Base, decodeAdapter, encodeAdapter } from '../nn/files/adapter.ts';
import { type Checkpoint, checkpointFiles, openCheckpoint } from '../nn/files/checkpoint.ts';
import {
  bytesOf,
  filesInMemory,
  hashOf,
  type ModelFiles,
  WEIGHTS_FILE,
} from '../nn/files/model-files.ts';
import { type Arrays, encodeSafetensors, readAll } from '../nn/files/safetensors.ts';
import { type LanguageModel, loadFrozenWeights } from '../nn/language-model.ts';
import { createLora, type Lora, loraScale, type LoraSettings } from '../nn/lora.ts';
import type { ChatTokenizer } from '../nn/tokenizer.ts';
import type { Weights } from '../nn/weights.ts';

/** A model that was trained elsewhere. It stays frozen, and an adapter learns. */
export interface Pretrained {
  readonly checkpoint: Checkpoint;
  readonly base: Base & { readonly fingerprint: string };
  /** The shape of a new adapter, or one to go on from. */
  readonly lora: LoraSettings | Lora;
}

/** A language model as training sees it: what it learns, what it keeps, and its files. */
export interface TrainableModel {
  readonly label: string;
  readonly checkpoint: Checkpoint;
  /** Set if the checkpoint's weights are frozen. */
  readonly loraScale?: number;
  /** What tells it from other models. */
  readonly configuration: Readonly<Record<string, string | number>>;
  readonly initial: Arrays;
  encode(learned: Arrays): Record<string, Buffer>;
  decode(files: ModelFiles): Arrays;
}

/** A small model from scratch, given as the files of `createTinyModel`. */
export function tinyTrainableModel(files: Readonly<Record<string, Buffer>>): TrainableModel {
  const checkpoint = openCheckpoint(filesInMemory(files, 'tiny'));
  return {
    label: 'tiny',
    checkpoint,
    configuration: { model: 'tiny' },
    initial: readAll(checkpoint.tensors),
    encode: (learned) => ({
      ...files,
      [WEIGHTS_FILE]: encodeSafetensors(learned, { format: 'pt' }),
    }),
    decode: (stored) => readAll(openCheckpoint(stored).tensors),
  };
}

/** A small model that was trained before, and goes on learning in all of its weights. */
export function trainedTinyModel(stored: ModelFiles): TrainableModel {
  const files = checkpointFiles(stored).map((name) => [name, bytesOf(stored, name)] as const);
  const trainable = tinyTrainableModel(Object.fromEntries(files));
  const start = hashOf(stored, WEIGHTS_FILE);
  return { ...trainable, configuration: { ...trainable.configuration, start } };
}

export function loraTrainableModel(
  { checkpoint, base, lora }: Pretrained,
  seed: number,
): TrainableModel {
  const { architecture } = checkpoint;
  const start = 'arrays' in lora ? lora : createLora(architecture, lora, seed);
  return {
    label: base.name,
    checkpoint,
    loraScale: loraScale(lora),
    initial: start.arrays,
    configuration: {
      model: base.name,
      ...(base.revision && { revision: base.revision }),
      weights: base.fingerprint,
      loraRank: lora.rank,
      loraAlpha: lora.alpha,
      loraTargets: lora.targets.join(),
      ...(start === lora && { start: sha256(encodeSafetensors(start.arrays, {})) }),
    },
    encode: (arrays) => encodeAdapter({ ...start, arrays }, base),
    decode: (stored) => decodeAdapter(stored, architecture).arrays,
  };
}

/** A trainable model on a device, but for the weights that it learns, which are the optimiser's. */
export interface LoadedModel {
  readonly device: Device;
  readonly tokenizer: ChatTokenizer;
  readonly modelWith: (learned: Weights) => LanguageModel;
  /** Frees the frozen weights. */
  close(): Promise<void>;
}

export async function loadModel(
  { checkpoint, loraScale }: TrainableModel,
  device: Device,
): Promise<LoadedModel> {
  const { architecture, tokenizer, tensors } = checkpoint;
  const frozen =
    loraScale === undefined ? {} : await onDevice(device, () => loadFrozenWeights(tensors));
  return {
    device,
    tokenizer,
    modelWith: (learned) => ({
      architecture,
      tokenizer,
      loraScale,
      weights: { ...frozen, ...learned },
    }),
    close: () => onDevice(device, () => tf.dispose(frozen)),
  };
}
