import {
  type Action,
  type Decision,
  type DecisionRow,
  type EpisodeRow,
  episodeSettings,
  type Outcome,
  QUEUE_HORIZON,
  USUAL_SETTINGS,
} from '../schemas/signals.ts';
import { at, range } from '../src/base/collections.ts';
import { type Row, withoutNulls } from '../src/base/json.ts';
import { Divergence, type Recording, replayAction } from '../src/episode/replay.ts';
import { resultOf } from '../src/episode/result.ts';
import { hasSnapshot } from '../src/episode/snapshot.ts';
import type { World } from '../src/episode/world.ts';
import type { Policy } from '../src/signals/policy.ts';
import { episodeId } from './signal-jobs.ts';

export interface Difference {
  /** Such as `outcomes[3].delay`, counting from 1 as SQL does. */
  readonly value: string;
  readonly stored: unknown;
  readonly replayed: unknown;
}

export interface Verdict {
  readonly differences: readonly Difference[];
  /** Of a row that does not claim to be exact: whether its outcomes are, all the same. */
  readonly isApproximationExact?: boolean;
}

/** What rows lack that were stored before these columns were added. */
const ADDED_COLUMNS = { ...USUAL_SETTINGS, sample_rate: 1, futures: [] };

/** The differences in whatever `replayed` has. A list must also have the same length. */
export function differencesOf(stored: unknown, replayed: unknown, value = ''): Difference[] {
  if (Array.isArray(stored) && Array.isArray(replayed)) {
    if (stored.length === replayed.length)
      return replayed.flatMap((item, i) => differencesOf(stored[i], item, `${value}[${i + 1}]`));
    return [{ value: `len(${value})`, stored: stored.length, replayed: replayed.length }];
  }
  if (stored && replayed && typeof stored === 'object' && typeof replayed === 'object') {
    return Object.entries(replayed).flatMap(([key, item]) =>
      differencesOf((stored as Row)[key] ?? null, item, value ? `${value}.${key}` : key),
    );
  }
  return stored === replayed ? [] : [{ value, stored, replayed }];
}

export function indexOfRow(id: string): number {
  return Number(id.slice(id.lastIndexOf('-') + 1));
}

/** Every action in every future, each from a simulation of its own. */
async function replayFutures(
  recording: Recording,
  index: number,
  futures: number,
  continuation: Policy,
): Promise<{ decision: Decision; outcomes: Outcome[][] }> {
  const first = await replayAction(recording, { index, future: 0 }, continuation);
  const outcomes = range(futures).map((): Outcome[] => []);
  for (const [future, found] of outcomes.entries()) {
    for (const action of first.choices) {
      const isFirst = future === 0 && action === first.decision.action;
      const replayed = isFirst
        ? first
        : await replayAction(recording, { index, action, future }, continuation);
      found.push(...replayed.outcomes);
    }
  }
  return { decision: first.decision, outcomes };
}

function labelsOf(outcomes: readonly Outcome[], longest: number): Partial<DecisionRow> {
  const find = (wanted: Action, seconds: number): Outcome | undefined =>
    outcomes.find(({ action, horizon }) => action === wanted && horizon === seconds);
  return {
    queue_extend: find('extend', QUEUE_HORIZON)?.queue ?? null,
    queue_switch: find('switch', QUEUE_HORIZON)?.queue ?? null,
    delay_extend: find('extend', longest)?.delay ?? null,
    delay_switch: find('switch', longest)?.delay ?? null,
  };
}

async function compare(
  stored: Row,
  episode: EpisodeRow,
  world: World,
  continuation: Policy,
): Promise<Verdict> {
  const settings = episodeSettings.parse(episode);
  const { seed, exact, rules, view, policy, backend, replicates, share_beyond } = settings;
  const index = indexOfRow(stored.id as string);
  const horizon = Math.max(...settings.horizons);
  const recording = { world, settings, actions: episode.actions };
  const replayed = await replayFutures(recording, index, exact ? replicates : 1, continuation);
  const result = resultOf(replayed.outcomes);
  // A branch that failed left nothing to compare, and its row claims nothing.
  const hasFailed = 'failure' in stored && (stored.outcomes as unknown[]).length === 0;
  const expected = {
    ...{ episode_id: episodeId(settings), scenario: episode.scenario, seed, exact, rules, view },
    ...{ policy, continuation: settings.continuation, backend, replicates, share_beyond, horizon },
    ...replayed.decision,
    // A state file is named by its content, and the caller has checked that.
    state_file: hasSnapshot(settings, index) ? (stored.state_file ?? 'a state file') : null,
    ...(exact && !hasFailed ? { ...result, ...labelsOf(result.outcomes, horizon) } : {}),
  };
  const differences = differencesOf(stored, expected);
  if (exact || hasFailed) return { differences };
  const own = replicates > 1 ? at(stored.futures as unknown[], 0) : stored.outcomes;
  return { differences, isApproximationExact: differencesOf(own, result.outcomes).length === 0 };
}

/** Works a row out again from its episode's seed and actions, with no fork, and compares. */
export async function verifyRow(
  row: Row,
  episode: EpisodeRow,
  world: World,
  continuation: Policy,
): Promise<Verdict> {
  try {
    return await compare({ ...ADDED_COLUMNS, ...withoutNulls(row) }, episode, world, continuation);
  } catch (error) {
    if (!(error instanceof Divergence)) throw error;
    return { differences: [{ value: 'id', stored: row.id, replayed: error.what }] };
  }
}
