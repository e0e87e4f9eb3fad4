import type { Action, Outcome } from '../../schemas/signals.ts';
import { at } from '../base/collections.ts';
import { toMs } from '../signals/rules.ts';
import type { Reading } from '../sumo/simulator.ts';

/** Thousandths are far below SUMO's own accuracy, and keep the log short. */
function difference(later: number, earlier: number): number {
  return Math.round((later - earlier) * 1000) / 1000;
}

/** Notes what has become of one action, as a run reaches each horizon after it. */
export class OutcomeRecorder {
  readonly outcomes: Outcome[] = [];
  failure: string | undefined;

  constructor(
    private readonly signal: number,
    private readonly action: Action,
    private readonly start: Reading,
    /** In seconds, ascending. */
    private readonly horizons: readonly number[],
  ) {}

  /** The time of the next horizon, or `Infinity` when there is nothing more to record. */
  get dueMs(): number {
    const horizon = this.failure === undefined ? this.horizons[this.outcomes.length] : undefined;
    return horizon === undefined ? Infinity : this.start.timeMs + toMs(horizon);
  }

  get isDone(): boolean {
    return this.dueMs === Infinity;
  }

  record(reading: Reading): void {
    const before = at(this.start.signals, this.signal);
    const now = at(reading.signals, this.signal);
    while (this.dueMs <= reading.timeMs) {
      this.outcomes.push({
        action: this.action,
        horizon: at(this.horizons, this.outcomes.length),
        queue: now.queue,
        delay: difference(reading.timeLost, this.start.timeLost),
        local_delay: difference(now.timeLost, before.timeLost),
        waiting: difference(now.waiting, before.waiting),
        throughput: now.passed - before.passed,
        teleports: reading.teleports - this.start.teleports,
      });
    }
  }
}
