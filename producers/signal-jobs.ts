import {
  type EpisodeSettings,
  QUEUE_HORIZON,
  type RulesName,
  USUAL_SETTINGS,
} from '../schemas/signals.ts';
import { range } from '../src/base/collections.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { contentId } from '../src/base/hash.ts';
import { seededRandom } from '../src/base/random.ts';
import type { World } from '../src/episode/world.ts';
import { VIEWS } from '../src/signals/prompt.ts';

export const GENERATOR_VERSION = 1;

/** Seeds 101–999 are for tests and 1000–1099 for validation. Episodes draw from above them. */
const FIRST_TRAINING_SEED = 1100;
const SEED_LIMIT = 2 ** 31;

export interface GenerationRequest {
  readonly episodes: number;
  readonly seed: number;
  readonly warmup: number;
  /** Without it, an episode runs to the scenario's end. */
  readonly duration?: number | undefined;
  readonly rules?: RulesName;
  readonly policyId: string;
  readonly continuationId: string;
  readonly exploration: number;
  readonly horizons: readonly number[];
}

export interface EpisodeJob {
  readonly id: string;
  readonly world: World;
  readonly settings: EpisodeSettings;
}

export function episodeId(settings: EpisodeSettings): string {
  const usual: Record<string, unknown> = USUAL_SETTINGS;
  const unusual = Object.entries(settings).filter(([name, value]) => usual[name] !== value);
  return contentId(Object.fromEntries(unusual));
}

function recordedSeconds({ scenario, window, demand }: World, request: GenerationRequest): number {
  const from = window.begin + request.warmup;
  const until = Math.min(window.end, from + (request.duration ?? Infinity));
  if (from >= window.end) {
    const message = `${scenario.name} has no traffic to record: it lasts ${window.end - window.begin} s, and the warm-up takes ${request.warmup} s. Shorten --warmup, or set a later end in the .sumocfg.`;
    throw new GreenforkError('no-traffic', message);
  }
  if (demand.end < from || demand.begin >= until) {
    const message = `${scenario.name} has no traffic in the time window from ${from} s to ${until} s: its vehicles depart from ${demand.begin} s to ${demand.end} s. Change --warmup or --duration, or the begin in the .sumocfg.`;
    throw new GreenforkError('no-traffic', message);
  }
  return until - from;
}

/** The episodes of a request. Asking for more episodes with the same seed extends the list. */
export function planEpisodes(world: World, request: GenerationRequest): EpisodeJob[] {
  const duration = recordedSeconds(world, request);
  return range(request.episodes).map((episode) => {
    const draw = seededRandom('episode', request.seed, episode)();
    const settings: EpisodeSettings = {
      ...USUAL_SETTINGS,
      generator_version: GENERATOR_VERSION,
      scenario_hash: world.hash,
      sumo_version: world.toolchain.sumoVersion,
      seed: FIRST_TRAINING_SEED + Math.floor(draw * (SEED_LIMIT - FIRST_TRAINING_SEED)),
      warmup: request.warmup,
      duration,
      rules: request.rules ?? 'cycle',
      view: VIEWS[request.rules ?? 'cycle'].name,
      policy: request.policyId,
      continuation: request.continuationId,
      exploration: request.exploration,
      horizons: [...new Set([QUEUE_HORIZON, ...request.horizons])].sort((a, b) => a - b),
      exact: true,
    };
    return { id: episodeId(settings), world, settings };
  });
}

export function scenarioFiles(episodes: readonly EpisodeJob[]): Uint8Array[] {
  const worlds = [...new Set(episodes.map(({ world }) => world))];
  return worlds.flatMap(({ scenario }) => scenario.files.map(({ bytes }) => bytes));
}
