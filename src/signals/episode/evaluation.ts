import { join } from 'node:path';
import { sum } from 'es-toolkit';
import type { Evaluation, PeopleWeights } from '../../../schemas/evaluations.ts';
import { at } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { withScratch } from '../../base/scratch.ts';
import type { RunSettings } from '../../sumo/scenario/stage.ts';
import { readWarnings, type Warning } from '../../sumo/scenario/warnings.ts';
import { type LightsRecord, readLights } from '../../sumo/simulator/lights-record.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';
import type { Simulation } from '../../sumo/simulator/simulator.ts';
import { busTypesOf, readTrips, type Trip, type TripOutput } from '../../sumo/simulator/trips.ts';
import { cycleRules } from '../control/cycle-rules.ts';
import { type LoopFaults, withFaults } from '../control/detectors.ts';
import { paceOf } from '../control/free-rules.ts';
import { DEFAULT_PEOPLE } from '../control/people.ts';
import { actionOf, type Policy } from '../control/policy.ts';
import { type Rules, toMs } from '../control/rules.ts';
import { playToEnd } from './ending.ts';
import { incidentsIn } from './incidents.ts';
import { LOCK_SECONDS, type Standstill } from './locks.ts';
import { measureTrips, measureWaits, personDelayOf } from './measures.ts';
import { type Decide, Run, sensingFor } from './run.ts';
import { isPolicy, programsFor, type SumoControl } from './sumo-control.ts';
import { equipmentOf, type World } from './world.ts';

/** How often a run is searched for locks. */
const LOCK_CHECK_MS = 60_000;

/** Takes further measures of a run. */
export interface RunObserver {
  /** Is called once a simulated second. */
  sample(run: Run): Promise<void>;
  measures(trips: readonly Trip[]): Pick<Evaluation, 'benchmark'>;
}

/** What a user can change about a run, beside its scenario and its rules. */
export interface RunConditions {
  /** Shift and resample the departures by the seed, as for a training episode. */
  readonly resample?: boolean;
  /** Seconds after which SUMO moves a stuck vehicle on. */
  readonly teleport?: number | undefined;
  readonly faults?: LoopFaults | undefined;
  readonly people?: PeopleWeights | undefined;
}

export interface EvaluationOptions extends RunConditions, Pick<RunSettings, 'gui'> {
  /** Further files for SUMO to write. */
  readonly outputs?: Pick<RunSettings, 'routeFile' | 'tracking'>;
  readonly rules?: Rules;
  readonly observer?: RunObserver | undefined;
  readonly onWarning?: (warning: Warning) => void;
}

/** An evaluation, and what it was worked out from. */
export interface FinishedRun {
  readonly evaluation: Evaluation;
  readonly settings: RunSettings;
  /** When the run stopped, in seconds. */
  readonly stopped: number;
  readonly output: TripOutput;
  readonly busTypes: ReadonlySet<string>;
  /** Seconds lost by simulated riders, where the scenario has any. */
  readonly riderLost: number | null;
  readonly lights: LightsRecord;
}

type Tally = Pick<Evaluation, 'decisions' | 'answers'>;

function deciding(policy: Policy | undefined, tally: Tally, faults?: LoopFaults): Decide {
  return async (point) => {
    if (policy === undefined) throw new Error('A signal that SUMO runs asked for a decision');
    const { observation, seed } = point;
    const seen = faults ? withFaults(observation, faults, seed) : observation;
    const choice = await policy.decide({ ...point, observation: seen });
    tally.decisions += 1;
    if (choice.format) tally.answers[choice.format] += 1;
    return actionOf(choice, observation);
  };
}

