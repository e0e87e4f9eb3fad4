import {
  type Action,
  type Decision,
  type DecisionResult,
  type DecisionRow,
  type EpisodeRow,
  type Outcome,
  QUEUE_HORIZON,
  type SignalEvent,
  signalEvent,
} from '../schemas/signals.ts';
import { range } from '../src/base/collections.ts';
import { GreenforkError } from '../src/base/errors.ts';
import type { LogRecord } from '../src/log/event-log.ts';
import { type Join, parseEvent, type Unit } from './projection.ts';

/** By the log's own clock, so that reading the log again expires the same attempts. */
export const ATTEMPT_EXPIRY_MS = 3600 * 1000;

type EventOf<Type> = Extract<SignalEvent, { type: Type }>;

interface Attempt {
  readonly started: EventOf<'episode-started'>;
  readonly partition: number;
  readonly firstOffset: number;
  lastHeard: number;
  readonly decisions: Map<number, Decision>;
  readonly results: Map<number, DecisionResult>;
}

function decisionRow({ started, decisions, results }: Attempt, index: number): DecisionRow {
  const [decision, result] = [decisions.get(index), results.get(index)];
  if (decision === undefined || result === undefined) {
    const message = `The log says that episode ${started.key} finished, but lacks part of its decision ${index}. Generate into another dataset.`;
    throw new GreenforkError('corrupt', message);
  }
  const { scenario, seed, exact, rules, view, policy, continuation, horizons } = started.episode;
  const horizon = Math.max(...horizons);
  const outcome = (action: Action, seconds: number): Outcome | undefined =>
    result.outcomes.find((found) => found.action === action && found.horizon === seconds);
  return {
    id: `${started.key}-${String(index).padStart(6, '0')}`,
    episode_id: started.key,
    ...{ scenario, seed, exact, rules, view, policy, continuation, horizon },
    ...decision,
    queue_extend: outcome('extend', QUEUE_HORIZON)?.queue ?? null,
    queue_switch: outcome('switch', QUEUE_HORIZON)?.queue ?? null,
    delay_extend: outcome('extend', horizon)?.delay ?? null,
    delay_switch: outcome('switch', horizon)?.delay ?? null,
    state_file: null,
    import_id: null,
    metadata: null,
    ...result,
  };
}

function unitOf(attempt: Attempt, { key, decisions, actions }: EventOf<'episode-finished'>): Unit {
  const episode: EpisodeRow = { id: key, ...attempt.started.episode, decisions, actions };
  const rows = range(decisions).map((index) => decisionRow(attempt, index));
  return { key, rows: { episodes: [episode], decisions: rows } };
}

/**
 * Pairs decision points with their outcomes. Only a finished attempt gives rows, and the first
 * attempt at an episode to finish wins. Resent events change nothing.
 */
export class EpisodeJoin implements Join {
  private readonly open = new Map<string, Attempt>();

  constructor(private readonly isDone: (episodeId: string) => boolean) {}

  accept(record: LogRecord): Unit | undefined {
    const { partition, offset, timestamp } = record;
    this.drop((a) => a.partition === partition && timestamp - a.lastHeard > ATTEMPT_EXPIRY_MS);
    if (this.isDone(record.key)) return undefined;
    const event = parseEvent(record, signalEvent);
    if (event.type === 'episode-started' && !this.open.has(event.attempt)) {
      const place = { partition, firstOffset: offset, lastHeard: timestamp };
      this.open.set(event.attempt, {
        started: event,
        ...place,
        decisions: new Map(),
        results: new Map(),
      });
    }
    // An attempt whose start is not known has expired, or was settled before the stored offset.
    const attempt = this.open.get(event.attempt);
    if (attempt === undefined) return undefined;
    attempt.lastHeard = timestamp;
    if (event.type === 'decision-point') attempt.decisions.set(event.index, event.decision);
    if (event.type === 'dual-outcome') attempt.results.set(event.index, event.result);
    if (event.type !== 'episode-finished') return undefined;
    this.drop(({ started }) => started.key === event.key);
    return unitOf(attempt, event);
  }

  heldOffset(partition: number): number | undefined {
    // A map keeps the order of insertion, which within a partition is that of the offsets.
    return [...this.open.values()].find((attempt) => attempt.partition === partition)?.firstOffset;
  }

  private drop(matches: (attempt: Attempt) => boolean): void {
    for (const [id, attempt] of this.open) if (matches(attempt)) this.open.delete(id);
  }
}
