import type { Action } from '../../../schemas/signals.ts';
import type { ChatMessage } from '../../learning/nn/tokenizer.ts';
import { answerFor, readAnswer } from '../control/answer.ts';
import type { Policy } from '../control/policy.ts';
import { promptOf } from '../control/prompt.ts';
import type { Prompting, View } from '../control/view.ts';
import { chatting } from './chat.ts';
import type { SignalModel } from './signal-model.ts';

/** A language model, in this process or behind a server. */
export interface ChatBackend {
  reply(request: {
    messages: readonly ChatMessage[];
    expected: readonly string[];
    maxTokens: number | undefined;
  }): Promise<{ text: string }>;
}

/** The model's own text for a state, to which one of some actions is the answer. */
export type GenerateAnswer = (prompt: string, actions: readonly Action[]) => Promise<string>;

export function answerGenerator(
  backend: ChatBackend,
  { template, maxTokens }: SignalModel['task'],
  view: Prompting,
): GenerateAnswer {
  const chatFor = chatting(view, template);
  return async (prompt, actions) => {
    const request = { messages: chatFor(prompt), expected: actions.map(answerFor), maxTokens };
    return (await backend.reply(request)).text;
  };
}

export function languageControl(answer: GenerateAnswer, view: View): Omit<Policy, 'id'> {
  return {
    isSlow: true,
    readsLoops: view.observability === 'detectors',
    async decide({ observation }) {
      const actions = observation.rules.actions(observation.plan);
      return readAnswer(await answer(promptOf(observation, view), actions), actions);
    },
  };
}
