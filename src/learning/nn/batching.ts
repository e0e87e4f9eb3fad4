/** Which prompts are answered in one pass, and what keeps their replies independent of each other. */
import { groupBy, sortBy, sumBy } from 'es-toolkit';
import type { Architecture } from './architecture.ts';
import { memoryNeed, ONE_QUESTION } from './memory.ts';
import type { Tokens } from './tokenizer.ts';

/** A batch rounds logits differently, by about 1e-5. Tokens whose logits are nearer than this are too close to call in one. */
const LEAST_MARGIN = 1e-3;

/** A chat, as the model reads it. */
export interface EncodedChat {
  readonly prompt: Tokens;
  /** The start of the prompt that is read once for many chats: the system message, or nothing. */
  readonly prefix: Tokens;
  /** Likely replies. */
  readonly drafts: readonly Tokens[];
  readonly maxTokens: number;
}

/** Whether the second likeliest token might be the likeliest in another batch. */
export function isCloseCall(probabilities: Float32Array, likeliest: number): boolean {
  const rival = (probabilities[likeliest] ?? 0) * Math.exp(-LEAST_MARGIN);
  for (let token = 0; token < probabilities.length; token++)
    if ((probabilities[token] ?? 0) > rival && token !== likeliest) return true;
  return false;
}

/**
 * Divides chats into passes that need no more memory than a model is loaded with. Prompts of like
 * length go together, since the shorter ones are padded.
 */
export function passesOf<Chat extends EncodedChat>(
  architecture: Architecture,
  chats: readonly Chat[],
): Chat[][] {
  const room = memoryNeed(architecture, ONE_QUESTION).working;
  const fits = (rows: number, longest: Chat): boolean =>
    memoryNeed(architecture, {
      rows,
      promptTokens: longest.prompt.length + longest.maxTokens,
      sharedTokens: longest.prefix.length,
      answerTokens: sumBy(longest.drafts, ({ length }) => length) + 1,
      trained: 0,
    }).working <= room;
  const alike = groupBy(chats, ({ prefix, maxTokens, drafts }) =>
    JSON.stringify([prefix, maxTokens, drafts.length]),
  );
  return Object.values(alike).flatMap((group) => {
    const passes: Chat[][] = [];
    for (const chat of sortBy(group, [({ prompt }) => prompt.length])) {
      const last = passes.at(-1);
      if (last && fits(last.length + 1, chat)) last.push(chat);
      else passes.push([chat]);
    }
    return passes;
  });
}
