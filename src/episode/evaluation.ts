import { join } from 'node:path';
import { at, mean, sum } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import type { OnProgress } from '../base/process-pool.ts';
import { removeFolder, scratchFolder } from '../base/scratch.ts';
import { cycleRules } from '../signals/cycle-rules.ts';
import { type Rules, toMs } from '../signals/rules.ts';
import { actionOf, type Policy } from '../signals/policy.ts';
import { withSimulation } from '../sumo/simulation.ts';
import { readTrips, type Trip } from '../sumo/trips.ts';
import { type Decide, Run } from './run.ts';
import { leftToSumo, type World } from './world.ts';

/** Times are seconds a vehicle, over all vehicles due to depart, finished or not. */
interface TripMeasures {
  /** SUMO's `timeLoss + departDelay`. */
  readonly delay: number;
  /** From the planned departure to the arrival, or to the end of the run. */
  readonly travelTime: number;
  /** Halted on the road. */
  readonly waitingTime: number;
  /** Vehicles that arrived. */
  readonly throughput: number;
  readonly vehicles: number;
  readonly neverEntered: number;
}

export interface Evaluation extends TripMeasures {
  /** Halted vehicles at a signal, averaged over signals and time. */
  readonly queue: number;
  readonly decisions: number;
  /** How many answers had each format. Only language models have any. */
  readonly answers: { strict: number; partial: number; invalid: number };
}

function measureTrips(trips: readonly Trip[]): TripMeasures {
  return {
    delay: mean(trips.map((trip) => trip.timeLoss + trip.departDelay)),
    travelTime: mean(trips.map((trip) => trip.duration + trip.departDelay)),
    waitingTime: mean(trips.map((trip) => trip.waitingTime)),
    throughput: trips.filter((trip) => trip.arrived).length,
    vehicles: trips.length,
    neverEntered: trips.filter((trip) => !trip.entered).length,
  };
}

/**
 * Runs the scenario as it is written, from its begin, in closed loop. Without a policy, SUMO runs
 * the signals' own programs.
 */
export async function evaluate(
  world: World,
  policy: Policy | undefined,
  seed: number,
  onProgress: OnProgress,
  rules: Rules = cycleRules,
): Promise<Evaluation> {
  const { begin, end } = world.window;
  const answers = { strict: 0, partial: 0, invalid: 0 };
  let decisions = 0;
  const decide: Decide = async (point) => {
    if (policy === undefined) throw new Error('A signal that SUMO runs asked for a decision');
    const choice = await policy.decide(point);
    decisions += 1;
    if (choice.format) answers[choice.format] += 1;
    return actionOf(choice, point.observation);
  };
  const driven = policy ? world : leftToSumo(world);
  const folder = scratchFolder();
  const tripFile = join(folder, 'trips.xml');
  try {
    const { signals } = await withSimulation(driven, { seed, tripFile }, async (simulation) => {
      const run = Run.start(simulation, driven.signals, seed, rules);
      await run.play(toMs(end), decide, () => {
        onProgress(Math.min(1, (run.reading.timeMs / 1000 - begin) / (end - begin)));
      });
      await simulation.finish();
      return run.reading;
    });
    const trips = await readTrips(tripFile);
    if (trips.length === 0) {
      const message = `${world.scenario.name} had no traffic with seed ${seed}: SUMO had no vehicle to insert. Check its rates and its scale.`;
      throw new GreenforkError('no-traffic', message);
    }
    const waiting = sum(world.signals.map(({ index }) => at(signals, index).waiting));
    const queue = waiting / world.signals.length / (end - begin);
    return { ...measureTrips(trips), queue, decisions, answers };
  } finally {
    removeFolder(folder);
  }
}
