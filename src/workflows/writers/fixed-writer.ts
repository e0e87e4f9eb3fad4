import { sideBySide } from '../../base/side-by-side.ts';
import type { ChatModel, Sampling } from '../chat-model.ts';
import type { Writer } from '../search/writer.ts';
import type { Subject } from '../task.ts';
import { fullForm } from './forms.ts';

/** A model that writes and does not learn, as in AFlow. */
export function fixedWriter(
  model: ChatModel,
  subject: Subject,
  { maxTokens, temperature }: Omit<Sampling, 'seed'>,
): Writer {
  const form = fullForm(subject);
  return {
    name: model.name,
    write: (requests) =>
      sideBySide(requests, model.parallel, async ({ brief, random }) => {
        const reply = await model.ask(form.chat(brief), {
          maxTokens,
          temperature,
          seed: Math.floor(random() * 2 ** 31),
        });
        return reply
          ? { text: reply.text }
          : { error: `The prompt and a reply are too long for ${model.name}.` };
      }),
  };
}
