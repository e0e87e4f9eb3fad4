/** A writer's reply: the tagged sections `modification`, `graph` and `prompt`, or an `edit` of the parent. */
import { readWorkflow } from '../language/checker.ts';
import { edited } from '../language/edit.ts';
import { print } from '../language/printer.ts';
import { termsOf, type Workflow, WorkflowFault } from '../language/syntax.ts';
import type { Vocabulary } from '../language/vocabulary.ts';

const MAX_CHANGE_CHARACTERS = 1000;

/** Edits pile up, and may not take a workflow beyond so many terms. */
export const READABLE_TERMS = 40;

export type Reading =
  | { readonly workflow: Workflow; readonly change: string | undefined }
  | { readonly outcome: 'no-graph' | 'invalid'; readonly error: string };

/** The last such section, since a model may quote its parent first. A code fence inside it is dropped. */
function sectionOf(text: string, tag: string): string | undefined {
  const end = text.lastIndexOf(`</${tag}>`);
  const start = end < 0 ? -1 : text.lastIndexOf(`<${tag}>`, end);
  if (start < 0) return undefined;
  return text
    .slice(start + tag.length + 2, end)
    .replace(/^[ \t]*```\w*[ \t]*$/gm, '')
    .trim();
}

function readEdit(edit: string, vocabulary: Vocabulary, parent: Workflow): Reading {
  const workflow = readWorkflow(edited(parent, edit), vocabulary);
  if (termsOf(workflow).length <= Math.max(READABLE_TERMS, termsOf(parent).length))
    return { workflow, change: undefined };
  return { outcome: 'invalid', error: `That edit leads to more than ${READABLE_TERMS} terms.` };
}

/** The lines of `prompt` come before those of `graph`. */
export function readReply(text: string, vocabulary: Vocabulary, parent?: Workflow): Reading {
  const graph = sectionOf(text, 'graph');
  const edit = sectionOf(text, 'edit');
  try {
    if (graph === undefined)
      return parent && edit !== undefined
        ? readEdit(edit, vocabulary, parent)
        : { outcome: 'no-graph', error: 'The reply has no <graph> with its </graph>.' };
    const source = [sectionOf(text, 'prompt'), graph].filter(Boolean).join('\n');
    const change = sectionOf(text, 'modification')?.slice(0, MAX_CHANGE_CHARACTERS) || undefined;
    return { workflow: readWorkflow(source, vocabulary), change };
  } catch (error) {
    if (error instanceof WorkflowFault) return { outcome: 'invalid', error: error.message };
    throw error;
  }
}

export function tagged(tag: string, text: string): string {
  return `<${tag}>\n${text}${text && '\n'}</${tag}>`;
}

/** The sections `graph` and `prompt`. The latter has the lines at the top that name a text. */
export function sectionsOf(workflow: Workflow): string {
  const split = workflow.findIndex(
    ({ kind, value }) =>
      !(kind === 'let' && value.kind === 'literal' && typeof value.value === 'string'),
  );
  return `${tagged('graph', print(workflow.slice(split)))}\n${tagged('prompt', print(workflow.slice(0, split)))}`;
}
