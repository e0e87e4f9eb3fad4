/** What a SUMO that the user has started says of its scenario. */
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { zipObject } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { GreenforkError } from '../../../base/errors.ts';
import type { LoopSite } from '../../scenario/equipment.ts';
import { pathsOf, readExistingInput, type Scenario } from '../../scenario/scenario.ts';
import type { ScenarioFile } from '../../scenario/scenario-file.ts';
import * as traci from './commands.ts';
import type { RemoteSumo } from './remote-sumo.ts';

const FILE_OPTIONS = ['net-file', 'route-files', 'additional-files', 'load-state'] as const;

/** Those that say when the scenario's traffic is over. */
const TIMING_OPTIONS = ['end', 'random-depart-offset', 'route-steps'] as const;

const OTHER_OPTIONS = [
  'configuration-file',
  'mesosim',
  'num-clients',
  'seed',
  'time-to-teleport',
  'tripinfo-output',
] as const;

const OPTIONS = [...FILE_OPTIONS, ...TIMING_OPTIONS, ...OTHER_OPTIONS];

/** In metres. A plan gives the place of a loop in tenths, and SUMO moves one off a lane's very end. */
const LOOP_TOLERANCE = 0.15;

export interface RemoteSetup {
  readonly options: Readonly<Record<(typeof OPTIONS)[number], string>>;
  /** Each with the program that it runs now, and the lights of that program's phases. */
  readonly signals: readonly { id: string; program: string; states: readonly string[] }[];
  readonly stepMs: number;
  readonly beginMs: number;
}

export async function readSetup(sumo: RemoteSumo): Promise<RemoteSetup> {
  const options = zipObject(OPTIONS, await sumo.send(OPTIONS.map(traci.option)));
  if (options.mesosim === 'true') {
    const message = `SUMO at ${sumo.name} runs a mesoscopic simulation, and a signal's approaches can only be observed microscopically. Start it without --mesosim.`;
    throw new GreenforkError('bad-scenario', message);
  }
  const [ids, stepMs, beginMs] = await sumo.send([
    traci.signalIds,
    traci.stepLengthMs,
    traci.timeMs,
  ]);
  const running = await sumo.send(ids.map(traci.programOf));
  const programs = await sumo.send(ids.map(traci.programsOf));
  const signals = ids.map((id, index) => {
    const program = at(running, index);
    return { id, program, states: at(programs, index).get(program) ?? [] };
  });
  return { options, signals, stepMs, beginMs };
}

/**
 * The files that SUMO has loaded. TraCI gives less than they hold: it does not tell a limit that a
 * phase states from SUMO's default, nor the rings of a NEMA program, nor whether anybody rides a bus.
 */
export async function readLoadedFiles(
  sumo: RemoteSumo,
  { options }: RemoteSetup,
): Promise<Scenario> {
  const folder = sumo.process?.folder ?? process.cwd();
  const files: ScenarioFile[] = [];
  for (const option of FILE_OPTIONS)
    for (const path of pathsOf(options[option], folder)) {
      if (!existsSync(path)) {
        const message = `SUMO at ${sumo.name} has loaded ${basename(path)}, which is not at ${path}. Run this command in the folder that SUMO was started in, or give a copy of its scenario with --scenario.`;
        throw new GreenforkError('bad-scenario', message);
      }
      files.push(await readExistingInput(option, path));
    }
  const name = basename(options['configuration-file'] || options['net-file'], '.sumocfg');
  return { name, options: [], files };
}

/** A scenario with the times that SUMO was given, which its command line may have changed. */
export function withTimesOf({ options }: RemoteSetup, scenario: Scenario): Scenario {
  return { ...scenario, options: TIMING_OPTIONS.map((name) => ({ name, value: options[name] })) };
}

/** For each site, the id of SUMO's induction loop there, if it has one. */
export async function loopsAt(
  sumo: RemoteSumo,
  sites: readonly LoopSite[],
): Promise<(string | undefined)[]> {
  if (sites.length === 0) return [];
  const [ids] = await sumo.send([traci.loopIds]);
  const lanes = await sumo.send(ids.map(traci.laneOfLoop));
  const positions = await sumo.send(ids.map(traci.positionOfLoop));
  return sites.map(({ lane, position }) =>
    ids.find(
      (_, loop) =>
        lanes[loop] === lane && Math.abs(at(positions, loop) - position) <= LOOP_TOLERANCE,
    ),
  );
}
