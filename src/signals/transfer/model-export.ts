import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GreenforkError, refuse } from '../../base/errors.ts';
import { MODEL_FILES } from '../../base/run-folder.ts';
import { isSamePlace, namesIn, replaceFile, sync } from '../../base/files.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { writeStream } from '../../base/write.ts';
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
  ONNX_FILE,
  WEIGHTS_FILE,
} from '../../learning/nn/files/model-files.ts';
import type { Dtype } from '../../learning/nn/files/precision.ts';
import {
  type Fetching,
  openModel,
  type StoredModel,
} from '../../learning/nn/files/stored-model.ts';
import type { SignalModel } from '../models/signal-model.ts';
import { CARD_FILE } from '../../learning/train/model-folder.ts';
import { publish } from './destination.ts';
import { describeExport, type Description, README_HEADING } from './model-readme.ts';
import { onnxFiles } from './onnx-export.ts';
import { EXAMPLE_FILE } from './onnx-manual.ts';

const README = 'README.md';
const MODELFILE = 'Modelfile';

/** An adapter keeps its float32. */
export type Form =
  | { readonly format: 'onnx' }
  | { readonly format: 'adapter' | 'merged'; readonly dtype: Dtype }
  | { readonly format: 'gguf'; readonly dtype: GgufDtype };

type LanguageForm = Exclude<Form, { format: 'onnx' }>;

export type ModelExport = Form & { readonly out: string; readonly overwrite: boolean };

interface Contents {
  readonly files: Readonly<Record<string, Buffer | string>>;
  /** The file that is too large to hold. */
  readonly large?: { name: string; bytes(onProgress: OnProgress): Iterable<Uint8Array> };
}

function contentsOf(
  { files }: SignalModel,
  stored: StoredModel,
  { format, dtype }: LanguageForm,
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
  const exported = [
    ...MODEL_FILES,
    GGUF_FILE,
    MODELFILE,
    ONNX_FILE,
    EXAMPLE_FILE,
    CARD_FILE,
    README,
  ];
  return (
    names.includes(README) &&
    names.every((name) => exported.includes(name)) &&
    (await readFile(join(folder, README), 'utf8')).includes(README_HEADING)
  );
}

async function checkApart(source: string, { name }: SignalModel, out: string): Promise<void> {
  if (await isSamePlace(source, out))
    refuse(
      `${out} holds ${name} or its base, which the export would replace. Choose another --out.`,
    );
}

/** With its card, Greenfork knows how to ask the result. */
async function languageContents(
  model: SignalModel,
  request: ModelExport & LanguageForm,
  watch: Fetching['watch'],
): Promise<Contents> {
  const { name, files } = model;
  const stored = await openModel(files, { watch });
  await checkApart(stored.checkpoint.files.label, model, request.out);
  if (request.format === 'adapter' && !stored.lora)
    refuse(`${name} is a whole model, and has no adapter. Pass --format merged.`);
  const description = describeExport(model, request.format);
  const contents = contentsOf(model, stored, request, description);
  const card = has(files, CARD_FILE) && { [CARD_FILE]: bytesOf(files, CARD_FILE) };
  return { ...contents, files: { ...contents.files, ...card, [README]: description.readme } };
}

/** Writes a model for other tools. */
export async function exportModel(
  model: SignalModel,
  request: ModelExport,
  {
    watch,
    track,
  }: Pick<Fetching, 'watch'> & {
    track: (work: (onProgress: OnProgress) => Promise<void>) => Promise<void>;
  },
): Promise<void> {
  const { out, overwrite } = request;
  const isScorer = model.task.features !== undefined;
  if (isScorer !== (request.format === 'onnx')) {
    const message = isScorer
      ? `${model.name} is an mlp, and --format ${request.format} is for a language model. Pass --format onnx.`
      : `${model.name} is a language model, and --format onnx is for an mlp. Pass --format merged, adapter or gguf.`;
    throw new GreenforkError('bad-model', message);
  }
  await checkApart(model.files.label, model, out);
  const { files, large }: Contents =
    request.format === 'onnx'
      ? { files: onnxFiles(model) }
      : await languageContents(model, request, watch);
  await publish({ path: out, overwrite, isOwnFolder: isExport }, async (draft) => {
    await mkdir(draft);
    for (const [name, content] of Object.entries(files))
      await replaceFile(join(draft, name), content);
    if (!large) return;
    const path = join(draft, large.name);
    await track((onProgress) => writeStream(path, large.bytes(onProgress)));
    await sync(path);
  });
}
