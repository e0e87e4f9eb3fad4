import { range } from 'es-toolkit';
import type { RulesName } from '../schemas/signals.ts';
import { at } from '../src/base/collections.ts';
import { seededRandom } from '../src/base/random.ts';
import { paceOf } from '../src/signals/control/free-rules.ts';
import { withDemand, type World } from '../src/signals/episode/world.ts';
import { type EpisodeJob, type LabelRequest, planEpisodes, warmupWithin } from './signal-jobs.ts';

/** In seconds. A cycle takes longer to come back to a road than a free choice does. */
export const GROWTH_HORIZONS: Readonly<Record<RulesName, readonly number[]>> = {
  cycle: [45, 60, 75, 90],
  free: [30, 40, 50, 60],
};

/** What a vehicle that is still queued at a horizon is taken to lose after it, in seconds. */
const STILL_TO_WAIT = 20;

/** A mix over several horizons is less noisy than any one, and the queue keeps a road from being put off. */
export function growthReward(horizons: readonly number[]): string {
  return horizons.map((seconds) => `delay@${seconds},queue@${seconds}=${STILL_TO_WAIT}`).join(',');
}

/** Under cycle rules, about how many seconds a signal takes from one decision to the next, clearances included. */
const CYCLE_SECONDS_A_DECISION = 7;

/**
 * A decision that is not labelled costs about a twentieth of one that is. So episodes are long, and
 * at most this share of their decisions are picked.
 */
const MAX_SAMPLE = 0.4;
const MAX_EPISODE_SECONDS = 3600;
const WARMUP_SECONDS = 120;

/** Enough to keep a few workers busy, and to hold some seeds out of training. */
const MIN_EPISODES = 6;

/** A run of a city is dear, and its districts keep any number of workers busy. */
const MIN_CITY_EPISODES = 3;

export interface RoundRequest extends Pick<LabelRequest, 'horizons' | 'shareBeyond'> {
  readonly rules: RulesName;
  readonly rows: number;
  readonly seed: number;
  /** Multiples of the demand, which the episodes take in turn. */
  readonly demands: readonly number[];
  readonly exploration: number;
  readonly policyId: string;
  readonly continuationId: string;
  /** The worlds to label by districts. */
  readonly cities: readonly World[];
}

/** Episodes that give about `rows` rows, shared evenly among the worlds, in traffic that is the round's own. */
export function planRound(
  worlds: readonly World[],
  round: number,
  request: RoundRequest,
): EpisodeJob[] {
  const { demands } = request;
  const rows = request.rows / worlds.length;
  return worlds.flatMap((world, place) => {
    const { window, signals } = world;
    const warmup = warmupWithin(world, WARMUP_SECONDS);
    const duration = Math.min(MAX_EPISODE_SECONDS, window.end - window.begin - warmup);
    const seconds =
      request.rules === 'free' ? paceOf(at(signals, 0).plan).interval : CYCLE_SECONDS_A_DECISION;
    const decisions = (duration * signals.length) / seconds;
    const districts = request.cities.includes(world);
    const fewest = districts ? MIN_CITY_EPISODES : MIN_EPISODES;
    const episodes = Math.ceil(Math.max(fewest / worlds.length, rows / (MAX_SAMPLE * decisions)));
    const sample = Number((rows / episodes / decisions).toPrecision(2));
    return range(episodes).flatMap((episode) => {
      const seed = Math.floor(
        seededRandom('round', request.seed, round, place, episode)() * 2 ** 31,
      );
      const scaled = withDemand(world, at(demands, (round + place + episode) % demands.length));
      return planEpisodes(scaled, {
        ...request,
        episodes: 1,
        seed,
        warmup,
        duration,
        sample,
        focus: 'doubt',
        districts,
      });
    });
  });
}
