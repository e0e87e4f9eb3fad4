import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { measureTrips } from '../../src/signals/episode/measures.ts';
import type { LocalProcess } from '../../src/sumo/simulator/traci/local-process.ts';
import { readTrips } from '../../src/sumo/simulator/trips.ts';

const POLL_MS = 20;

/** For SUMO to write the trips that are under way, once its last client has left. */
const CLOSING_MS = 30_000;

/** The file that SUMO writes its trips to, by the name in its option, if it can be read here. */
export function tripFileOf(sumo: LocalProcess | undefined, option: string): string | undefined {
  if (!/\.xml(\.gz)?$/.test(option)) return undefined;
  const paths = sumo?.openFiles.filter((path) => basename(path) === basename(option)) ?? [];
  return paths.length === 1 ? paths[0] : undefined;
}

/** The mean delay in a trip output, as `evaluate` counts it, once SUMO has closed the file. */
export async function delayIn(
  sumo: LocalProcess,
  path: string,
  end: number,
  signal: AbortSignal,
): Promise<number | null> {
  for (let waitedMs = 0; sumo.openFiles.includes(path); waitedMs += POLL_MS) {
    if (waitedMs > CLOSING_MS || signal.aborted) return null;
    await sleep(POLL_MS);
  }
  // The file is the user's, who may move it at once, and the run has gone well without this figure.
  const output = await readTrips(path, end).catch(() => undefined);
  return output?.trips.length ? measureTrips(output, new Set()).delay : null;
}
