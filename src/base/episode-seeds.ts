/**
 * The seeds of generated episodes. A seed alone says whether its rows are held out of training, so the
 * first seeds of a request are chosen such that even two episodes hold out something, and never half.
 * Nothing here may change, or rows would change sides.
 */
import { range } from 'es-toolkit';
import { seededRandom, seedFrom } from './random.ts';

/** The seeds of one kind of episode. */
export interface SeedSeries {
  /** The key of their random stream. */
  readonly key: string;
  readonly lowest: number;
}

/** Of a divided seed, only some stretches of time are held out. */
export type Side = 'training' | 'divided' | 'heldOut';

/**
 * A seed's side goes by its remainder. A prime spreads the held-out ones evenly over seeds that a
 * person counted off in tens. Divided ones are rarer, as their rows on the two sides are related.
 */
export const MODULI = { heldOut: 11, divided: 110 } as const;
export const REMAINDERS: Readonly<Record<Side, number>> = { training: 0, divided: 1, heldOut: 3 };

/** Smaller seeds were counted off by a person, who expects each to be on one side. */
export const LEAST_DIVIDED = 1_000_000;

/** Later episodes keep the seeds that they draw. */
const PLACED_EPISODES = 4;

/**
 * Datasets were made from the values of `--seed` below this before seeds were chosen. Their seeds stay
 * as they were drawn, and are listed with their sides.
 */
const LISTED_REQUESTS = 100;

/** The sides vary with the request, so that many small requests also hold out about a tenth. */
function plannedSide(request: number, episode: number): Side {
  if (episode === 1 - (request % 2)) return 'divided';
  return episode === 3 && request % 4 === 0 ? 'heldOut' : 'training';
}

function ownSide(seed: number): Side {
  if (seed % MODULI.heldOut === REMAINDERS.heldOut) return 'heldOut';
  const isDivided = seed >= LEAST_DIVIDED && seed % MODULI.divided === REMAINDERS.divided;
  return isDivided ? 'divided' : 'training';
}

export function drawnSeed({ key, lowest }: SeedSeries, request: number, episode: number): number {
  return seedFrom(lowest, seededRandom(key, request, episode)());
}

/** `drawn`, or the next lower seed on the side that suits an episode. Episodes are numbered from 0. */
export function placedSeed(
  { lowest }: SeedSeries,
  drawn: number,
  episode: number,
  request = 0,
): number {
  if (episode >= PLACED_EPISODES) return drawn;
  let seed = Math.max(drawn, Math.max(lowest, LEAST_DIVIDED) + MODULI.divided);
  while (ownSide(seed) !== plannedSide(request, episode)) seed -= 1;
  return seed;
}

/** The seed of an episode, where `request` is the value of `--seed`. */
export function episodeSeed(series: SeedSeries, request: number, episode: number): number {
  const drawn = drawnSeed(series, request, episode);
  return request < LISTED_REQUESTS ? drawn : placedSeed(series, drawn, episode, request);
}

/** The seeds whose side is not that of their remainder. */
export function listedSeeds(series: SeedSeries): Record<Side, number[]> {
  const listed: Record<Side, number[]> = { training: [], divided: [], heldOut: [] };
  for (const request of range(LISTED_REQUESTS)) {
    for (const episode of range(PLACED_EPISODES)) {
      const seed = drawnSeed(series, request, episode);
      const side = plannedSide(request, episode);
      if (side !== ownSide(seed)) listed[side].push(seed);
    }
  }
  return listed;
}
