/** Calls a policy that is written in JavaScript, in a file's host or in the program that passed it. */
import { sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import type { PolicyObject, PolicySituation } from './api.ts';
import type { Failure, Question, Reply } from './messages.ts';

/** A frame of a stack, with its file's path or URL, and its line. Either may hold brackets. */
const FRAME = /^\s+at (?:async )?(?:[^/\n]*? \()?((?:file:\/\/)?\/.+):(\d+):\d+\)?$/gm;

/** The innermost place in a stack that is in the user's own files. */
function placeIn(stack: string): string | undefined {
  for (const [, file = '', line] of stack.matchAll(FRAME)) {
    const path = file.startsWith('file:') ? fileURLToPath(file) : file;
    // The policy is called from here, so all further frames are ours.
    if (path === fileURLToPath(import.meta.url)) return undefined;
    if (!path.includes(`${sep}node_modules${sep}`)) return `${path}:${line}`;
  }
  return undefined;
}

export function failureFrom(thrown: unknown): Failure {
  if (!(thrown instanceof Error)) return { failure: `threw ${inspect(thrown)}` };
  const place = placeIn(thrown.stack ?? '');
  return { failure: `threw ${thrown.name}: ${thrown.message}${place ? ` (${place})` : ''}` };
}

/** Each call has its own copies of the situation and the memory, and may do with them as it likes. */
export function answering(policy: PolicyObject<unknown>): (question: string) => Promise<Reply> {
  const initial = policy.initialMemory === undefined ? undefined : serialize(policy.initialMemory);
  return async (text) => {
    const question = JSON.parse(text) as Question;
    const situation = question.situation as PolicySituation<unknown>;
    if (initial)
      situation.memory = deserialize(
        question.memory === undefined ? initial : Buffer.from(question.memory, 'base64'),
      );
    let answer: unknown;
    try {
      answer = await policy.decide(situation);
    } catch (error) {
      return failureFrom(error);
    }
    const reply = typeof answer === 'string' ? { action: answer } : { other: inspect(answer) };
    if (!initial) return reply;
    try {
      return { ...reply, memory: serialize(situation.memory).toString('base64') };
    } catch (error) {
      return { failure: `left something in its memory that cannot be copied: ${String(error)}` };
    }
  };
}
