import { join } from 'node:path';
import { sum } from 'es-toolkit';
import type { Evaluation } from '../../../schemas/evaluations.ts';
import { at } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { removeFolder, scratchFolder } from '../../base/scratch.ts';
import type { RunSettings } from '../../sumo/scenario/stage.ts';
import { readWarnings, type Warning } from '../../sumo/scenario/warnings.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';
import { busTypesOf, readTrips, type Trip } from '../../sumo/simulator/trips.ts';
import { cycleRules } from '../control/cycle-rules.ts';
import { actionOf, type Policy } from '../control/policy.ts';
import { type Rules, toMs } from '../control/rules.ts';
import { playToEnd } from './ending.ts';
import { measureTrips, measureWaits } from './measures.ts';
import { type Decide, Run, sensingFor } from './run.ts';
import { actuatedProgram, type SumoControl } from './sumo-control.ts';
import type { World } from './world.ts';

/** Takes further measures of a run. */
export interface RunObserver {
  /** Is called once a simulated second. */
  sample(run: Run): Promise<void>;
  measures(trips: readonly Trip[]): Pick<Evaluation, 'benchmark'>;
}

export interface EvaluationOptions extends Pick<RunSettings, 'gui'> {
  readonly rules?: Rules;
  /** Shift and resample the departures by the seed, as for a training episode. */
  readonly resample?: boolean;
  readonly observer?: RunObserver | undefined;
  readonly onWarning?: (warning: Warning) => void;
}

/** Runs the scenario from its begin, in closed loop, and as it is written unless it is resampled. */
export async function evaluate(
  world: World,
  control: Policy | SumoControl,
  seed: number,
  onProgress: OnProgress,
  { rules = cycleRules, resample = false, gui, observer, onWarning }: EvaluationOptions = {},
): Promise<Evaluation> {
  const { begin, end } = world.window;
  const policy = typeof control === 'string' ? undefined : control;
  policy?.checkFit?.(world.signals, world.scenario.name);
  const answers = { strict: 0, partial: 0, invalid: 0 };
  let decisions = 0;
  const decide: Decide = async (point) => {
    if (policy === undefined) throw new Error('A signal that SUMO runs asked for a decision');
    const choice = await policy.decide(point);
    decisions += 1;
    if (choice.format) answers[choice.format] += 1;
    return actionOf(choice, point.observation);
  };
  const folder = scratchFolder();
  const tripFile = join(folder, 'trips.xml');
  const warningsFile = join(folder, 'warnings.txt');
  const settings: RunSettings = {
    seed,
    tripFile,
    warningsFile,
    gui,
    ...(resample && { varyWithin: world.demand, tripsUntil: world.ending.end }),
    ...(control === 'actuated' && {
      programs: world.signals.map(({ plan }) => actuatedProgram(plan)),
    }),
  };
  try {
    const { reading, waits } = await withSimulation(world, settings, async (simulation) => {
      const run = Run.start(
        simulation,
        policy ? world.signals : [],
        seed,
        rules,
        sensingFor(policy),
      );
      const reportProgress = (): void => {
        onProgress(Math.min(1, (run.reading.timeMs / 1000 - begin) / (end - begin)));
      };
      const playUntil = (untilMs: number): Promise<void> =>
        run.play(untilMs, decide, reportProgress);
      // An observer's measures are means over the whole window.
      if (observer) {
        while (run.reading.timeMs < toMs(end)) {
          await playUntil(Math.min(toMs(end), run.reading.timeMs + 1000));
          await observer.sample(run);
        }
      } else {
        const warning = await playToEnd(world, run, playUntil);
        if (warning) onWarning?.(warning);
      }
      return { waits: await simulation.finish(), reading: run.reading };
    });
    for (const warning of await readWarnings(warningsFile)) onWarning?.(warning);
    const stopped = reading.timeMs / 1000;
    const output = await readTrips(tripFile, stopped);
    if (output.trips.length === 0) {
      const message = `${world.scenario.name} had no traffic with seed ${seed}: SUMO had no vehicle to insert. Check its rates and its scale.`;
      throw new GreenforkError('no-traffic', message);
    }
    const waiting = sum(world.signals.map(({ index }) => at(reading.signals, index).waiting));
    return {
      ...measureTrips(output, busTypesOf(world.scenario)),
      // Over the whole window, so that a policy does not lose by clearing the roads early.
      queue: waiting / world.signals.length / (Math.max(end, stopped) - begin),
      approaches: measureWaits(world.signals, waits),
      decisions,
      answers,
      ...observer?.measures(output.trips),
    };
  } finally {
    removeFolder(folder);
  }
}
