import { range } from 'es-toolkit';
import { rowId } from '../schemas/columns.ts';
import {
  type Action,
  type DecisionRow,
  DEFAULT_SETTINGS,
  type EpisodeRow,
  type EpisodeSettings,
  episodeSettings,
  indexOfRow,
  type Outcome,
  QUEUE_HORIZON,
  UNLABELLED,
} from '../schemas/signals.ts';
import { at } from '../src/base/collections.ts';
import { contentId } from '../src/base/hash.ts';
import { type Row, withoutNulls } from '../src/base/json.ts';
import type { Policy } from '../src/signals/control/policy.ts';
import {
  atRow,
  Divergence,
  type Recording,
  replayAction,
  type ReplayedRow,
  replayEpisode,
} from '../src/signals/episode/replay.ts';
import { failedResult, resultOf } from '../src/signals/episode/result.ts';
import { hasSnapshot, snapshotOf } from '../src/signals/episode/snapshot.ts';
import type { World } from '../src/signals/episode/world.ts';
import { episodeId, GENERATOR_VERSION, plansHashOf, plansOf } from './signal-jobs.ts';

export interface Difference {
  /** Such as `outcomes[3].delay`, counting from 1 as SQL does. */
  readonly value: string;
  readonly stored: unknown;
  readonly replayed: unknown;
}

export interface RowCheck {
  readonly episode: EpisodeRow;
  readonly world: World;
  readonly continuation: Policy;
  /** The row's state file, unzipped, if it has one. */
  readonly state: Buffer | undefined;
  /** Whether to check the episode too, to its end. Once is enough for all of its rows. */
  readonly withEpisode: boolean;
}

export interface Verdict {
  readonly differences: readonly Difference[];
  /** Of a row that does not claim to be exact: whether its outcomes are, all the same. */
  readonly isApproximationExact?: boolean;
}

/** What a null stands for, as in rows that were stored before a column was added. */
const DEFAULTS = { ...DEFAULT_SETTINGS, sample_rate: 1, futures: [], outcomes: [] };

/** What the rows of generators before 4 may lack. */
const ADDED_IN_GENERATOR_4 =
  /(^loops|\.(pedestrians|pedestrians_waited|class|riders|bus_delay|rider_delay|pedestrian_delay))$/;

/** The differences in whatever `replayed` has. A list must also have the same length. */
function differencesOf(stored: unknown, replayed: unknown, value = ''): Difference[] {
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

/** Every action in every future, each from a simulation of its own. An unlabelled row has no future. */
async function replayFutures(
  recording: Recording,
  index: number,
  futures: number,
): Promise<ReplayedRow & { outcomes: Outcome[][] }> {
  const first = await replayAction(recording, { index, future: 0 });
  if (first.labelIndex === undefined) return { ...first, outcomes: [] };
  const outcomes = range(futures).map((): Outcome[] => []);
  for (const [future, found] of outcomes.entries()) {
    for (const action of first.choices) {
      const isFirst = future === 0 && action === first.decision.action;
      const replayed = isFirst ? first : await replayAction(recording, { index, action, future });
      found.push(...replayed.outcomes);
    }
  }
  return { ...first, outcomes };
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

/** What the episode's own row gets wrong: its size, or anything that its id is a hash of. */
async function episodeDifferences(
  episode: EpisodeRow,
  recording: Recording,
): Promise<Difference[]> {
  const { world, settings } = recording;
  // Earlier generators made other plans of a program, so only the episode can say if they were the user's.
  const plans_hash =
    settings.generator_version < GENERATOR_VERSION
      ? settings.plans_hash && contentId(plansOf(world))
      : plansHashOf(world);
  const id = episodeId({ ...settings, scenario_hash: world.hash, plans_hash });
  const decisions = (await replayEpisode(recording)).length;
  return differencesOf(episode, { id, decisions }, 'episodes');
}

/** The columns of a row that its outcomes give. Those of an inexact or failed row are taken as stored. */
function resultColumns(stored: Row, futures: Outcome[][], settings: EpisodeSettings): object {
  const horizon = Math.max(...settings.horizons);
  const outcomes = stored.outcomes as unknown as Outcome[];
  if (futures.length === 0)
    return { horizon, ...failedResult(UNLABELLED), ...labelsOf([], horizon) };
  if (stored.failure === UNLABELLED) return { failure: null };
  if (hasFailed(stored)) return { horizon, futures: [], ...labelsOf([], horizon) };
  const result = settings.exact ? resultOf(futures) : { outcomes };
  return { horizon, ...result, ...labelsOf(result.outcomes, horizon) };
}

/** A branch that failed left nothing to compare. */
function hasFailed({ failure, outcomes }: Row): boolean {
  return failure !== undefined && (outcomes as unknown[]).length === 0;
}

async function compare(stored: Row, check: RowCheck): Promise<Verdict> {
  const { episode, world, continuation, state } = check;
  const settings = episodeSettings.parse(episode);
  const { seed, exact, rules, view, policy, backend, replicates, share_beyond } = settings;
  const index = indexOfRow(stored.id as string);
  const recording = { world, settings, actions: episode.actions, continuation };
  const replayed = await replayFutures(recording, index, exact ? replicates : 1);
  const { labelIndex } = replayed;
  const snapshot =
    labelIndex !== undefined && hasSnapshot(settings, labelIndex)
      ? await atRow(recording, index, (run) => snapshotOf(world, episode, run))
      : undefined;
  const expected = {
    id: rowId(episode.id, index),
    scenario: episode.scenario,
    seed,
    exact,
    rules,
    view,
    policy,
    continuation: settings.continuation,
    backend,
    replicates,
    share_beyond,
    district: settings.district,
    ...replayed.decision,
    // Its name is the hash of its gzipped form, which another release of zlib would write otherwise.
    state_file: snapshot ? (state?.equals(snapshot) ? stored.state_file : 'another state') : null,
    metadata: null,
    ...resultColumns(stored, replayed.outcomes, settings),
  };
  const isKnown = ({ value, stored: storedValue }: Difference): boolean =>
    storedValue !== null || settings.generator_version >= 4 || !ADDED_IN_GENERATOR_4.test(value);
  const differences = [
    ...differencesOf(stored, expected).filter(isKnown),
    ...(check.withEpisode ? await episodeDifferences(episode, recording) : []),
  ];
  if (exact || labelIndex === undefined || hasFailed(stored)) return { differences };
  const firstFuture = replicates > 1 ? (stored.futures as unknown[])[0] : stored.outcomes;
  const isApproximationExact = !differencesOf(firstFuture, at(replayed.outcomes, 0)).some(isKnown);
  return { differences, isApproximationExact };
}

/** Works a row out again from its episode's seed and actions, with no fork, and compares. */
export async function verifyRow(row: Row, check: RowCheck): Promise<Verdict> {
  try {
    return await compare({ ...DEFAULTS, ...withoutNulls(row) }, check);
  } catch (error) {
    if (!(error instanceof Divergence)) throw error;
    return { differences: [{ value: 'episode_id', stored: row.episode_id, replayed: error.what }] };
  }
}
