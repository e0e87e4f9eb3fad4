import { at, sum } from '../base/collections.ts';
import type { Groups, Tokens } from '../nn/completions.ts';
import type { StoredModel } from '../nn/language-model.ts';
import type { Step, StepResult } from './stage.ts';
import type { Example, Task } from './task.ts';

export interface LanguageStep extends Omit<Step<unknown>, 'batch'> {
  readonly task: Task;
  /** For its configuration and tokenizer. The live weights are the optimiser's. */
  readonly model: StoredModel;
  readonly examples: readonly Example[];
  /** One for each example. */
  readonly prompts: readonly Tokens[];
}

export interface LanguageResult extends Omit<StepResult, 'tokens'> {
  readonly groups: Groups;
}

/** Gives a step its prompts as tokens, and counts the tokens that it has learned from. */
export function withPrompts(
  task: Task,
  model: StoredModel,
  takeStep: (step: LanguageStep) => LanguageResult,
): (step: Step<Example[]>) => StepResult {
  return ({ batch: examples, ...step }) => {
    const prompts = examples.map((example) => model.tokenizer.encodePrompt(task.chat(example)));
    const { groups, ...result } = takeStep({ ...step, task, model, examples, prompts });
    const lengths = groups.flatMap((group, index) =>
      group.map(({ length }) => at(prompts, index).length + length),
    );
    return { ...result, tokens: sum(lengths) };
  };
}
