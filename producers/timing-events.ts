import { EVENT_VERSION } from '../schemas/envelope.ts';
import type { TimingOutcome, TimingRunEvent } from '../schemas/retimings.ts';
import { contentId } from '../src/base/hash.ts';
import type { TimingTrial } from '../src/signals/timing/trial.ts';
import { GENERATOR_VERSION } from './signal-jobs.ts';

/** A hash of all that determines a run's outcome. */
export function timingTrialId({ world, programs, seed, people }: TimingTrial): string {
  const { sumoVersion, backend } = world.toolchain;
  return contentId([GENERATOR_VERSION, sumoVersion, backend, world.hash, programs, seed, people]);
}

export function timingEventOf(trial: TimingTrial, outcome: TimingOutcome): TimingRunEvent {
  const { world, programs, seed } = trial;
  const id = timingTrialId(trial);
  const timings = programs.map(({ id: signal, offset, phases }) => ({
    signal,
    offset,
    durations: phases.map(({ duration }) => duration),
  }));
  const run = { scenario: world.scenario.name, scenario_hash: world.hash, seed, timings };
  return { type: 'timing-run', schema_version: EVENT_VERSION, id, key: id, run, outcome };
}
