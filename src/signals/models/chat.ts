import { Template } from '@huggingface/jinja';
import { GreenforkError, messageOf } from '../../base/errors.ts';
import type { ChatMessage } from '../../learning/nn/tokenizer.ts';
import type { Prompting } from '../control/view.ts';

const MAX_TEMPLATE_CHARACTERS = 16_384;

/** On a line of its own, it ends a template's system message. */
const DIVIDER = /^---[ \t]*$\n?/m;

/** What Jinja itself defines. */
const BUILT_IN = new Set([
  'loop',
  'range',
  'namespace',
  'true',
  'false',
  'none',
  'True',
  'False',
  'None',
]);

export function chatFor(
  prompt: string,
  { systemMessage }: Pick<Prompting, 'systemMessage'>,
): ChatMessage[] {
  return [
    { role: 'system', content: systemMessage },
    { role: 'user', content: prompt },
  ];
}

function refusal(fault: string): GreenforkError {
  return new GreenforkError(
    'bad-option',
    `The prompt template ${fault} See "Your own prompt" in docs/reference/prompts.md.`,
  );
}

/** The variables that a parsed template reads, and those that it sets. */
function gatherNames(node: unknown, read: Set<string>, set: Set<string>): void {
  if (typeof node !== 'object' || node === null) return;
  const { type, value, computed } = node as Record<string, unknown>;
  if (type === 'Identifier') read.add(String(value));
  for (const [key, child] of node instanceof Map ? node.entries() : Object.entries(node)) {
    if (['loopvar', 'assignee', 'name'].includes(key as string)) gatherNames(child, set, set);
    else if (type === 'Macro' && key === 'args') gatherNames(child, set, set);
    else if (
      !['filter', 'key'].includes(key as string) &&
      !(key === 'property' && !computed) &&
      !(type === 'TestExpression' && key === 'test')
    )
      gatherNames(child, read, set);
  }
}

/** Jinja writes a name that it does not know as nothing, and a model would learn without it. */
function renderer(text: string): (state: Record<string, unknown>) => string {
  if (/\{[{%][^}]*\bstate\s*[.[]/.test(text))
    throw refusal('looks into "state", which is text. Name a key by itself, as in {{ phase }}.');
  const template = new Template(text);
  const read = new Set<string>();
  const set = new Set<string>();
  gatherNames(template.parsed, read, set);
  const needed = [...read].filter((name) => !set.has(name) && !BUILT_IN.has(name));
  return (state) => {
    const unknown = needed.find((name) => !Object.hasOwn(state, name));
    if (unknown === undefined && needed.length > 0) return template.render(state).trim();
    const fault = unknown === undefined ? 'uses nothing of the state' : `uses "${unknown}"`;
    throw refusal(`${fault}. It can use ${Object.keys(state).join(', ')}.`);
  };
}

function guarded<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof GreenforkError
      ? error
      : refusal(`is not valid Jinja: ${messageOf(error)}.`);
  }
}

/** What a template, if there is one, makes of a view's messages. */
export function instructionsOf(
  view: Prompting,
  template?: string,
): { systemMessage: string; userTemplate: string | undefined } {
  const divider = DIVIDER.exec(template ?? '');
  if (template === undefined || !divider)
    return { systemMessage: view.systemMessage, userTemplate: template };
  return {
    systemMessage: template.slice(0, divider.index).trim(),
    userTemplate: template.slice(divider.index + divider[0].length),
  };
}

/** Turns a view's state, as JSON text, into the messages for a model, through a template if there is one. */
export function chatting(view: Prompting, template?: string): (prompt: string) => ChatMessage[] {
  const { systemMessage, userTemplate } = instructionsOf(view, template);
  if (template === undefined || userTemplate === undefined)
    return (prompt) => chatFor(view.inWords?.(JSON.parse(prompt) as object) ?? prompt, view);
  if (template.length > MAX_TEMPLATE_CHARACTERS)
    throw refusal(`is over the limit of ${MAX_TEMPLATE_CHARACTERS} characters.`);
  if (/\{[{%]/.test(systemMessage))
    throw refusal(
      'has Jinja above its line ---, but the system message is the same for every state.',
    );
  const render = guarded(() => renderer(userTemplate));
  return (prompt) => {
    const state = JSON.parse(prompt) as Record<string, unknown>;
    return chatFor(
      guarded(() => render({ ...state, state: prompt })),
      { systemMessage },
    );
  };
}
