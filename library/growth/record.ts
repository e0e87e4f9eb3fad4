import { join } from 'node:path';
import { sortBy } from 'es-toolkit';
import * as z from 'zod';
import { at, mean } from '../../src/base/collections.ts';
import { CARD_FILES, readCardFile, writeCardFile } from '../../src/base/run-folder.ts';
import { deviationOf } from '../../src/base/statistics.ts';

export const PLOT_FILE = 'growth.svg';
export const GROWTH_FORMAT = 1;

/** How a policy did on the validation seeds. */
const policyScore = z.object({
  /** What to give `--policy`, and the id that it had. A round's model is named from the run's folder. */
  policy: z.string(),
  id: z.string(),
  /** In seconds a person: the mean over the seeds, and over several scenarios the geometric mean of those. */
  delay: z.number(),
  scenarios: z.array(z.object({ scenario: z.string(), delay: z.number(), worst: z.number() })),
  /** The delay on each seed, where a scenario is a city. */
  bySeed: z.array(z.number()).optional(),
});
export type PolicyScore = z.infer<typeof policyScore>;

const round = policyScore.extend({
  /** A resumed run loads this as a policy, so it must not be able to name a file of code. */
  policy: z.string().regex(/^rounds\/\d+$/),
  round: z.int(),
  tag: z.string(),
  version: z.int(),
  rows: z.int(),
  /** The ids of the policies that drove its episodes and their branches. */
  driver: z.string(),
  continuation: z.string(),
  seconds: z.number(),
});
export type Round = z.infer<typeof round>;

const growth = z.object({
  format: z.int(),
  /** Of all that determines the rounds, but for how many there are. */
  settingsId: z.string(),
  dataset: z.string(),
  /** One that sees more than the rounds do is no match for them. */
  start: policyScore.extend({ seesMore: z.boolean().optional() }),
  rounds: z.array(round),
});
export type Growth = z.infer<typeof growth>;

export function overallDelay(scenarios: readonly { delay: number }[]): number {
  if (scenarios.length === 1) return at(scenarios, 0).delay;
  return Math.exp(mean(scenarios.map(({ delay }) => Math.log(Math.max(delay, 0.01)))));
}

/**
 * A lock on one seed moves a city's mean delay by more than a round gains. So there a gain counts only
 * beyond its standard error, or the luckiest round would take over.
 */
function beats(entry: PolicyScore, best: PolicyScore): boolean {
  const gains = entry.bySeed?.map((delay, seed) => (best.bySeed?.[seed] ?? NaN) - delay) ?? [];
  const noise = gains.length > 1 ? deviationOf(gains) / Math.sqrt(gains.length) : 0;
  return entry.delay < best.delay - noise;
}

/** A later one has to be better to take an earlier one's place. */
export function bestOf<Entry extends PolicyScore>(entries: readonly Entry[]): Entry {
  return entries.reduce((best, entry) => (beats(entry, best) ? entry : best));
}

/** The best policy after some rounds. */
export function bestSoFar({ start, rounds }: Pick<Growth, 'start' | 'rounds'>): PolicyScore {
  return bestOf(start.seesMore && rounds.length > 0 ? rounds : [start, ...rounds]);
}

/** The round that took over last. If none has, the one that came nearest. */
export function bestRound({ start, rounds }: Pick<Growth, 'start' | 'rounds'>): Round {
  const best = bestSoFar({ start, rounds });
  return rounds.find((round) => round === best) ?? at(sortBy(rounds, ['delay']), 0);
}

/** A round against the best policy before it. */
export function comparedWithBest(
  { start, rounds }: Pick<Growth, 'start' | 'rounds'>,
  round: Round,
): string {
  const best = bestSoFar({ start, rounds: rounds.slice(0, rounds.indexOf(round)) });
  if (beats(round, best) || (best === start && start.seesMore)) return 'best so far';
  const name = 'round' in best ? `round ${String(best.round)}` : best.policy;
  if (round.delay < best.delay)
    return `${(best.delay - round.delay).toFixed(2)} s better than ${name}, which may be luck`;
  return round.delay === best.delay
    ? `same as ${name}`
    : `${(round.delay - best.delay).toFixed(2)} s worse than ${name}`;
}

export function readGrowth(folder: string): Promise<Growth | undefined> {
  const hint = 'Restore it, or grow into another --out.';
  return readCardFile(join(folder, CARD_FILES.growth), growth, GROWTH_FORMAT, hint);
}

export async function writeGrowth(folder: string, record: Growth): Promise<void> {
  await writeCardFile(folder, 'growth', record);
}
