import { createWriteStream } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { GreenforkError } from '../../base/errors.ts';
import { MODEL_FILES } from '../../base/run-folder.ts';
import { isSamePlace, namesIn, replaceFile, sync } from '../../base/files.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { encodeGguf, type GgufDtype } from '../../learning/nn/files/gguf/container.ts';
import { ggufMetadata, ggufTensors } from '../../learning/nn/files/gguf/model.ts';
import { modelfileOf } from '../../learning/nn/files/gguf/modelfile.ts';
import { vocabularyOf } from '../../learning/nn/files/gguf/vocabulary.ts';
import { mergedDescription, mergedWeights } from '../../learning/nn/files/merging.ts';
import {
  ADAPTER_FILES,
  bytesOf,
  GGUF_FILE,
  has,
  WEIGHTS_FILE,
} from '../../learning/nn/files/model-files.ts';
import type { Dtype } from '../../learning/nn/files/precision.ts';
import {
  type Fetching,
  openModel,
  type StoredModel,
} from '../../learning/nn/files/stored-model.ts';
import { readSignalModel, type SignalModel } from '../models/signal-model.ts';
import { CARD_FILE } from '../../learning/train/model-folder.ts';
import { publish } from './destination.ts';
import { describeExport, type Description, README_HEADING } from './model-readme.ts';

const README = 'README.md';
const MODELFILE = 'Modelfile';

/** An adapter keeps its float32. */
export type Form =
  | { readonly format: 'adapter' | 'merged'; readonly dtype: Dtype }
  | { readonly format: 'gguf'; readonly dtype: GgufDtype };

export type ModelExport = Form & { readonly out: string; readonly overwrite: boolean };

interface Contents {
  readonly files: Readonly<Record<string, Buffer | string>>;
  /** The file that is too large to hold. */
  readonly large?: { name: string; bytes(onProgress: OnProgress): Iterable<Uint8Array> };
}

function contentsOf(
  { files }: SignalModel,
  stored: StoredModel,
  { format, dtype }: Form,
  { systemMessage, example }: Description,
): Contents {
  if (format === 'adapter')
    return { files: Object.fromEntries(ADAPTER_FILES.map((name) => [name, bytesOf(files, name)])) };
  if (format !== 'gguf')
    return {
      files: mergedDescription(stored, dtype),
      large: {
        name: WEIGHTS_FILE,
        bytes: (onProgress) => mergedWeights(stored, dtype, onProgress),
      },
    };
  const { checkpoint } = stored;
  const vocabulary = vocabularyOf(checkpoint, example);
  const metadata = ggufMetadata(checkpoint, vocabulary, dtype);
  const tensors = ggufTensors(stored, vocabulary, dtype);
  return {
    files: { [MODELFILE]: modelfileOf(checkpoint.tokenizer, vocabulary, systemMessage) },
    large: { name: GGUF_FILE, bytes: (onProgress) => encodeGguf(metadata, tensors, onProgress) },
  };
}

async function isExport(folder: string): Promise<boolean> {
  const names = await namesIn(folder);
  const own = [...MODEL_FILES, GGUF_FILE, MODELFILE, CARD_FILE, README];
  return (
    names.includes(README) &&
    names.every((name) => own.includes(name)) &&
    (await readFile(join(folder, README), 'utf8')).includes(README_HEADING)
  );
}

/** Writes a language model for other tools. With its card, Greenfork knows how to ask the result. */
export async function exportModel(
  folder: string,
  request: ModelExport,
  {
    watch,
    track,
  }: Pick<Fetching, 'watch'> & {
    track: (work: (onProgress: OnProgress) => Promise<void>) => Promise<void>;
  },
): Promise<void> {
  const { out, overwrite, format } = request;
  const model = await readSignalModel(folder);
  const { files } = model;
  if (model.task.features !== undefined)
    throw new GreenforkError(
      'bad-model',
      `${folder} is an mlp, which no other tool runs. Export a language model, or copy the folder.`,
    );
  const stored = await openModel(files, { watch });
  for (const source of [folder, stored.checkpoint.files.label])
    if (await isSamePlace(source, out))
      throw new GreenforkError(
        'bad-option',
        `${out} holds ${folder} or its base, which the export would replace. Choose another --out.`,
      );
  if (format === 'adapter' && !stored.lora)
    throw new GreenforkError(
      'bad-option',
      `${folder} is a whole model, and has no adapter. Pass --format merged.`,
    );
  const description = describeExport(model, format);
  const { files: own, large } = contentsOf(model, stored, request, description);
  const small = {
    ...own,
    ...(has(files, CARD_FILE) && { [CARD_FILE]: bytesOf(files, CARD_FILE) }),
    [README]: description.readme,
  };
  await publish({ path: out, overwrite, isOwnFolder: isExport }, async (draft) => {
    await mkdir(draft);
    for (const [name, content] of Object.entries(small))
      await replaceFile(join(draft, name), content);
    if (!large) return;
    const path = join(draft, large.name);
    await track((onProgress) => pipeline(large.bytes(onProgress), createWriteStream(path)));
    await sync(path);
  });
}
