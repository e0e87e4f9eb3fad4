import { group } from 'd3-array';
import type { Evaluation } from '../../../schemas/evaluations.ts';
import type { LightsRecord } from '../../sumo/simulator/lights-record.ts';
import type { Call } from '../../sumo/simulator/simulator.ts';
import { hasGreen } from '../control/lights.ts';
import { type Allowances, audit } from './audit.ts';
import { findLocks, type HadGreen, type Standstill } from './locks.ts';
import type { ControlledSignal } from './world.ts';

/** What a finished run has left to judge its safety by. */
export interface RunRecord {
  readonly lights: LightsRecord;
  readonly calls: readonly Call[];
  readonly standstills: readonly Standstill[];
}

/** The locks of a run, and the faults of its controlled signals' lights, each in the order of time. */
export function incidentsIn(
  { lights, calls, standstills }: RunRecord,
  signals: readonly ControlledSignal[],
  allowances: Allowances,
): Pick<Evaluation, 'locks' | 'unsafe' | 'longestRed'> {
  const callsAt = group(calls, ({ signal }) => signal);
  const audits = signals.map(({ index, plan: { id }, program, links }) => {
    const signalCalls = (callsAt.get(index) ?? []).map(({ link, fromMs, untilMs }) => ({
      link,
      from: fromMs / 1000,
      until: untilMs / 1000,
    }));
    return audit(
      { id, program, links, record: lights.get(id) ?? [], calls: signalCalls },
      allowances,
    );
  });
  const hadGreen: HadGreen = (signal, link, from, until) =>
    (lights.get(signal) ?? []).some(
      ({ time, state }, place, record) =>
        time < until && (record[place + 1]?.time ?? Infinity) > from && hasGreen(state, link),
    );
  const byTime = (a: { time: number }, b: { time: number }): number => a.time - b.time;
  return {
    longestRed: Math.max(...audits.map(({ longestRed }) => longestRed)),
    unsafe: audits.flatMap(({ unsafe }) => unsafe).sort(byTime),
    locks: findLocks(standstills, signals, hadGreen).sort(byTime),
  };
}
