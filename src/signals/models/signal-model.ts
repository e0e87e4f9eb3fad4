import { statSync } from 'node:fs';
import * as z from 'zod';
import { RULE_NAMES, type RulesName } from '../../../schemas/signals.ts';
import { GreenforkError } from '../../base/errors.ts';
import { packagePath } from '../../base/paths.ts';
import {
  ADAPTER_CONFIG_FILE,
  filesInFolder,
  GGUF_FILE,
  has,
  MODEL_HINT,
  type ModelFiles,
  ONNX_FILE,
} from '../../learning/nn/files/model-files.ts';
import { viewNamed, VIEWS } from '../control/prompt.ts';
import type { View } from '../control/view.ts';
import { CARD_FILE, readFinishedCard } from '../../learning/train/model-folder.ts';

/** What a model was trained to read. A scorer has `features`, and a language model may have a `template`. */
export const signalModelTask = z.object({
  rules: z.enum(RULE_NAMES),
  view: z.string(),
  features: z.string().optional(),
  template: z.string().optional(),
  /** The wording of the rationale that it writes before its answer. */
  reasoning: z.string().optional(),
  /** Set for a model that reasons, or that was not taught here and may wrap its answer in other words. */
  maxTokens: z.int().min(1).optional(),
});

/** Enough for an answer in a code fence, or in a sentence. */
export const FOREIGN_ANSWER_TOKENS = 48;

/** A trained controller as it is stored, in a folder or as blobs. */
export interface SignalModel {
  /** For messages. */
  readonly name: string;
  readonly task: z.infer<typeof signalModelTask>;
  readonly files: ModelFiles;
}

/** The name of the `mlp` that comes with Greenfork. */
export const PRETRAINED = 'pretrained';

export function bundledModel(rules: RulesName): string {
  return packagePath(PRETRAINED, rules);
}

export async function taskOfCard(folder: string): Promise<SignalModel['task']> {
  const card = await readFinishedCard(folder);
  const { data: task } = signalModelTask.safeParse(card.task);
  if (task) return task;
  if (!Object.hasOwn(card.task, 'rules')) {
    const message = `${folder} does not control signals. Give the --out folder of \`greenfork train\` or \`greenfork grow\`.`;
    throw new GreenforkError('bad-model', message);
  }
  const message = `${folder} was trained under the rules ${String(card.task.rules)} with the view ${String(card.task.view)}, says its ${CARD_FILE}, and this release does not know them. ${MODEL_HINT}`;
  throw new GreenforkError('bad-model', message);
}

/** A language model from another tool has no card, and is asked with the stored prompts of `rules`. */
export async function readSignalModel(
  folder: string,
  rules: RulesName = 'cycle',
): Promise<SignalModel> {
  if (statSync(folder, { throwIfNoEntry: false })?.isFile())
    throw new GreenforkError(
      'bad-model',
      `${folder} is a file, and a model is a folder with safetensors weights. Give that folder.`,
    );
  const files = filesInFolder(folder);
  if (has(files, GGUF_FILE) && !has(files, 'config.json'))
    throw new GreenforkError(
      'bad-model',
      `${folder} holds a GGUF file. Run it with llama.cpp or Ollama as its README.md says, or give the model that it was exported from.`,
    );
  if (has(files, ONNX_FILE) && !has(files, 'config.json'))
    throw new GreenforkError(
      'bad-model',
      `${folder} holds an ONNX file. Run it with an ONNX runtime as its README.md says, or give the model that it was exported from.`,
    );
  const isForeign =
    !has(files, CARD_FILE) && ['config.json', ADAPTER_CONFIG_FILE].some((name) => has(files, name));
  const task = isForeign
    ? { rules, view: VIEWS[rules].name, maxTokens: FOREIGN_ANSWER_TOKENS }
    : await taskOfCard(folder);
  return { name: folder, task, files };
}

/** The view through which a model can drive a simulation under some rules. */
export function viewToDrive({ name, task }: Omit<SignalModel, 'files'>, rules: RulesName): View {
  if (task.rules !== rules) {
    const message = `${name} was trained under ${task.rules} rules, and cannot run under ${rules} rules. Pass --rules ${task.rules}, or train a model on rows from \`greenfork generate --rules ${rules}\`.`;
    throw new GreenforkError('bad-model', message);
  }
  const view = viewNamed(task.view, `${name} was trained with`);
  if ('stateOf' in view) return view;
  const message = `${name} was trained on imported prompts that are not full@1 states, so it cannot drive a simulation. Ask it with \`greenfork predict\`, or train on full@1 states alone.`;
  throw new GreenforkError('bad-model', message);
}
