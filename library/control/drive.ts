/** How long `control` stays with a SUMO, and how it leaves. */
import { toMs } from '../../src/signals/control/rules.ts';
import { playToEnd } from '../../src/signals/episode/ending.ts';
import type { RemoteWorld } from '../../src/signals/episode/remote-world.ts';
import type { Takeover } from '../../src/signals/episode/takeover.ts';
import { Disconnected } from '../../src/sumo/simulator/traci/remote-sumo.ts';
import type { Reporter } from '../reporter.ts';

/** Another client may bring traffic at any time, so beside one the roads must be empty for this long. */
const IDLE_MS = 3_600_000;

/** The scenario came to its end, the other clients left, the caller cancelled, or SUMO went away. */
export type Ending = 'finished' | 'clients-left' | 'stopped' | 'disconnected';

export interface Clients {
  /** Whether SUMO was started for more clients than one. */
  readonly isShared: boolean;
  /** Taken to be so where SUMO's process cannot be seen. */
  hasOthers(): boolean;
}

class Interruption extends Error {
  constructor(readonly ending: Ending) {
    super(ending);
  }
}

async function play(
  takeover: Takeover,
  world: RemoteWorld,
  clients: Clients,
  report: Reporter,
): Promise<void> {
  const { window, ending, demand, isEndless, scenario } = world;
  const step = async (): Promise<void> => {
    if (clients.isShared && !clients.hasOthers()) throw new Interruption('clients-left');
    const time = takeover.timeMs / 1000;
    const share = (time - window.begin) / (window.end - window.begin);
    // The window is only an estimate where the scenario names no end.
    report.progress('control', Math.min(share, 0.99), `at ${Math.floor(time)} s`);
    await takeover.step();
  };
  const playUntil = async (untilMs: number): Promise<void> => {
    while (takeover.timeMs < untilMs) await step();
  };
  const hasEnd = ending.begin === ending.end && !isEndless;
  if (hasEnd) return playUntil(toMs(ending.end));
  if (clients.isShared || isEndless) {
    let busyMs = toMs(demand.end);
    while (takeover.timeMs < busyMs + IDLE_MS) {
      await step();
      if (takeover.run.reading.expected > 0) busyMs = Math.max(busyMs, takeover.timeMs);
    }
    return;
  }
  const warning = await playToEnd(world, takeover.run, playUntil);
  if (warning) report.warn(scenario.name, [warning]);
}

async function playAndGiveBack(
  takeover: Takeover,
  world: RemoteWorld,
  clients: Clients,
  report: Reporter,
): Promise<Ending> {
  try {
    await play(takeover, world, clients, report);
  } catch (error) {
    if (error instanceof Interruption) return error.ending;
    if (error instanceof Disconnected) throw error;
    await takeover.end(() => true);
    if (report.signal.aborted) return 'stopped';
    throw error;
  }
  // SUMO ends with its last client, and a further step would add to its measures.
  if (clients.hasOthers()) await takeover.end(() => clients.hasOthers());
  return 'finished';
}

/** Drives until the end. Wherever SUMO may go on without us, it has its signals back by then. */
export async function drive(...parts: Parameters<typeof play>): Promise<Ending> {
  try {
    return await playAndGiveBack(...parts);
  } catch (error) {
    if (error instanceof Disconnected) return 'disconnected';
    throw error;
  }
}
