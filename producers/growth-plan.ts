import { range, sumBy } from 'es-toolkit';
import type { RulesName } from '../schemas/signals.ts';
import { at } from '../src/base/collections.ts';
import { drawnSeed, placedSeed } from '../src/base/episode-seeds.ts';
import { seededRandom } from '../src/base/random.ts';
import { paceOf } from '../src/signals/control/free-rules.ts';
import { EPISODE_SEEDS } from '../src/signals/control/seeds.ts';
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
export function growthReward(horizons: readonly number[], carOccupancy: number): string {
  const queued = Number((STILL_TO_WAIT * carOccupancy).toFixed(3));
  return horizons.map((seconds) => `person_delay@${seconds},queue@${seconds}=${queued}`).join(',');
}

/** Under cycle rules, about how many seconds a signal takes from one decision to the next, clearances included. */
const CYCLE_SECONDS_A_DECISION = 7;

/**
 * A decision that is not labelled costs about a twentieth of one that is. So episodes are long, and
 * at most this share of their decisions are picked.
 */
const MAX_SAMPLE = 0.4;

/** Where the others become rows too, for a teacher to answer, there are to be many more of them. */
const MAX_SAMPLE_FOR_TEACHER = 0.1;

/**
 * Times are in seconds, and are the most that is taken. There are enough episodes to keep a few workers
 * busy, and to hold some seeds out of training. A city takes longer to fill, and a run of it is dear.
 */
const EPISODES = {
  whole: { warmup: 120, duration: 3600, fewest: 6 },
  byDistricts: { warmup: 300, duration: 1800, fewest: 4 },
};

/** The rows of a round, unless they are given. Next to running a city, its rows are cheap. */
export const ROUND_ROWS = { least: 2000, ofCitySignal: 120 };

export interface RoundRequest extends Pick<
  LabelRequest,
  'horizons' | 'shareBeyond' | 'keepUnlabelled'
> {
  readonly rules: RulesName;
  readonly rows?: number | undefined;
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
  const citySignals = sumBy(request.cities, ({ signals }) => signals.length);
  const usualRows = Math.max(ROUND_ROWS.least, ROUND_ROWS.ofCitySignal * citySignals);
  const rows = (request.rows ?? usualRows) / worlds.length;
  const mostSampled = request.keepUnlabelled ? MAX_SAMPLE_FOR_TEACHER : MAX_SAMPLE;
  return worlds.flatMap((world, place) => {
    const { window, signals } = world;
    const districts = request.cities.includes(world);
    const size = districts ? EPISODES.byDistricts : EPISODES.whole;
    const warmup = warmupWithin(world, size.warmup);
    const duration = Math.min(size.duration, window.end - window.begin - warmup);
    const seconds =
      request.rules === 'free' ? paceOf(at(signals, 0).plan).interval : CYCLE_SECONDS_A_DECISION;
    const decisions = (duration * signals.length) / seconds;
    const episodes = Math.ceil(
      Math.max(size.fewest / worlds.length, rows / (mostSampled * decisions)),
    );
    const sample = Number((rows / episodes / decisions).toPrecision(2));
    return range(episodes).flatMap((episode) => {
      const seed = Math.floor(
        seededRandom('round', request.seed, round, place, episode)() * 2 ** 31,
      );
      const drawn = drawnSeed(EPISODE_SEEDS, seed, 0);
      // The first round may be all that its dataset has, so it must hold something out.
      const number = episode * worlds.length + place;
      const placed = round === 1 ? placedSeed(EPISODE_SEEDS, drawn, number) : drawn;
      const scaled = withDemand(world, at(demands, (round + place + episode) % demands.length));
      return planEpisodes(scaled, {
        ...request,
        episodes: 1,
        seedOf: () => placed,
        warmup,
        duration,
        sample,
        focus: 'doubt',
        districts,
      });
    });
  });
}
