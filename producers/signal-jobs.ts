import { clamp, range } from 'es-toolkit';
import {
  type Action,
  DEFAULT_SETTINGS,
  type EpisodeSettings,
  QUEUE_HORIZON,
  type RulesName,
  type SignalPlan,
} from '../schemas/signals.ts';
import { at } from '../src/base/collections.ts';
import { episodeSeed } from '../src/base/episode-seeds.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { contentId } from '../src/base/hash.ts';
import { VIEWS } from '../src/signals/control/prompt.ts';
import { EPISODE_SEEDS } from '../src/signals/control/seeds.ts';
import type { World } from '../src/signals/episode/world.ts';

/** Rises with each change that gives the same settings other rows. */
export const GENERATOR_VERSION = 5;

/** The generators whose episodes can be run again, row for row. */
export const REPLAYABLE_GENERATORS: readonly number[] = [2, 3, GENERATOR_VERSION];

/**
 * Each lane gets a random generator of its own, of 5 KB, up to this many. With SUMO's default of 64, a
 * vehicle that an action delays shifts the draws of drivers all over the network, and on a large one
 * that noise is more than the action's effect.
 */
const MAX_GENERATORS = 2 ** 15;

/** How the decisions of an episode are labelled, which does not change what happens in it. */
export interface LabelRequest {
  readonly continuationId?: string | undefined;
  readonly horizons?: readonly number[] | undefined;
  readonly replicates?: number | undefined;
  readonly sample?: number | undefined;
  readonly focus?: EpisodeSettings['focus'] | undefined;
  readonly keepUnlabelled?: boolean | undefined;
  readonly shareBeyond?: number | undefined;
  readonly snapshots?: number | undefined;
}

export interface GenerationRequest extends LabelRequest {
  readonly episodes: number;
  readonly seed: number;
  /** Gives the episodes their seeds, in place of those that are drawn from `seed`. */
  readonly seedOf?: (episode: number) => number;
  /** Without it, `defaultWarmup`. */
  readonly warmup?: number | undefined;
  /** Without it, an episode runs to the scenario's end. */
  readonly duration?: number | undefined;
  readonly rules?: RulesName;
  readonly policyId: string;
  readonly exploration: number;
  readonly districts?: boolean;
}

export interface EpisodeJob {
  readonly id: string;
  readonly world: World;
  readonly settings: EpisodeSettings;
  /** Those of an earlier run of the same traffic, to be taken again without asking the policy. */
  readonly actions?: readonly Action[];
  /** Set where the episode is run without labels, and its districts are labelled in its place. */
  readonly byDistricts?: boolean | undefined;
  /** The episodes of its scenario and seed that its dataset has. Without it, none. */
  readonly earlierRuns?: number | undefined;
}

export function episodeId(settings: EpisodeSettings): string {
  const defaults: Record<string, unknown> = DEFAULT_SETTINGS;
  const changed = Object.entries(settings).filter(([name, value]) => defaults[name] !== value);
  return contentId(Object.fromEntries(changed));
}

export function plansOf({ signals }: World): SignalPlan[] {
  return signals.map(({ plan }) => plan);
}

export function plansHashOf(world: World): string {
  return world.isCustomised ? contentId(plansOf(world)) : DEFAULT_SETTINGS.plans_hash;
}

export function generatorsFor({ lanes }: World): number {
  return clamp(lanes, DEFAULT_SETTINGS.generators, MAX_GENERATORS);
}

/** In seconds, for the roads to fill. */
export const USUAL_WARMUP = 300;

/** A warm-up that takes in any quiet time before the first departure, and leaves most of the traffic. */
export function warmupWithin({ window, traffic }: World, longest: number): number {
  const first = at(traffic, 0);
  return first.begin - window.begin + Math.min(longest, (first.end - first.begin) / 10);
}

/** The usual one, wherever vehicles depart both before its end and after. */
function defaultWarmup(world: World): number {
  const from = world.window.begin + USUAL_WARMUP;
  const fits = world.traffic.some(({ begin, end }) => begin <= from && from < end);
  return fits ? USUAL_WARMUP : warmupWithin(world, USUAL_WARMUP);
}

function recordedSeconds(world: World, warmup: number, duration = Infinity): number {
  const { scenario, window, traffic } = world;
  const from = window.begin + warmup;
  const until = Math.min(window.end, from + duration);
  if (from >= window.end) {
    const message = `${scenario.name} has no traffic to record: it lasts ${window.end - window.begin} s, and the warm-up takes ${warmup} s. Shorten --warmup, or set a later end in the .sumocfg.`;
    throw new GreenforkError('no-traffic', message);
  }
  if (!traffic.some(({ begin, end }) => end >= from && begin < until)) {
    const times = traffic.slice(0, 5).map(({ begin, end }) => `from ${begin} s to ${end} s`);
    const message = `${scenario.name} has no traffic in the time window from ${from} s to ${until} s: its vehicles depart ${times.join(', ')}. Change --warmup or --duration, or the begin in the .sumocfg.`;
    throw new GreenforkError('no-traffic', message);
  }
  return until - from;
}

/** The episode that `base` describes, labelled as the request says wherever it says anything. */
export function labelledAs(
  world: World,
  base: Omit<EpisodeSettings, 'view' | 'exact'>,
  request: LabelRequest,
): EpisodeJob {
  const { backend } = world.toolchain;
  const { horizons = base.horizons, shareBeyond = base.share_beyond } = request;
  const sample = request.sample ?? base.sample;
  // Where all is labelled, the setting must not change the id. But a busy district may be labelled in
  // full though its city is sampled, and it keeps the city's setting.
  const mayBeSampled = sample < 1 || base.district !== null;
  const settings: EpisodeSettings = {
    ...base,
    view: VIEWS[base.rules].name,
    continuation: request.continuationId ?? base.continuation,
    horizons: [...new Set([QUEUE_HORIZON, ...horizons])].sort((a, b) => a - b),
    exact: backend === 'fork' && shareBeyond === 0,
    backend,
    replicates: request.replicates ?? base.replicates,
    sample,
    keep_unlabelled: mayBeSampled && (request.keepUnlabelled === true || base.keep_unlabelled),
    focus: request.focus ?? base.focus,
    share_beyond: shareBeyond,
    snapshot_every: request.snapshots ?? base.snapshot_every,
  };
  return { id: episodeId(settings), world, settings };
}

/** The episodes of a request. Asking for more episodes with the same seed extends the list. */
export function planEpisodes(world: World, request: GenerationRequest): EpisodeJob[] {
  const { warmup = defaultWarmup(world) } = request;
  const duration = recordedSeconds(world, warmup, request.duration);
  return range(request.episodes).map((episode) => {
    const base = {
      ...DEFAULT_SETTINGS,
      generator_version: GENERATOR_VERSION,
      scenario_hash: world.hash,
      plans_hash: plansHashOf(world),
      sumo_version: world.toolchain.sumoVersion,
      seed: request.seedOf?.(episode) ?? episodeSeed(EPISODE_SEEDS, request.seed, episode),
      generators: generatorsFor(world),
      warmup,
      duration,
      rules: request.rules ?? 'cycle',
      policy: request.policyId,
      continuation: request.policyId,
      exploration: request.exploration,
      horizons: [],
    };
    return { ...labelledAs(world, base, request), byDistricts: request.districts };
  });
}

export function scenarioFiles(episodes: readonly EpisodeJob[]): Uint8Array[] {
  const worlds = [...new Set(episodes.map(({ world }) => world))];
  return worlds.flatMap(({ scenario }) => scenario.files.map(({ bytes }) => bytes));
}
