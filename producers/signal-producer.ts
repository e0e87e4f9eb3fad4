import { gzipSync } from 'node:zlib';
import { UNLABELLED } from '../schemas/signals.ts';
import { GreenforkError } from '../src/base/errors.ts';
import type { OnProgress } from '../src/base/process-pool.ts';
import { sendBlob } from '../src/log/blobs.ts';
import type { EventLog } from '../src/log/event-log.ts';
import type { Policy } from '../src/signals/control/policy.ts';
import { MAX_SIMULATION_TRIES } from '../src/signals/episode/branching.ts';
import { exploring, labelEpisode, type LabelSink } from '../src/signals/episode/labelling.ts';
import { RecordedActions, withEpisode } from '../src/signals/episode/replay.ts';
import type { Run } from '../src/signals/episode/run.ts';
import { sharingOf } from '../src/signals/episode/sharing.ts';
import { hasSnapshot, snapshotOf } from '../src/signals/episode/snapshot.ts';
import { SimulationFailure } from '../src/sumo/simulator/simulator.ts';
import { EpisodeEvents } from './episode-events.ts';
import { type EpisodeJob, plansOf } from './signal-jobs.ts';

/** Past this many in one attempt, something is wrong that more tries will not mend. */
const MAX_BRANCH_FAULTS = 30;

export interface Production {
  readonly log: EventLog;
  readonly topic: string;
  readonly policy: Policy;
  readonly continuation: Policy;
  readonly onProgress: OnProgress;
  /** Told how many rows the episode has, once they are all in the log. */
  readonly onFinished?: (rows: number) => void;
}

export interface Produced {
  /** Rows that were to be labelled, and have a `failure`. */
  readonly failures: number;
  /** Crashes and hangs, whether or not a later try did better. */
  readonly faults: number;
}

/** Returns how many rows failed. */
async function attempt(
  { world, settings, actions: recorded, earlierRuns = 0 }: EpisodeJob,
  { log, topic, policy, continuation, onProgress, onFinished }: Production,
  events: EpisodeEvents,
): Promise<number> {
  let decisions = 0;
  let labelled = 0;
  let failures = 0;
  const sinkFor = (run: Run): LabelSink => ({
    async decision(index, decision, isLabelled) {
      decisions += 1;
      const isSaved = isLabelled && hasSnapshot(settings, labelled++);
      const state = isSaved && gzipSync(await snapshotOf(world, settings, run));
      const state_file = state ? await sendBlob(log, topic, state) : null;
      const content = { index, decision: { ...decision, state_file } };
      await events.send(`decision/${index}`, { type: 'decision-point', ...content });
    },
    result(index, result) {
      if (result.failure !== null && result.failure !== UNLABELLED) failures += 1;
      return events.send(`outcome/${index}`, { type: 'dual-outcome', index, result });
    },
    async fault(fault) {
      await events.sendFault(fault);
      if (events.faults <= MAX_BRANCH_FAULTS) return;
      const message = `${events.faults} branches of one episode of ${world.scenario.name} crashed or hung; see the table faults. If memory is short, use fewer --workers.\n${fault.reason}`;
      throw new GreenforkError('simulation', message);
    },
    progress: onProgress,
  });

  const { scenario, manifest } = world;
  const episode = {
    ...settings,
    scenario: scenario.name,
    manifest,
    signals: plansOf(world),
    earlier_runs: earlierRuns,
  };
  await events.send('started', { type: 'episode-started', episode });
  const script = recorded && new RecordedActions(recorded);
  const plan = {
    ...settings,
    drive: script?.next ?? exploring(policy, settings.exploration),
    continuation,
    sharing: sharingOf(world, settings),
  };
  const actions = await withEpisode(
    world,
    settings,
    (run) => labelEpisode(run, plan, sinkFor(run)),
    script ? [continuation] : [policy, continuation],
  );
  script?.checkFinished();
  await events.send('finished', { type: 'episode-finished', decisions, actions });
  onFinished?.(decisions);
  return failures;
}

/** Runs an episode and sends its events. If SUMO crashes or hangs, a new attempt starts over. */
export async function produceEpisode(job: EpisodeJob, production: Production): Promise<Produced> {
  let faults = 0;
  for (let tries = 1; ; tries++) {
    const events = new EpisodeEvents(production.log, production.topic, job.id);
    try {
      const failures = await attempt(job, production, events);
      return { failures, faults: faults + events.faults };
    } catch (error) {
      if (!(error instanceof SimulationFailure)) throw error;
      await events.sendFault({ part: 'episode', reason: error.message, try_number: tries });
      faults += events.faults;
      if (tries < MAX_SIMULATION_TRIES) continue;
      const message = `An episode of ${job.world.scenario.name} failed ${tries} times. Check that \`sumo -c\` runs the scenario; if it is only slow, raise GREENFORK_STALL_SECONDS.\n${error.message}`;
      throw new GreenforkError('simulation', message);
    }
  }
}
