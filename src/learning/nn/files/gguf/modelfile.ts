/** What `ollama create` reads. Ollama takes no Jinja, so the chat template is given as one of Go's. */
import type { ChatMessage, ChatTokenizer } from '../../tokenizer.ts';
import { GGUF_FILE } from '../model-files.ts';
import { GGUF_CONTEXT } from './model.ts';
import type { Vocabulary } from './vocabulary.ts';

const FIELDS = { system: '{{ .System }}', user: '{{ .Prompt }}' };

/** It has no escapes. */
const QUOTE = '"""';

/** One turn of a chat, with Go's fields for its messages. */
function goTemplate(
  tokenizer: ChatTokenizer,
  lead: string,
  roles: readonly (keyof typeof FIELDS)[],
): string {
  const messages = roles.map((role): ChatMessage => ({ role, content: FIELDS[role] }));
  return (lead + tokenizer.render(messages))
    .split(/(\{\{ \.(?:System|Prompt) \}\})/)
    .map((part, index) => (index % 2 === 0 ? part.replace(/[{"]/g, '{{ `$&` }}') : part))
    .join('');
}

export function modelfileOf(
  tokenizer: ChatTokenizer,
  { lead, stops }: Vocabulary,
  systemMessage: string | undefined,
): string {
  const withSystem = goTemplate(tokenizer, lead, ['system', 'user']);
  const without = goTemplate(tokenizer, lead, ['user']);
  const template = `{{ if .System }}${withSystem}{{ else }}${without}{{ end }}{{ .Response }}${stops[0] ?? ''}`;
  const lines = [
    `FROM ./${GGUF_FILE}`,
    `TEMPLATE ${QUOTE}${template}${QUOTE}`,
    ...(systemMessage && !systemMessage.includes(QUOTE)
      ? [`SYSTEM ${QUOTE}${systemMessage}${QUOTE}`]
      : []),
    'PARAMETER temperature 0',
    // By default Ollama penalises the tokens of the prompt, and the answer's words are among them.
    'PARAMETER repeat_penalty 1',
    `PARAMETER num_ctx ${GGUF_CONTEXT}`,
    ...stops.map((stop) => `PARAMETER stop "${stop}"`),
  ];
  return `${lines.join('\n')}\n`;
}
