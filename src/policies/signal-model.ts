import { z } from 'zod';
import { RULE_NAMES } from '../../schemas/signals.ts';
import { GreenforkError } from '../base/errors.ts';
import { MODEL_CURE, MODEL_FILES, SCORER_FILES } from '../nn/file-names.ts';
import { CARD_FILE, readFiles, readFinishedCard } from '../train/model-folder.ts';

/** What a model was trained to read. A scorer has `features`, and a language model may have a `template`. */
export const signalModelTask = z.object({
  rules: z.enum(RULE_NAMES),
  view: z.string(),
  features: z.string().optional(),
  template: z.string().optional(),
});

/** A trained controller as it is stored, in a folder or as blobs. */
export interface SignalModel {
  /** For messages. */
  readonly name: string;
  readonly task: z.infer<typeof signalModelTask>;
  readonly files: Readonly<Record<string, Buffer>>;
}

export async function readSignalModel(folder: string): Promise<SignalModel> {
  const card = await readFinishedCard(folder);
  const { data: task } = signalModelTask.safeParse(card.task);
  if (task === undefined) {
    const message = `${folder} was trained under the rules ${String(card.task.rules)} with the view ${String(card.task.view)}, says its ${CARD_FILE}, and this release does not know them. ${MODEL_CURE}`;
    throw new GreenforkError('bad-model', message);
  }
  const names = task.features === undefined ? MODEL_FILES : SCORER_FILES;
  return { name: folder, task, files: await readFiles(folder, names) };
}

export function filesOf<Name extends string>(
  { name, files }: SignalModel,
  names: readonly Name[],
): Record<Name, Buffer> {
  const missing = names.find((file) => !Object.hasOwn(files, file));
  if (missing === undefined) return files as Record<Name, Buffer>;
  throw new GreenforkError('bad-model', `${name} lacks ${missing}. ${MODEL_CURE}`);
}
