import { randomUUID } from 'node:crypto';
import { EVENT_VERSION } from '../schemas/envelope.ts';
import { type SignalEvent, signalEvent } from '../schemas/signals.ts';
import type { OnProgress } from '../src/base/process-pool.ts';
import { labelEpisode, type LabelSink } from '../src/episode/labelling.ts';
import { Run } from '../src/episode/run.ts';
import { appendEvents, type EventLog } from '../src/log/event-log.ts';
import type { Policy } from '../src/signals/policy.ts';
import { RULES } from '../src/signals/rule-sets.ts';
import { withSimulation } from '../src/sumo/simulation.ts';
import type { EpisodeJob } from './signal-jobs.ts';

/** Each append is synced to the disk, so events go in batches. */
const EVENTS_PER_APPEND = 256;

/** A slow episode must still be heard from, or its attempt would expire. */
const MAX_SILENCE_MS = 30_000;

export interface Production {
  readonly log: EventLog;
  readonly topic: string;
  readonly policy: Policy;
  readonly continuation: Policy;
  readonly onProgress: OnProgress;
}

/** Makes one attempt at an episode and sends its events. Returns how many decisions lack outcomes. */
export async function produceEpisode(job: EpisodeJob, production: Production): Promise<number> {
  const { world, settings } = job;
  const { log, topic, policy, continuation, onProgress } = production;
  const common = { schema_version: EVENT_VERSION, key: job.id, attempt: randomUUID() } as const;
  const idOf = (part: string): string => `${job.id}/${part}`;
  let unsent: SignalEvent[] = [];
  let sentAt = performance.now();
  let decisions = 0;
  let failures = 0;

  const send = async (event: SignalEvent): Promise<void> => {
    // Parsing also puts the keys in the schema's order, in which the materialiser is much quicker.
    unsent.push(signalEvent.parse(event));
    const isDue = unsent.length >= EVENTS_PER_APPEND || performance.now() - sentAt > MAX_SILENCE_MS;
    if (!isDue && event.type !== 'episode-finished') return;
    await appendEvents(log, topic, unsent);
    [unsent, sentAt] = [[], performance.now()];
  };
  const sink: LabelSink = {
    decision: (index, decision) => {
      decisions += 1;
      return send({
        ...common,
        type: 'decision-point',
        id: idOf(`decision/${index}`),
        index,
        decision,
      });
    },
    result: (index, result) => {
      if (result.failure !== null) failures += 1;
      return send({ ...common, type: 'dual-outcome', id: idOf(`outcome/${index}`), index, result });
    },
    progress: onProgress,
  };

  const { scenario, manifest, signals, demand } = world;
  const episode = {
    ...settings,
    scenario: scenario.name,
    manifest,
    signals: signals.map((s) => s.plan),
  };
  await send({ ...common, type: 'episode-started', id: idOf('started'), episode });
  const actions = await withSimulation(
    world,
    { seed: settings.seed, varyWithin: demand },
    (simulation) =>
      labelEpisode(
        Run.start(simulation, signals, settings.seed, RULES[settings.rules]),
        { ...settings, policy, continuation },
        sink,
      ),
  );
  await send({ ...common, type: 'episode-finished', id: idOf('finished'), decisions, actions });
  return failures;
}
