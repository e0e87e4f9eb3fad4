import { gzipSync } from 'node:zlib';
import { GreenforkError } from '../../../base/errors.ts';
import { writeFile } from '../../../base/write.ts';
import type { Stage } from '../../scenario/stage.ts';
import { GUI_OPTIONS } from '../gui.ts';
import { BranchFailure, type Simulation, SimulationFailure, type Simulator } from '../simulator.ts';
import { BranchHost } from './branch-host.ts';
import * as traci from './commands.ts';
import { readFleet, readStanding, readStretches } from './sensors.ts';
import { Server, ServerFailure } from './server.ts';
import { Session } from './session.ts';

function unsupported(what: string): Promise<never> {
  const message = `The TraCI back end cannot ${what}. Use --backend fork.`;
  return Promise.reject(new GreenforkError('setup', message));
}

function writeState(path: string, state: string): Promise<void> {
  return writeFile(path, path.endsWith('.gz') ? gzipSync(state) : state);
}

/** Waits for `work`, and tells the caller what the loss of its process means. */
async function explained<T>(work: Promise<T>, as: (failure: ServerFailure) => Error): Promise<T> {
  try {
    return await work;
  } catch (error) {
    throw error instanceof ServerFailure ? as(error) : error;
  }
}

/** It is loaded on first use, when it is known whether it gets another seed. */
function branchOf(main: Session, state: string, host: BranchHost, folder: string): Simulator {
  let session: Promise<Session> | undefined;
  let future: number | undefined;
  const use = <T>(work: (copy: Session) => Promise<T>): Promise<T> =>
    explained(
      (session ??= host.load(main, state, future)).then(work),
      ({ printed, message }) => new BranchFailure(/^Error: (.*)/m.exec(printed)?.[1] ?? message),
    );
  return {
    stepMs: main.network.stepMs,
    advance: (request) => use((copy) => copy.advance(request)),
    advanceThrough: (requests) => use((copy) => copy.advanceThrough(requests)),
    readStretches: (stretches) => use((copy) => readStretches(copy.server, stretches)),
    readFleet: () => use((copy) => readFleet(copy.server)),
    branch: () => unsupported('branch from a branch'),
    async reseed(chosen) {
      if (session) await unsupported('reseed a branch that has begun');
      future = chosen;
    },
    saveState: (path) => use(async (copy) => writeState(path, await copy.state(folder))),
  };
}

/**
 * Starts SUMO as a TraCI server. The main run is never reloaded, so it is exact. Its branches go on
 * from a saved state, which is not. The simulation owns the stage from here on. With a `gui`, that
 * program plays the main run.
 */
export async function startTraciSimulation(
  program: string,
  stage: Stage,
  gui?: string,
): Promise<Simulation> {
  const { folder, sumoOptions: options } = stage;
  const launch = { program, options, folder };
  const shown = gui && {
    program: gui,
    options: [...options, ...GUI_OPTIONS],
    folder,
    mayPause: true,
  };
  const inMain = <T>(work: Promise<T>): Promise<T> =>
    explained(work, ({ blamesInput, message, printed }) => {
      if (blamesInput) return stage.refusal(printed);
      if (!shown) return new SimulationFailure(message, printed);
      const closed = `sumo-gui was closed before the run ended, or could not open its window. Let it run to the end, or leave out --gui.\n${printed}`;
      return new GreenforkError('simulation', closed.trim());
    });
  let started: Server | undefined;
  let branches: BranchHost | undefined;
  const dispose = async (): Promise<void> => {
    await Promise.all([started?.stop(), branches?.close()]);
    stage.remove();
  };
  try {
    const server = await inMain(Server.start(shown || launch));
    started = server;
    const [seed] = await inMain(server.send([traci.option('seed')]));
    const host = new BranchHost(launch, seed, stage.streamedRoutes);
    branches = host;
    const main = await inMain(Session.begin(server, stage));
    let saved: Promise<string> | undefined;
    const state = (): Promise<string> => (saved ??= inMain(main.state(folder)));
    return {
      signals: main.network.signals,
      stepMs: main.network.stepMs,
      firstReading: { ...main.meter.totals(), approaches: [] },
      advance(request) {
        saved = undefined;
        return inMain(main.advance(request));
      },
      advanceThrough(requests) {
        saved = undefined;
        return inMain(main.advanceThrough(requests));
      },
      readStretches: (stretches) => inMain(readStretches(server, stretches)),
      readFleet: () => inMain(readFleet(server)),
      branch: async (explore) => explore(branchOf(main, await state(), host, folder)),
      reseed: () => unsupported('reseed a main run'),
      saveState: async (path) => writeState(path, await state()),
      readStanding: (seconds) => inMain(readStanding(server, seconds)),
      readCalls: () => Promise.resolve(main.meter.calls.all),
      finish: () => inMain(server.finish()).then(() => main.meter.waits()),
      dispose,
    };
  } catch (error) {
    await dispose();
    throw error;
  }
}
