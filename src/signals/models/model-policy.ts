import * as z from 'zod';
import { MAX_BLOB_BYTES } from '../../../schemas/blobs.ts';
import type { RulesName } from '../../../schemas/signals.ts';
import { changedInUse, GreenforkError } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { parseStored } from '../../base/text.ts';
import type { DeviceChoice } from '../../learning/settings.ts';
import {
  bytesOf,
  filesInMemory,
  hashOf,
  requiredSize,
  SCORER_FILES,
} from '../../learning/nn/files/model-files.ts';
import type { Fetching } from '../../learning/nn/files/stored-model.ts';
import type { Policy } from '../control/policy.ts';
import type { View } from '../control/view.ts';
import { scorerControl } from './scorer-policy.ts';
import { readSignalModel, type SignalModel, signalModelTask, viewToDrive } from './signal-model.ts';

export const MODEL_ID_PREFIX = 'model:';
const INDEX_FORMAT = 1;

/** What a model's id is the hash of, so that the blobs alone lead back to the model. */
const modelIndex = z.object({
  files: z.record(z.string(), z.string()),
  task: signalModelTask,
  base: z.string().optional(),
});

/** Where a language model runs, and who is told. */
export interface ModelRuntime {
  readonly device: DeviceChoice;
  readonly watch?: Fetching['watch'];
  readonly runsOn?: (model: string, device: string) => void;
}

async function controlOf(
  model: SignalModel,
  view: View,
  { device, watch, runsOn }: ModelRuntime,
): Promise<{ control: Omit<Policy, 'id'>; names: readonly string[]; base?: string | undefined }> {
  if (model.task.features !== undefined)
    return { control: scorerControl(model, view), names: SCORER_FILES };
  // TensorFlow.js takes a second to load, and a scorer has no use for it.
  const { TextGenerator } = await import('../../learning/nn/text-generator.ts');
  const { ownFiles } = await import('../../learning/nn/files/stored-model.ts');
  const { answerGenerator, languageControl } = await import('./language-policy.ts');
  const textGenerator = await TextGenerator.open(model.files, device, watch);
  runsOn?.(model.name, textGenerator.runsOn);
  return {
    control: {
      ...languageControl(answerGenerator(textGenerator, model.task, view), view),
      memoryShare: textGenerator.memoryShare,
      close: () => textGenerator.close(),
    },
    base: textGenerator.baseId(),
    names: ownFiles(model.files),
  };
}

async function policyOf(
  model: SignalModel,
  rules: RulesName,
  modelRuntime: ModelRuntime,
): Promise<Policy> {
  const { files, task } = model;
  const { control, names, base } = await controlOf(model, viewToDrive(model, rules), modelRuntime);
  const hashes = Object.fromEntries(names.map((name) => [name, hashOf(files, name)]));
  const index = Buffer.from(JSON.stringify({ files: hashes, task, base }));
  const readUnchanged = (name: string): Buffer => {
    if (requiredSize(files, name) > MAX_BLOB_BYTES)
      throw new GreenforkError(
        'bad-model',
        `A store keeps the files of a model that drives its episodes, and ${name} of ${model.name} is over the limit of ${MAX_BLOB_BYTES / 2 ** 20} MiB. Give its adapter, or serve it and give the URL.`,
      );
    const bytes = bytesOf(files, name);
    if (sha256(bytes) === hashes[name]) return bytes;
    throw changedInUse(model.name);
  };
  return {
    id: `${MODEL_ID_PREFIX}${sha256(index)}`,
    blobs: () => [index, ...names.map(readUnchanged)],
    ...control,
  };
}

export async function loadModelPolicy(
  folder: string,
  rules: RulesName,
  modelRuntime: ModelRuntime = { device: 'auto' },
): Promise<Policy> {
  return policyOf(await readSignalModel(folder, rules), rules, modelRuntime);
}

type FetchBlob = (hash: string) => Promise<Buffer>;

interface FetchedModel extends Omit<z.infer<typeof modelIndex>, 'files'> {
  readonly files: Record<string, Buffer>;
}

/** The files of the model with a policy's id. */
export async function fetchModel(id: string, fetch: FetchBlob): Promise<FetchedModel> {
  const hint = 'Generate with the same version of Greenfork on every machine.';
  if (!id.startsWith(MODEL_ID_PREFIX))
    throw new GreenforkError('bad-model', `There is no policy ${id}. ${hint}`);
  const source = { what: `The list of files of ${id}`, code: 'bad-model', hint } as const;
  const index = parseStored(
    String(await fetch(id.slice(MODEL_ID_PREFIX.length))),
    modelIndex,
    INDEX_FORMAT,
    source,
  );
  const files: Record<string, Buffer> = {};
  for (const [name, hash] of Object.entries(index.files)) files[name] = await fetch(hash);
  return { ...index, files };
}

/** The policy with a model's id. */
export async function rebuildModelPolicy(
  id: string,
  rules: RulesName,
  fetch: FetchBlob,
  modelRuntime: ModelRuntime = { device: 'auto' },
): Promise<Policy> {
  const { task, files, base } = await fetchModel(id, fetch);
  const model = { name: id, task, files: filesInMemory(files, id) };
  const policy = await policyOf(model, rules, modelRuntime);
  if (base === undefined || policy.id === id) return policy;
  throw new GreenforkError(
    'bad-model',
    `The base model of the adapter ${id} has other files here than where the episode was planned. Copy them from there.`,
  );
}
