import { z } from 'zod';
import { at, mapValues } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { parseJson } from '../base/text.ts';
import { useBackend } from '../nn/backend.ts';
import {
  decodeModel,
  loadModel,
  MODEL_FILES,
  type ModelFiles,
  reply,
  type StoredModel,
} from '../nn/language-model.ts';
import { readAnswer } from '../signals/answer.ts';
import { IMPORTED_VIEW } from '../signals/imported-prompt.ts';
import type { Policy } from '../signals/policy.ts';
import { promptOf, VIEW } from '../signals/prompt.ts';
import { readModel } from '../train/model-folder.ts';
import { chatFor, PROMPT_SETTINGS } from './signal-task.ts';

export interface ModelPolicy extends Policy {
  /** The model's own text for a prompt. */
  answer(prompt: string): string;
}

const ID_PREFIX = 'model:';

async function policyOf(
  stored: StoredModel,
  files: ModelFiles,
  view: string,
): Promise<ModelPolicy> {
  await useBackend();
  const model = loadModel(stored);
  const answer = (prompt: string): string => at(reply(model, [chatFor(prompt, view)]), 0);
  // The id is the hash of a list of the files' hashes, so the blobs alone lead back to the model.
  const index = Buffer.from(JSON.stringify(mapValues(files, (bytes) => sha256(bytes))));
  return {
    id: `${ID_PREFIX}${sha256(index)}`,
    blobs: [index, ...Object.values(files)],
    answer,
    decide: ({ observation }) => readAnswer(answer(promptOf(observation))),
  };
}

/** A trained language model, to be asked with prompts of `view`. It stays loaded for the life of the process. */
export async function loadModelPolicy(folder: string, view = VIEW): Promise<ModelPolicy> {
  const { card, model: stored, files } = await readModel(folder);
  if (card.task.view === IMPORTED_VIEW && view !== IMPORTED_VIEW) {
    const message = `${folder} was trained on imported prompts that are not ${view} states, so it cannot drive a simulation. Ask it with \`greenfork predict\`, or train on ${view} states alone.`;
    throw new GreenforkError('bad-model', message);
  }
  for (const [name, value] of Object.entries({ ...PROMPT_SETTINGS, view })) {
    if (card.task[name] === value) continue;
    const message = `${folder} was trained with ${name} ${String(card.task[name])}, and would be asked with ${value}. Train it again.`;
    throw new GreenforkError('bad-model', message);
  }
  return policyOf(stored, files, view);
}

/** The model with a policy's id, from the blobs that `fetch` gives by hash. */
export async function rebuildModelPolicy(
  id: string,
  fetch: (hash: string) => Promise<Buffer>,
): Promise<ModelPolicy> {
  const cure = 'Generate with the same version of Greenfork on every machine.';
  if (!id.startsWith(ID_PREFIX))
    throw new GreenforkError('bad-model', `There is no policy ${id}. ${cure}`);
  const index = String(await fetch(id.slice(ID_PREFIX.length)));
  const source = { what: `The list of files of ${id}`, code: 'bad-model', cure } as const;
  const hashes = parseJson(index, z.record(z.enum(MODEL_FILES), z.string()), source);
  const entries: [string, Buffer][] = [];
  for (const name of MODEL_FILES) entries.push([name, await fetch(hashes[name])]);
  const files = Object.fromEntries(entries) as ModelFiles;
  return policyOf(decodeModel(files, id), files, VIEW);
}
