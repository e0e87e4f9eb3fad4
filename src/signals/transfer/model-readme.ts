/** What someone without Greenfork needs to ask an exported model. */
import { GreenforkError } from '../../base/errors.ts';
import { GGUF_FILE, has } from '../../learning/nn/files/model-files.ts';
import type { ChatMessage } from '../../learning/nn/tokenizer.ts';
import { CARD_FILE } from '../../learning/train/model-folder.ts';
import { exampleState } from '../control/example-state.ts';
import { viewNamed } from '../control/prompt.ts';
import { chatting, instructionsOf } from '../models/chat.ts';
import type { SignalModel } from '../models/signal-model.ts';

export const README_HEADING = '# A traffic-signal controller from Greenfork';

const LIBRARIES = { adapter: 'peft', merged: 'transformers', gguf: 'gguf' };

export type ExportFormat = keyof typeof LIBRARIES;

function fenced(text: string, language = 'text'): string {
  const fence = '`'.repeat(
    Math.max(3, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)),
  );
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Imported prompts have no example, and nor has a template that is only for other junctions. */
function exampleOf(
  view: ReturnType<typeof viewNamed>,
  template: string | undefined,
): { state: string; messages: ChatMessage[] } | undefined {
  if (!('stateOf' in view)) return undefined;
  const state = exampleState(view);
  try {
    return { state, messages: chatting(view, template)(state) };
  } catch (error) {
    if (error instanceof GreenforkError) return undefined;
    throw error;
  }
}

/** `prompt` is what follows the `#` of a server's address. */
function runningGguf(prompt: string): string[] {
  const evaluate = 'greenfork evaluate SCENARIO --policy';
  return [
    'From this folder, with llama.cpp:',
    fenced(
      `llama-server -m ${GGUF_FILE} &\n${evaluate} "http://127.0.0.1:8080/v1#${prompt}"`,
      'sh',
    ),
    'Or with Ollama:',
    fenced(
      `ollama create signals\n${evaluate} "http://127.0.0.1:11434/v1#model=signals&${prompt}"`,
      'sh',
    ),
  ];
}

/** The prompt of a model from another tool is not known. */
export interface Description {
  readonly readme: string;
  readonly systemMessage?: string;
  readonly example?: readonly ChatMessage[] | undefined;
}

export function describeExport(
  { name, task, files }: SignalModel,
  format: ExportFormat,
): Description {
  const head = `---\nlibrary_name: ${LIBRARIES[format]}\npipeline_tag: text-generation\n---\n\n${README_HEADING}`;
  const running = (prompt: string): string[] => (format === 'gguf' ? runningGguf(prompt) : []);
  if (!has(files, CARD_FILE)) {
    const unknown = 'It was trained by another tool, so its prompt is not known.';
    return { readme: `${[head, unknown, ...running('view=full')].join('\n\n')}\n` };
  }
  const view = viewNamed(task.view, `${name} was trained with`);
  const { systemMessage, userTemplate } = instructionsOf(view, task.template);
  const example = exampleOf(view, task.template);
  const userMessage = example?.messages.at(-1)?.content;
  const isJson = userMessage === example?.state;
  const paragraphs = [
    head,
    `It decides under \`${task.rules}\` rules. Take the likeliest token at each step, with thinking turned off. The system message is:`,
    fenced(systemMessage),
    ...(userTemplate === undefined
      ? [
          `The user message is a \`${task.view}\` state, ${isJson ? 'as JSON without spaces' : "in the words that Greenfork's docs/reference/prompts.md gives"}.`,
        ]
      : [
          `The user message is a \`${task.view}\` state, put through this Jinja template and trimmed:`,
          fenced(userTemplate.trim()),
        ]),
    ...(userMessage === undefined
      ? []
      : ['For example, while three vehicles wait for the next green:', fenced(userMessage)]),
    ...running('prompt=.'),
    'It is a research result, and not certified signal equipment.\n',
  ];
  return { readme: paragraphs.join('\n\n'), systemMessage, example: example?.messages };
}
