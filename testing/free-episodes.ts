import { range } from 'es-toolkit';
import { materialize } from '../consumers/materializer.ts';
import {
  type DecisionResult,
  PHASE_ACTIONS,
  type SignalEvent,
  signalEvent,
} from '../schemas/signals.ts';
import { mean } from '../src/base/collections.ts';
import { appendEvents } from '../src/log/event-log.ts';
import { feedIn, madeUpEpisode } from './episodes.ts';
import { temporaryFolder } from './fixtures.ts';

const HORIZONS = [5, 60];

/** A phase's delay at 5 s is 1, and its queue its number at 5 s and 9 later. */
function outcomesWith(delays: number[]) {
  return delays.flatMap((delay, phase) =>
    HORIZONS.map((horizon) => ({
      action: PHASE_ACTIONS[phase]!,
      horizon,
      ...(horizon === 5 ? { queue: phase, delay: 1 } : { queue: 9, delay }),
      local_delay: 0,
      waiting: 0,
      throughput: 0,
      teleports: 0,
    })),
  );
}

/** From the delay of each phase, in each future. */
export function resultWith(...futures: number[][]): DecisionResult {
  const means = futures[0]!.map((_, phase) => mean(futures.map((delays) => delays[phase]!)));
  const several = futures.length > 1 ? futures : [];
  return { outcomes: outcomesWith(means), failure: null, futures: several.map(outcomesWith) };
}

/** A made-up episode at a signal with three greens, which is in green 0 and takes green 1. */
export function freeEpisode(key: string, results: DecisionResult[], settings = {}): SignalEvent[] {
  const greens = range(3).map(() => ({ state: 'G', duration: 9, min: 5, max: 90, clearance: [] }));
  const freeSettings = {
    rules: 'free',
    horizons: HORIZONS,
    signals: [{ id: 's', greens }],
    ...settings,
  };
  return madeUpEpisode(key, 'a', results.length).map((event) =>
    signalEvent.parse({
      ...event,
      ...('episode' in event && { episode: { ...event.episode, ...freeSettings } }),
      ...('decision' in event && { decision: { ...event.decision, action: 'phase-1' } }),
      ...('result' in event && { result: results[event.index] }),
    }),
  );
}

export async function datasetOf(events: Parameters<typeof appendEvents>[2]) {
  const root = temporaryFolder();
  const feed = feedIn(root);
  await appendEvents(feed.log, 'd', events);
  return { ...feed, root, version: await materialize(feed) };
}
