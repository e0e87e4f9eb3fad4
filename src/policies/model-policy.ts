import { at, mapValues } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { useBackend } from '../nn/backend.ts';
import { loadModel, reply } from '../nn/language-model.ts';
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
  await useBackend();
  const model = loadModel(stored);
  const answer = (prompt: string): string => at(reply(model, [chatFor(prompt, view)]), 0);
  // The id is the hash of a list of the files' hashes, so the blobs alone lead back to the model.
  const index = Buffer.from(JSON.stringify(mapValues(files, (bytes) => sha256(bytes))));
  return {
    id: `model:${sha256(index)}`,
    blobs: [index, ...Object.values(files)],
    answer,
    decide: ({ observation }) => readAnswer(answer(promptOf(observation))),
  };
}
