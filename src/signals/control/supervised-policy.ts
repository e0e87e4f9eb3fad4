import type { Action } from '../../../schemas/signals.ts';
import { messageOf } from '../../base/errors.ts';
import {
  actionOf,
  type NetworkReading,
  type Policy,
  type Situation,
  type Tracker,
} from './policy.ts';

/** Why a policy has lost a signal. */
export interface PolicyFailure {
  readonly cause: 'failed' | 'late';
  readonly message: string;
}

/**
 * A policy that can neither fail a run nor hold it up. After one failure at a signal it is not asked
 * about that signal again. It cannot be stopped, and what it says too late is ignored.
 */
export class SupervisedPolicy {
  /** For the run, in place of the policy's own. */
  readonly trackers: readonly Tracker[];
  /** The ids of the signals that it has lost. */
  private readonly lost = new Set<string>();
  private trackerFailure: PolicyFailure | undefined;
  private isDismissed = false;

  /** `seconds` are by the clock on the wall. `signal` dismisses it, and ends any wait for it. */
  constructor(
    private readonly policy: Policy,
    private readonly seconds: number,
    private readonly signal: AbortSignal,
  ) {
    const { tracker } = policy;
    this.trackers = tracker
      ? [{ stretches: tracker.stretches, next: (...step) => this.track(tracker, ...step) }]
      : [];
  }

  /** From now on it is asked nothing. */
  dismiss(): void {
    this.isDismissed = true;
  }

  /** Undefined if it is no longer asked. */
  async decide(situation: Situation): Promise<Action | PolicyFailure | undefined> {
    const { observation, stateOf } = situation;
    if (this.lost.has(observation.plan.id)) return undefined;
    const [tracker] = this.trackers;
    // The run keeps the state of the policy's tracker under the one that stands in for it.
    const shown = tracker
      ? { ...situation, stateOf: () => stateOf?.(tracker) as never }
      : situation;
    const outcome =
      this.trackerFailure ??
      (await this.inTime(async () => actionOf(await this.policy.decide(shown), observation)));
    if (outcome === undefined || 'value' in outcome) return outcome?.value;
    this.lost.add(observation.plan.id);
    return outcome;
  }

  private async track(
    tracker: Tracker,
    network: NetworkReading,
    previous: unknown,
  ): Promise<unknown> {
    if (this.trackerFailure) return previous;
    // A tracker may wait for a signal's last answer, which for a lost one never comes.
    const decisions = (): Situation[] =>
      network.decisions().filter(({ observation }) => !this.lost.has(observation.plan.id));
    const outcome = await this.inTime(
      async () => await tracker.next({ ...network, decisions }, previous),
    );
    if (outcome === undefined || 'value' in outcome) return outcome?.value;
    this.trackerFailure = outcome;
    return previous;
  }

  private inTime<Value>(
    work: () => Promise<Value>,
  ): Promise<{ value: Value } | PolicyFailure | undefined> {
    const { seconds, signal } = this;
    if (this.isDismissed || signal.aborted) return Promise.resolve(undefined);
    const late: PolicyFailure = {
      cause: 'late',
      message: `It gave no answer within ${seconds} s.`,
    };
    const dueAt = performance.now() + seconds * 1000;
    return new Promise((resolve) => {
      const settle = (outcome?: { value: Value } | PolicyFailure): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', cancel);
        // No timer fires while a policy computes in this thread.
        resolve(outcome && performance.now() > dueAt ? late : outcome);
      };
      const cancel = (): void => settle();
      const timer = setTimeout(settle, seconds * 1000, late);
      signal.addEventListener('abort', cancel);
      work().then(
        (value) => settle({ value }),
        (error: unknown) => settle({ cause: 'failed', message: messageOf(error) }),
      );
    });
  }
}
