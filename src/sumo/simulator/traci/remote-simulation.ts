import { at } from '../../../base/collections.ts';
import { GreenforkError } from '../../../base/errors.ts';
import type { Equipment } from '../../scenario/equipment.ts';
import type { Reading, Simulator } from '../simulator.ts';
import * as traci from './commands.ts';
import type { RemoteSumo } from './remote-sumo.ts';
import { readFleet, readStretches } from './sensors.ts';
import { Session } from './session.ts';

/** Where a signal's own program is to go on from. */
export interface ProgramPlace {
  /** An index into the program. */
  readonly phase: number;
  readonly leftMs: number;
}

/** The run of a SUMO that the user has started. It has no branches. */
export interface RemoteSimulation extends Simulator {
  readonly firstReading: Reading;
  /** Gives a signal back to the program that it ran at first. Without a place, that goes on from its own. */
  resumeProgram(signal: number, place?: ProgramPlace): Promise<void>;
}

interface Setting {
  readonly equipment: Equipment;
  /** SUMO's ids of the equipment's loops. */
  readonly loopIds: readonly string[];
  /** Whether SUMO has other clients. */
  readonly isShared: boolean;
}

function notOurs(): Promise<never> {
  const message =
    'The policy tries actions out, and a SUMO that Greenfork has not started cannot be branched.';
  return Promise.reject(new GreenforkError('bad-option', message));
}

export async function joinSimulation(
  sumo: RemoteSumo,
  setting: Setting,
): Promise<RemoteSimulation> {
  const session = await Session.begin(sumo, { ...setting, generatorVersion: undefined });
  const { signals, stepMs } = session.network;
  return {
    stepMs,
    firstReading: { ...session.meter.totals(), approaches: [] },
    advance: (request) => session.advance(request),
    advanceThrough: (requests) => session.advanceThrough(requests),
    readStretches: (stretches) => readStretches(sumo, stretches),
    readFleet: () => readFleet(sumo),
    branch: notOurs,
    reseed: notOurs,
    saveState: notOurs,
    async resumeProgram(signal, place) {
      const { id, program } = at(signals, signal);
      // No vehicle sees the lights between these commands, since SUMO takes no step there.
      await sumo.send([
        traci.setProgram(id, program),
        ...(place
          ? [traci.setPhase(id, place.phase), traci.setPhaseDuration(id, place.leftMs / 1000)]
          : []),
      ]);
    },
  };
}
