import { z } from 'zod';
import { RULE_NAMES, type RulesName } from '../../schemas/signals.ts';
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
import type { Policy } from '../signals/policy.ts';
import { promptOf, viewNamed, VIEWS } from '../signals/prompt.ts';
import type { Prompting } from '../signals/view.ts';
import { readModel } from '../train/model-folder.ts';
import { chatFor } from './signal-task.ts';

const ID_PREFIX = 'model:';

/** What a model's id is the hash of, so that the blobs alone lead back to the model. */
const modelIndex = z.object({
  files: z.record(z.enum(MODEL_FILES), z.string()),
  rules: z.enum(RULE_NAMES),
});

/** `cycle` goes without saying, which keeps the ids that such models have always had. */
function writeIndex({ files, rules }: z.infer<typeof modelIndex>): Buffer {
  return Buffer.from(JSON.stringify({ ...files, ...(rules !== 'cycle' && { rules }) }));
}

const storedIndex = z
  .record(z.string(), z.string())
  .transform(({ rules = 'cycle', ...files }): unknown => ({ files, rules }))
  .pipe(modelIndex);

function checkRules(model: string, trained: unknown, asked: RulesName): void {
  if (trained === asked) return;
  const message = `${model} was trained under ${String(trained)} rules, and cannot run under ${asked} rules. Pass --rules ${String(trained)}, or train a model on rows from \`greenfork generate --rules ${asked}\`.`;
  throw new GreenforkError('bad-model', message);
}

/** The model's own text for a prompt. The model stays loaded for the life of the process. */
export async function answererOf(
  stored: StoredModel,
  view: Prompting,
): Promise<(prompt: string) => string> {
  await useBackend();
  const model = loadModel(stored);
  return (prompt) => at(reply(model, [chatFor(prompt, view)]), 0);
}

async function policyOf(stored: StoredModel, files: ModelFiles, rules: RulesName): Promise<Policy> {
  const answer = await answererOf(stored, VIEWS[rules]);
  const index = writeIndex({ files: mapValues(files, (bytes) => sha256(bytes)), rules });
  return {
    id: `${ID_PREFIX}${sha256(index)}`,
    blobs: [index, ...Object.values(files)],
    decide: ({ observation }) =>
      readAnswer(answer(promptOf(observation)), observation.rules.actions(observation.plan)),
  };
}

export async function loadModelPolicy(folder: string, rules: RulesName): Promise<Policy> {
  const { card, model, files } = await readModel(folder);
  checkRules(folder, card.task.rules, rules);
  if (viewNamed(card.task.view, `${folder} was trained with`) === VIEWS[rules])
    return policyOf(model, files, rules);
  const { name } = VIEWS[rules];
  const message = `${folder} was trained on imported prompts that are not ${name} states, so it cannot drive a simulation. Ask it with \`greenfork predict\`, or train on ${name} states alone.`;
  throw new GreenforkError('bad-model', message);
}

/** The model with a policy's id, from the blobs that `fetch` gives by hash. */
export async function rebuildModelPolicy(
  id: string,
  rules: RulesName,
  fetch: (hash: string) => Promise<Buffer>,
): Promise<Policy> {
  const cure = 'Generate with the same version of Greenfork on every machine.';
  if (!id.startsWith(ID_PREFIX))
    throw new GreenforkError('bad-model', `There is no policy ${id}. ${cure}`);
  const source = { what: `The list of files of ${id}`, code: 'bad-model', cure } as const;
  const index = parseJson(String(await fetch(id.slice(ID_PREFIX.length))), storedIndex, source);
  checkRules(id, index.rules, rules);
  const entries: [string, Buffer][] = [];
  for (const name of MODEL_FILES) entries.push([name, await fetch(index.files[name])]);
  const files = Object.fromEntries(entries) as ModelFiles;
  return policyOf(decodeModel(files, id), files, rules);
}
