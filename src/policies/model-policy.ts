import { z } from 'zod';
import type { RulesName } from '../../schemas/signals.ts';
import { mapValues } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { parseJson } from '../base/text.ts';
import type { Policy } from '../signals/policy.ts';
import { viewNamed } from '../signals/prompt.ts';
import type { View } from '../signals/view.ts';
import { readSignalModel, type SignalModel, signalModelTask } from './signal-model.ts';
import { scorerControl } from './scorer-policy.ts';

const ID_PREFIX = 'model:';

/** What a model's id is the hash of, so that the blobs alone lead back to the model. */
const modelIndex = z.object({ files: z.record(z.string(), z.string()), task: signalModelTask });

/** The view through which a model can drive a simulation under some rules. */
export function viewToDrive({ name, task }: SignalModel, rules: RulesName): View {
  if (task.rules !== rules) {
    const message = `${name} was trained under ${task.rules} rules, and cannot run under ${rules} rules. Pass --rules ${task.rules}, or train a model on rows from \`greenfork generate --rules ${rules}\`.`;
    throw new GreenforkError('bad-model', message);
  }
  const view = viewNamed(task.view, `${name} was trained with`);
  if ('stateOf' in view) return view;
  const message = `${name} was trained on imported prompts that are not full@1 states, so it cannot drive a simulation. Ask it with \`greenfork predict\`, or train on full@1 states alone.`;
  throw new GreenforkError('bad-model', message);
}

async function policyOf(model: SignalModel, rules: RulesName): Promise<Policy> {
  const view = viewToDrive(model, rules);
  const { files, task } = model;
  const index = Buffer.from(JSON.stringify({ files: mapValues(files, (b) => sha256(b)), task }));
  // TensorFlow.js takes a second to load, and a scorer has no use for it.
  const control =
    task.features === undefined
      ? await (await import('./language-policy.ts')).languageControl(model, view)
      : scorerControl(model, view);
  return {
    id: `${ID_PREFIX}${sha256(index)}`,
    blobs: [index, ...Object.values(files)],
    ...control,
  };
}

export async function loadModelPolicy(folder: string, rules: RulesName): Promise<Policy> {
  return policyOf(await readSignalModel(folder), rules);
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
  const index = parseJson(String(await fetch(id.slice(ID_PREFIX.length))), modelIndex, source);
  const files: Record<string, Buffer> = {};
  for (const [name, hash] of Object.entries(index.files)) files[name] = await fetch(hash);
  return policyOf({ name: id, task: index.task, files }, rules);
}
