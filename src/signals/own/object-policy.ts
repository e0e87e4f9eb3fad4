/** A policy that a program passes as an object. It stays in that program, and workers ask it there. */
import { randomUUID } from 'node:crypto';
import { createContext, Script } from 'node:vm';
import { messageOf } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { Watchdog } from '../../sumo/simulator/watchdog.ts';
import type { PolicyObject } from './api.ts';
import { answering } from './javascript.ts';
import type { Ask, Reply } from './messages.ts';
import { type OwnCode, policyFault } from './own-policy.ts';
import { decisionSeconds, hungFor } from './time-limit.ts';

export const OBJECT_ID_PREFIX = 'object:';

const OBJECT_FORMAT = 1;

/** All of an object that a worker needs, besides a way to ask it. */
export interface ObjectCard extends Omit<OwnCode, 'ask'> {
  /** The JSON that its id is the hash of. */
  readonly index: string;
}

/** What a closure holds cannot be hashed, so only its `version` says that it is the same as before. */
export function cardOf(policy: PolicyObject<unknown>, name: string): ObjectCard {
  const version = policy.version ?? randomUUID();
  const defined = {
    format: OBJECT_FORMAT,
    name: policy.name,
    version,
    code: sha256(policy.decide.toString()),
  };
  const index = JSON.stringify(defined);
  const remembers = policy.initialMemory !== undefined;
  return { name, id: OBJECT_ID_PREFIX + sha256(index), remembers, index };
}

/** Asks an object one question at a time, within the time limit. After a hang it asks no more. */
export function askingObject(policy: PolicyObject<unknown>, name: string): Ask {
  const seconds = decisionSeconds();
  let answer: Ask;
  try {
    answer = answering(policy);
  } catch (error) {
    throw policyFault(`The initialMemory of ${name} cannot be copied: ${messageOf(error)}`);
  }
  // No timer fires during an endless loop. Only a script's own timeout can end one.
  const script = new Script('answer(question)');
  const scope = createContext({ answer, question: '' });
  const timeout = Math.ceil(seconds * 1000);
  let hasHung = false;
  const inTime = async (question: string): Promise<Reply> => {
    if (hasHung) return hungFor(seconds);
    let watchdog: Watchdog | undefined;
    try {
      return await new Promise<Reply>((resolve, reject) => {
        watchdog = new Watchdog(reject, seconds);
        scope.question = question;
        void watchdog
          .watch(script.runInContext(scope, { timeout }) as Promise<Reply>)
          .then(resolve);
      });
    } catch {
      hasHung = true;
      return hungFor(seconds);
    } finally {
      watchdog?.stop();
    }
  };
  let latest: Promise<unknown> = Promise.resolve();
  return (question) => {
    const reply = latest.then(() => inTime(question));
    latest = reply;
    return reply;
  };
}
