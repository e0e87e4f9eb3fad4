import { sumBy } from 'es-toolkit';
import type { Action, Outcome } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { toMs } from '../control/rules.ts';
import type { Losses, Reading, SignalTotals } from '../../sumo/simulator/simulator.ts';

/** Thousandths are far below SUMO's own accuracy, and keep the log short. */
export function inThousandths(value: number): number {
  return Math.round(value * 1000) / 1000;
}

export type Measures = Omit<Outcome, 'action' | 'horizon'>;

interface Scope {
  /** The signals whose approaches count for the local measures. */
  readonly signals: readonly number[];
  /** The signals whose approaches count as `delay`. Without it, the whole network does. */
  readonly area?: readonly number[] | undefined;
  readonly hasRiders: boolean;
}

function totalAt(reading: Reading, signals: readonly number[], name: keyof SignalTotals): number {
  return sumBy(signals, (signal) => at(reading.signals, signal)[name]);
}

/** What the traffic has cost from one reading of a run to a later one. */
export function measuresBetween(start: Reading, end: Reading, scope: Scope): Measures {
  const { signals, area, hasRiders } = scope;
  const added = (name: keyof SignalTotals, where = signals): number =>
    inThousandths(totalAt(end, where, name) - totalAt(start, where, name));
  const lost = (loss: keyof Losses): number =>
    area ? added(loss, area) : inThousandths(end[loss] - start[loss]);
  return {
    queue: totalAt(end, signals, 'queue'),
    delay: lost('timeLost'),
    local_delay: added('timeLost'),
    waiting: added('waiting'),
    throughput: added('passed'),
    teleports: end.teleports - start.teleports,
    bus_delay: lost('busLost'),
    rider_delay: hasRiders ? lost('riderLost') : null,
    pedestrian_delay: lost('pedestrianLost'),
  };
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
    const { signal, action, start, horizons, area, hasRiders, outcomes } = this;
    while (this.dueMs <= reading.timeMs)
      outcomes.push({
        action,
        horizon: at(horizons, outcomes.length),
        ...measuresBetween(start, reading, { signals: [signal], area, hasRiders }),
      });
  }
}
