import { LOOP_MEMORY_MS } from '../../../../schemas/signals.ts';
import { LOOP_GAP_MS, type LoopReading } from '../simulator.ts';

/** The record of helper/loops.h for one induction loop. It is never changed, so a branch can share it. */
export interface LoopRecord {
  readonly present: readonly string[];
  readonly countedAtMs: readonly number[];
  /** The latest step with a vehicle on it. */
  readonly coveredAtMs: number;
  readonly coveredSinceMs: number;
  /** The end of the latest gap. */
  readonly busySinceMs: number;
}

export const UNUSED_LOOP: LoopRecord = {
  present: [],
  countedAtMs: [],
  coveredAtMs: -Infinity,
  coveredSinceMs: 0,
  busySinceMs: 0,
};

/** `present` are the vehicles that were on the loop in the step that ends at `nowMs`. */
export function afterStep(
  loop: LoopRecord,
  present: readonly string[],
  nowMs: number,
  stepMs: number,
): LoopRecord {
  if (present.length === 0) return { ...loop, present };
  const arrivals = present.filter((id) => !loop.present.includes(id)).map(() => nowMs);
  return {
    present,
    countedAtMs: [...loop.countedAtMs.filter((ms) => nowMs - ms < LOOP_MEMORY_MS), ...arrivals],
    coveredAtMs: nowMs,
    coveredSinceMs: loop.present.length > 0 ? loop.coveredSinceMs : nowMs - stepMs,
    busySinceMs: nowMs - loop.coveredAtMs > LOOP_GAP_MS ? nowMs - stepMs : loop.busySinceMs,
  };
}

export function readingOf(loop: LoopRecord, nowMs: number): LoopReading {
  return {
    presenceMs: loop.present.length > 0 ? nowMs - loop.coveredSinceMs : 0,
    busyMs: nowMs - loop.coveredAtMs < LOOP_GAP_MS ? nowMs - loop.busySinceMs : 0,
    countedMs: loop.countedAtMs.map((ms) => nowMs - ms).filter((ms) => ms < LOOP_MEMORY_MS),
  };
}
