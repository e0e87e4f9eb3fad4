import { at } from '../base/collections.ts';
import { useBackend } from '../nn/backend.ts';
import { MODEL_FILES } from '../nn/file-names.ts';
import { decodeModel, loadModel, reply } from '../nn/language-model.ts';
import { readAnswer } from '../signals/answer.ts';
import type { Policy } from '../signals/policy.ts';
import { promptOf } from '../signals/prompt.ts';
import type { Prompting, View } from '../signals/view.ts';
import { chatting } from './chat.ts';
import { filesOf, type SignalModel } from './signal-model.ts';

/** The model's own text for a state. The model stays loaded for the life of the process. */
export async function answererOf(
  stored: SignalModel,
  view: Prompting,
): Promise<(prompt: string) => string> {
  const decoded = decodeModel(filesOf(stored, MODEL_FILES), stored.name);
  await useBackend();
  const model = loadModel(decoded);
  const chatFor = chatting(view, stored.task.template);
  return (prompt) => at(reply(model, [chatFor(prompt)]), 0);
}

export async function languageControl(model: SignalModel, view: View): Promise<Omit<Policy, 'id'>> {
  const answer = await answererOf(model, view);
  return {
    isSlow: true,
    decide: ({ observation }) =>
      readAnswer(answer(promptOf(observation, view)), observation.rules.actions(observation.plan)),
  };
}
