import { chunk, sum } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import type { Groups } from '../nn/completions.ts';
import { maxAnswerTokens, type Question } from '../nn/language-model.ts';
import type { Part, Update } from '../nn/optimizer.ts';
import type { ChatTokenizer } from '../nn/tokenizer.ts';
import type { Weights } from '../nn/weights.ts';
import type { TrainingSettings } from '../settings.ts';
import type { Step } from './stage.ts';
import type { Example, Task } from './task.ts';
import type { LoadedModel } from './trainable-model.ts';

export interface SftExample extends Question {
  readonly example: Example;
}

/** What SFT and GRPO work with in one step. */
export interface LanguageStep
  extends Pick<LoadedModel, 'tokenizer' | 'modelWith'>, Pick<Step<unknown>, 'random'> {
  readonly task: Task;
  /** The batch, in the pieces that are run at once. */
  readonly pieces: readonly (readonly SftExample[])[];
  /** The optimiser's weights before any update. */
  readonly learned: Weights;
  /** Takes one step on the gradient of all parts. */
  readonly update: (parts: readonly Part[]) => Promise<Update>;
}

export function sftExampleOf(example: Example, task: Task, tokenizer: ChatTokenizer): SftExample {
  const answers = task.answers(example).map((text) => tokenizer.encodeAnswer(text));
  const room = task.maxTokens ?? maxAnswerTokens([answers]);
  const prompt = tokenizer.encodePrompt(task.chat(example), room);
  return { example, prompt, answers };
}

export function languageStep(
  { batch, optimizer, random, learningRate }: Step<Example[]>,
  task: Task,
  { tokenizer, modelWith }: LoadedModel,
  { microBatchSize, weightDecay }: TrainingSettings,
): LanguageStep {
  const sftExamples = batch.map((example) => sftExampleOf(example, task, tokenizer));
  return {
    task,
    tokenizer,
    modelWith,
    random,
    learned: optimizer.weights,
    pieces: chunk(sftExamples, microBatchSize),
    update: (parts) => optimizer.update(parts, learningRate, { rate: weightDecay }),
  };
}

/** The tokens that a step has learned from. `groups` has the completions of each example. */
export function tokenCount(pieces: LanguageStep['pieces'], groups: Groups): number {
  const examples = pieces.flat();
  const lengths = groups.flatMap((group, index) =>
    group.map(({ length }) => at(examples, index).prompt.length + length),
  );
  return sum(lengths);
}
