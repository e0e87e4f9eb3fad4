import type { Warning } from '../../sumo/scenario/warnings.ts';
import { HALTING_SPEED } from '../../sumo/simulator/simulator.ts';
import { toMs } from '../control/rules.ts';
import type { Run } from './run.ts';
import type { World } from './world.ts';

/** How often a run is asked whether it is over. */
const CHECK_MS = 60_000;

/** Far longer than any red light. */
const STANDSTILL_MS = 600_000;

function cutShort(why: string): Warning {
  const message = `${why} The measures count all up to then. Give \`evaluate\` an --end, to compare runs over the same time.`;
  return { kind: 'cut short', message };
}

/**
 * Plays a run until nobody is left or due, or to its end. One that has no end may lock for ever,
 * so it also stops at a standstill, and says so.
 */
export async function playToEnd(
  { demand, ending }: Pick<World, 'demand' | 'ending'>,
  run: Run,
  playUntil: (untilMs: number) => Promise<void>,
): Promise<Warning | undefined> {
  let movedMs = run.reading.timeMs;
  while (run.reading.timeMs < toMs(ending.end)) {
    const before = run.reading;
    await playUntil(Math.min(toMs(ending.end), before.timeMs + CHECK_MS));
    const { timeMs, expected } = run.reading;
    // SUMO does not expect what it has yet to read, nor the vehicles of a calibrator.
    if (expected === 0 && timeMs > toMs(demand.end)) return undefined;
    if (timeMs < toMs(ending.begin) - STANDSTILL_MS || ending.begin === ending.end) {
      movedMs = timeMs;
      continue;
    }
    const { speed } = await run.simulator.readFleet();
    if (expected !== before.expected || speed >= HALTING_SPEED) movedMs = timeMs;
    if (timeMs - movedMs >= STANDSTILL_MS)
      return cutShort(
        `A run was stopped at ${timeMs / 1000} s, when no vehicle had moved for ${STANDSTILL_MS / 1000} s and ${expected} vehicles or people were left.`,
      );
  }
  return ending.begin === ending.end
    ? undefined
    : cutShort(`A run was stopped at ${ending.end} s, a day after all that was planned.`);
}
