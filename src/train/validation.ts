import { at, mean } from '../base/collections.ts';
import { loadModel, reply, type StoredModel, unloadModel } from '../nn/language-model.ts';
import type { Example, Task } from './task.ts';

const BATCH_SIZE = 64;

export interface Validation {
  /** The share of valid answers that no other answer beats. */
  readonly accuracy: number;
  readonly regret: number;
  readonly strictFormatRate: number;
}

/** Judges the model's most likely answers. */
export function validate(
  stored: StoredModel,
  task: Task,
  examples: readonly Example[],
): Validation {
  const model = loadModel(stored);
  const verdicts: ReturnType<Task['judge']>[] = [];
  for (let start = 0; start < examples.length; start += BATCH_SIZE) {
    const batch = examples.slice(start, start + BATCH_SIZE);
    const texts = reply(
      model,
      batch.map((example) => task.chat(example)),
    );
    verdicts.push(...batch.map((example, index) => task.judge(example, at(texts, index))));
  }
  unloadModel(model);
  return {
    accuracy: mean(verdicts.map(({ isValid, regret }) => Number(isValid && regret === 0))),
    regret: mean(verdicts.map(({ regret }) => regret)),
    strictFormatRate: mean(verdicts.map(({ isStrict }) => Number(isStrict))),
  };
}
