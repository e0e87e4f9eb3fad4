/** The markers that reasoning models put around their thinking. */
import { escapeRegExp } from 'es-toolkit';

/** By opening marker, those that close it. A marker comes before any that it starts with. */
export const THOUGHT_MARKERS: Readonly<Record<string, readonly string[]>> = {
  '<think>': ['</think>'], // DeepSeek, Qwen and most others
  '<thinking>': ['</thinking>'],
  '<reasoning>': ['</reasoning>'],
  '<thought>': ['</thought>'], // EXAONE Deep
  '<seed:think>': ['</seed:think>'], // Seed-OSS
  '[THINK]': ['[/THINK]'], // Mistral
  '◁think▷': ['◁/think▷'], // Kimi
  '<|START_THINKING|>': ['<|END_THINKING|>'], // Command
  '<|begin_of_thought|>': ['<|end_of_thought|>'],
  '<|channel>thought': ['<channel|>'], // Gemma
  'Here are my reasoning steps:': ['[BEGIN FINAL RESPONSE]'], // Apriel
  // gpt-oss. The last is what remains where a server skips special tokens.
  '<|channel|>analysis': ['<|channel|>final<|message|>', '<|channel|>final', 'assistantfinal'],
};

/** Up to its closing marker or the end of the text, or a closing marker whose block the prompt opened. */
const THOUGHT = new RegExp(
  Object.entries(THOUGHT_MARKERS)
    .map(([opening, closings]) => {
      const closing = closings.map(escapeRegExp).join('|');
      return `${escapeRegExp(opening)}.*?(?:${closing}|$)|${closing}`;
    })
    .join('|'),
  's',
);

/** What follows the last thought of a reply. Nothing follows one that was cut off. */
export function finalAnswerOf(reply: string): string {
  return reply.split(THOUGHT).at(-1) ?? '';
}

/** The marker with which a chat template ends a prompt inside a thought, or else nothing. */
export function thoughtOpenedBy(prompt: string): string {
  return Object.keys(THOUGHT_MARKERS).find((opening) => prompt.trimEnd().endsWith(opening)) ?? '';
}

/** A reply as it must follow a prompt that ends in the marker `opening`, or in none if that is empty. */
export function afterOpening(opening: string, reply: string): string {
  if (reply.startsWith(opening)) return reply.slice(opening.length);
  return `${THOUGHT_MARKERS[opening]?.[0] ?? ''}${reply}`;
}
