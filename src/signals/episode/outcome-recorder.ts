import { sum } from 'es-toolkit';
import type { Action, Outcome } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { toMs } from '../control/rules.ts';
import type { Losses, Reading } from '../../sumo/simulator/simulator.ts';

/** Thousandths are far below SUMO's own accuracy, and keep the log short. */
export function inThousandths(value: number): number {
  return Math.round(value * 1000) / 1000;
}

/** Notes what has become of one action, as a run reaches each horizon after it. */
export class OutcomeRecorder {
  readonly outcomes: Outcome[] = [];
  failure: string | undefined;

  constructor(
    private readonly signal: number,
    readonly action: Action,
    private readonly start: Reading,
    /** In seconds, ascending. */
    private readonly horizons: readonly number[],
    /** The signals whose approaches count as `delay`. Without it, the whole network does. */
    private readonly area?: readonly number[],
    private readonly hasRiders = false,
  ) {}

  /** The time of the next horizon, or `Infinity` when there is nothing more to record. */
  get dueMs(): number {
    const horizon = this.failure === undefined ? this.horizons[this.outcomes.length] : undefined;
    return horizon === undefined ? Infinity : this.start.timeMs + toMs(horizon);
  }

  /** The time of the first horizon to record after `timeMs`, or `Infinity`. */
  dueAfter(timeMs: number): number {
    if (this.isDone) return Infinity;
    const horizon = this.horizons.find((seconds) => this.start.timeMs + toMs(seconds) > timeMs);
    return horizon === undefined
      ? Infinity
      : Math.max(this.dueMs, this.start.timeMs + toMs(horizon));
  }

  get isDone(): boolean {
    return this.dueMs === Infinity;
  }

  record(reading: Reading): void {
    while (this.dueMs <= reading.timeMs) {
      const before = at(this.start.signals, this.signal);
      const now = at(reading.signals, this.signal);
      const lost = (loss: keyof Losses): number =>
        inThousandths(this.lostIn(reading, loss) - this.lostIn(this.start, loss));
      this.outcomes.push({
        action: this.action,
        horizon: at(this.horizons, this.outcomes.length),
        queue: now.queue,
        delay: lost('timeLost'),
        local_delay: inThousandths(now.timeLost - before.timeLost),
        waiting: inThousandths(now.waiting - before.waiting),
        throughput: now.passed - before.passed,
        teleports: reading.teleports - this.start.teleports,
        bus_delay: lost('busLost'),
        rider_delay: this.hasRiders ? lost('riderLost') : null,
        pedestrian_delay: lost('pedestrianLost'),
      });
    }
  }

  private lostIn(reading: Reading, loss: keyof Losses): number {
    return this.area
      ? sum(this.area.map((signal) => at(reading.signals, signal)[loss]))
      : reading[loss];
  }
}
