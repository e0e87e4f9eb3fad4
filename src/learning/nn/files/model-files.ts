import { createHash } from 'node:crypto';
import {
  closeSync,
  existsSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { decodeText, parseJson } from '../../../base/text.ts';
import { GreenforkError, systemCode } from '../../../base/errors.ts';
import { ACCEPTED_LINK, CARD_FILES, MODEL_FILES } from '../../../base/run-folder.ts';

/** Only these are removed when a run is replaced. */
type ModelFile = (typeof MODEL_FILES)[number];

export const SCORER_FILES = ['config.json', 'model.safetensors'] as const;

/** What a Hugging Face model folder has beside its weights. It must have the first three. */
export const DESCRIPTION_FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'chat_template.jinja',
  'special_tokens_map.json',
  'generation_config.json',
] as const satisfies ModelFile[];

export const WEIGHTS_FILE = 'model.safetensors';
export const GGUF_FILE = 'model.gguf';
export const ONNX_FILE = 'model.onnx';
export const SHARD_INDEX_FILE = 'model.safetensors.index.json';

/** Those of a PEFT adapter. */
export const ADAPTER_CONFIG_FILE = 'adapter_config.json';
export const ADAPTER_WEIGHTS_FILE = 'adapter_model.safetensors';
export const ADAPTER_FILES = [
  ADAPTER_CONFIG_FILE,
  ADAPTER_WEIGHTS_FILE,
] as const satisfies ModelFile[];

export const MODEL_HINT = 'Copy the model again, or train again with --overwrite.';

/** A model's numbers have overflowed. Training catches it, since it knows a better remedy. */
export class NotFinite extends GreenforkError {
  constructor(readonly fault: string) {
    super('bad-model', `The model's weights are damaged: ${fault}. Copy or train it again.`);
  }
}

const CHUNK_BYTES = 2 ** 24;

/** The largest tokenizers have about 30 MB. */
const MAX_TEXT_BYTES = 2 ** 27;

/** A model's files by name, in a folder or in memory. Weights can outgrow a buffer, so they are read in parts. */
export interface ModelFiles {
  /** For messages. */
  readonly label: string;
  /** What to do about a damaged file. */
  readonly hint: string;
  /** In bytes, if there is such a file. */
  sizeOf(name: string): number | undefined;
  /** The bytes are the caller's own, and start their buffer, so any typed array can view them. */
  read(name: string, start: number, length: number): Uint8Array;
}

export function filesInMemory(
  buffers: Readonly<Record<string, Uint8Array>>,
  label: string,
  hint = MODEL_HINT,
): ModelFiles {
  const named = new Map(Object.entries(buffers));
  return {
    label,
    hint,
    sizeOf: (name) => named.get(name)?.length,
    read: (name, start, length) =>
      new Uint8Array(named.get(name)?.subarray(start, start + length) ?? []),
  };
}

/**
 * The files of the model that `train --follow` has accepted, all of one round. They are read at once, as
 * the round is deleted when the link has moved on.
 */
function acceptedFiles(folder: string): Record<string, Buffer> {
  const link = join(folder, ACCEPTED_LINK);
  for (;;) {
    const round = readlinkSync(link);
    const files: Record<string, Buffer> = {};
    for (const name of [...MODEL_FILES, CARD_FILES.model]) {
      try {
        files[name] = readFileSync(join(folder, round, name));
      } catch (error) {
        if (systemCode(error) !== 'ENOENT') throw error;
      }
    }
    if (readlinkSync(link) === round) return files;
  }
}

function hasAcceptedModel(folder: string): boolean {
  return (
    existsSync(join(folder, CARD_FILES.follow)) &&
    lstatSync(join(folder, ACCEPTED_LINK), { throwIfNoEntry: false })?.isSymbolicLink() === true
  );
}

export function filesInFolder(folder: string, hint = MODEL_HINT): ModelFiles {
  if (hasAcceptedModel(folder)) return filesInMemory(acceptedFiles(folder), folder, hint);
  return {
    label: folder,
    hint,
    sizeOf: (name) =>
      existsSync(join(folder, name)) ? statSync(join(folder, name)).size : undefined,
    read(name, start, length) {
      const bytes = new Uint8Array(length);
      const file = openSync(join(folder, name), 'r');
      try {
        for (let done = 0; done < length;) {
          const count = readSync(file, bytes, done, Math.min(length - done, 2 ** 30), start + done);
          if (count === 0) throw damaged(this, name, 'it shrank while it was read');
          done += count;
        }
      } finally {
        closeSync(file);
      }
      return bytes;
    },
  };
}

export function damaged({ label, hint }: ModelFiles, name: string, fault: string): GreenforkError {
  return new GreenforkError('bad-model', `${join(label, name)} is damaged: ${fault}. ${hint}`);
}

export function has(files: ModelFiles, name: string): boolean {
  return files.sizeOf(name) !== undefined;
}

/** The size of a file that must be there. */
export function requiredSize(files: ModelFiles, name: string): number {
  const size = files.sizeOf(name);
  if (size !== undefined) return size;
  throw new GreenforkError('bad-model', `${files.label} lacks ${name}. ${files.hint}`);
}

export function bytesOf(files: ModelFiles, name: string): Buffer {
  return Buffer.from(files.read(name, 0, requiredSize(files, name)).buffer);
}

export function textOf(files: ModelFiles, name: string): string {
  if (requiredSize(files, name) > MAX_TEXT_BYTES)
    throw damaged(files, name, `it is over the limit of ${MAX_TEXT_BYTES / 2 ** 20} MiB`);
  return decodeText(bytesOf(files, name));
}

export function jsonOf<T>(files: ModelFiles, name: string, schema: z.ZodType<T>): T {
  const source = { what: join(files.label, name), code: 'bad-model', hint: files.hint } as const;
  return parseJson(textOf(files, name), schema, source);
}

export function jsonFile(value: object): Buffer {
  return Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
}

/** SHA-256. */
export function hashOf(files: ModelFiles, name: string): string {
  const hash = createHash('sha256');
  const size = requiredSize(files, name);
  for (let start = 0; start < size; start += CHUNK_BYTES)
    hash.update(files.read(name, start, Math.min(CHUNK_BYTES, size - start)));
  return hash.digest('hex');
}
