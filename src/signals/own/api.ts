/** What a user's own policy is. The library exports these types. */
import type { PublicSituation } from '../control/public-situation.ts';

export interface PolicySituation<Memory = undefined> extends PublicSituation {
  /**
   * Only for a policy with an `initialMemory`: what it left here at this signal's last decision in
   * this run. Change it or replace it. A branch goes on from a copy.
   */
  memory: Memory;
}

/**
 * Gives one of the situation's `actions`. The same situation must get the same answer.
 * The type allows what `actions[index]` has, but any other answer stops the run.
 */
export type PolicyFunction<Memory = undefined> = (
  situation: PolicySituation<Memory>,
) => string | undefined | Promise<string | undefined>;

export interface PolicyObject<Memory = undefined> {
  /** What results and messages call it. */
  readonly name?: string;
  /** Must change whenever its choices might. Without one, nothing that it ran is ever reused. */
  readonly version?: string | number;
  /** Each signal's `memory` at its first decision: anything that `structuredClone` can copy. */
  readonly initialMemory?: Memory;
  decide(situation: PolicySituation<Memory>): ReturnType<PolicyFunction<Memory>>;
}

/** Wherever the library takes a policy: a name as on the command line, a function or an object. */
export type GivenPolicy = string | PolicyFunction | PolicyObject<unknown>;
