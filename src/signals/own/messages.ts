/**
 * What passes between Greenfork and a policy's code, in any language. A policy file runs in a host
 * process, which has these as lines of JSON on descriptor 3: first it sends `Loaded` or a `Failure`,
 * and then a `Reply` to each `Question`.
 */
import type { PublicSituation } from '../control/public-situation.ts';

export const CHANNEL_DESCRIPTOR = 3;

export interface Failure {
  /** Finishes a sentence that starts with the policy's name, as in "threw TypeError: …". */
  readonly failure: string;
}

/** Paths are absolute. */
export interface Loaded {
  /** The source files that it imports. The policy's own is among them only if it is imported too. */
  readonly imported: readonly string[];
  /** The files that it was seen to read while it loaded. */
  readonly read: readonly string[];
  /** The files and folders that it lists. */
  readonly listed: readonly string[];
  /** The folders of the language's own library. */
  readonly installed: readonly string[];
  readonly version: string | null;
  readonly remembers: boolean;
}

export interface Question {
  readonly situation: PublicSituation;
  /** From an earlier reply. Without it, the policy starts from its initial memory. */
  readonly memory: string | undefined;
}

export interface Answered {
  /** What it returned, if that is text. */
  readonly action?: string;
  /** Otherwise what it returned, as its language prints that. */
  readonly other?: string;
  /** Packed in a way that only its host knows. */
  readonly memory?: string;
  /** The files that it has now read for the first time. */
  readonly read?: readonly string[];
}

export type Reply = Answered | Failure;

/** Answers a `Question` that is given as JSON. It never rejects for a fault of the policy. */
export type Ask = (question: string) => Promise<Reply>;
