import type { Random } from '../../base/random.ts';
import { readWorkflow } from '../language/checker.ts';
import { randomEdit } from '../language/edit.ts';
import { print } from '../language/printer.ts';
import { termsOf, type Workflow } from '../language/syntax.ts';
import { READABLE_TERMS, readReply, tagged } from '../search/reply.ts';
import type { SearchContext, Writer } from '../search/writer.ts';
import type { TaskDescription } from '../task.ts';

export interface Drawn {
  readonly workflow: Workflow;
  /** Its shortest form. */
  readonly reply: string;
}

/** A valid workflow for a context: any at all, or in a tree, the parent with one edit. */
export function randomWorkflow(
  subject: TaskDescription,
  context: SearchContext,
  random: Random,
): Drawn {
  for (;;) {
    const donor = readWorkflow(subject.sample(random), subject.vocabulary);
    if (context.mode === 'flat') {
      if (termsOf(donor).length > READABLE_TERMS) continue;
      return { workflow: donor, reply: tagged('graph', print(donor)) };
    }
    const edit = randomEdit(context.parent, donor, random);
    if (edit === undefined) continue;
    const reply = tagged('edit', edit);
    const reading = readReply(reply, subject.vocabulary, context.parent);
    if ('workflow' in reading && print(reading.workflow) !== print(context.parent))
      return { workflow: reading.workflow, reply };
  }
}

/** The baseline. It draws from what the warm-up teaches, without a model's slips. */
export function randomWriter(subject: TaskDescription): Writer {
  return {
    name: 'random',
    write: (requests) =>
      Promise.resolve(
        requests.map(({ context, random }) => ({
          text: randomWorkflow(subject, context, random).reply,
        })),
      ),
  };
}