/** Plays a run to its end, and gives the vehicles that were locked on the way. */
async function playWatching(
  world: World,
  simulation: Simulation,
  run: Run,
  play: (untilMs: number) => Promise<void>,
  { observer, onWarning }: EvaluationOptions,
): Promise<Standstill[]> {
  const standstills: Standstill[] = [];
  const search = async (): Promise<void> => {
    const vehicles = await simulation.readStanding(LOCK_SECONDS);
    if (vehicles.length > 0) standstills.push({ time: run.reading.timeMs / 1000, vehicles });
  };
  let searchedMs = run.reading.timeMs;
  const playUntil = async (untilMs: number): Promise<void> => {
    await play(untilMs);
    if (run.reading.timeMs < searchedMs + LOCK_CHECK_MS) return;
    searchedMs = run.reading.timeMs;
    await search();
  };
  // An observer's measures are means over the whole window.
  if (observer) {
    const endMs = toMs(world.window.end);
    while (run.reading.timeMs < endMs) {
      await playUntil(Math.min(endMs, run.reading.timeMs + 1000));
      await observer.sample(run);
    }
  } else {
    const warning = await playToEnd(world, run, playUntil);
    if (warning) onWarning?.(warning);
  }
  if (run.reading.timeMs > searchedMs) await search();
  return standstills;
}

/** Runs the scenario from its begin, in closed loop, and as it is written unless it is resampled. */
export async function playRun(
  world: World,
  control: Policy | SumoControl,
  seed: number,
  onProgress: OnProgress,
  options: EvaluationOptions = {},
): Promise<FinishedRun> {
  const { rules = cycleRules, people = DEFAULT_PEOPLE, observer, onWarning } = options;
  const { signals, window, scenario } = world;
  const { begin, end } = window;
  const policy = isPolicy(control) ? control : undefined;
  policy?.checkFit?.(signals, scenario.name);
  const sensing = { ...sensingFor(policy), riders: world.hasRiders };
  const tally = { decisions: 0, answers: { strict: 0, partial: 0, invalid: 0 } };
  const decide = deciding(policy, tally, options.faults);
  return withScratch(async (folder) => {
    const settings = {
      seed,
      tripFile: join(folder, 'trips.xml'),
      warningsFile: join(folder, 'warnings.txt'),
      lightsFile: join(folder, 'lights.xml'),
      equipment: equipmentOf(world, sensing.loops),
      teleportAfter: options.teleport,
      gui: options.gui,
      ...options.outputs,
      ...(options.resample && { varyWithin: world.demand, tripsUntil: world.ending.end }),
      ...programsFor(control, signals),
    };
    const { reading, waits, ...record } = await withSimulation(world, settings, async (sumo) => {
      const run = Run.start(sumo, policy ? signals : [], seed, rules, sensing);
      const reportProgress = (): void => {
        onProgress(Math.min(1, (run.reading.timeMs / 1000 - begin) / (end - begin)));
      };
      const play = (untilMs: number): Promise<void> => run.play(untilMs, decide, reportProgress);
      const standstills = await playWatching(world, sumo, run, play, options);
      const calls = await sumo.readCalls();
      return { standstills, calls, waits: await sumo.finish(), reading: run.reading };
    });

    for (const warning of await readWarnings(settings.warningsFile)) onWarning?.(warning);
    const stopped = reading.timeMs / 1000;
    const output = await readTrips(settings.tripFile, stopped);
    if (output.trips.length === 0) {
      const message = `${scenario.name} had no traffic with seed ${seed}: SUMO had no vehicle to insert. Check its rates and its scale.`;
      throw new GreenforkError('no-traffic', message);
    }
    const busTypes = busTypesOf(scenario);
    const waiting = sum(signals.map(({ index }) => at(reading.signals, index).waiting));
    const lights = await readLights(settings.lightsFile);
    const isFree = policy !== undefined && rules.name === 'free';
    const yellow = isFree ? paceOf(at(signals, 0).plan).yellow : undefined;
    const riderLost = world.hasRiders ? reading.riderLost : null;
    const evaluation = {
      ...measureTrips(output, busTypes),
      // Over the whole window, so that a policy does not lose by clearing the roads early.
      queue: waiting / signals.length / (Math.max(end, stopped) - begin),
      approaches: measureWaits(signals, waits),
      ...tally,
      ...observer?.measures(output.trips),
      personDelay: personDelayOf(output, busTypes, riderLost, people),
      ...incidentsIn({ ...record, lights }, signals, { maxRed: world.maxRed, yellow }),
      teleports: reading.teleports,
    };
    return { evaluation, settings, stopped, output, busTypes, riderLost, lights };
  });
}

export async function evaluate(...run: Parameters<typeof playRun>): Promise<Evaluation> {
  return (await playRun(...run)).evaluation;
}
