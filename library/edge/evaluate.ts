import { group } from 'd3-array';
import { chunk, meanBy, pick, range, uniq } from 'es-toolkit';
import { settingOf } from '../../producers/edge-producer.ts';
import {
  EDGE_DATASET,
  type EdgeTrialEvent,
  LEAST_GAP,
  LOOK_AHEAD_NAME,
  type Measures,
} from '../../schemas/edge.ts';
import { EVENT_VERSION } from '../../schemas/envelope.ts';
import { at } from '../../src/base/collections.ts';
import { refuse } from '../../src/base/errors.ts';
import { counted } from '../../src/base/format.ts';
import { contentId } from '../../src/base/hash.ts';
import type { OnProgress } from '../../src/base/process-pool.ts';
import type { CalibratedSite } from '../../src/edge/engine.ts';
import type { Episodes } from '../../src/edge/episodes.ts';
import { EDGE_SEEDS } from '../../src/edge/learning.ts';
import { offloaderNamed } from '../../src/edge/named-policy.ts';
import { meanMeasures, measuresIn, play } from '../../src/edge/playing.ts';
import { BASELINES, GREEDY, type Offloader } from '../../src/edge/policies.ts';
import { DEFAULT_PASSES, lookAhead, lookAheadMoves } from '../../src/edge/search/look-ahead.ts';
import { appendEvents } from '../../src/log/event-log.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { streamRows } from '../../src/store/query.ts';
import { cachedResults } from '../evaluation/cache.ts';
import { integer, list, several, type ValuesOf } from '../options/kinds.ts';
import type { Reporter } from '../reporter.ts';
import { verb } from '../verb.ts';
import { withWorkspace, type Workspace } from '../workspace.ts';
import { siteOptions } from './options.ts';
import { inBatches, siteFor } from './site.ts';

/** A longer episode is stored as the means of this many stretches. */
const MOST_STRETCHES = 200;

/** The look-ahead runs unasked only if it has fewer moves to try, which take some minutes. */
const MOST_UNASKED_MOVES = 1.5e9;

const AVERAGED = ['reward', 'cost', 'drift', 'backlog', 'admitted'] as const;

/** Over an episode's slots. */
type Means = Pick<Measures, (typeof AVERAGED)[number]> & { rawCost: number };

/** The two ends of the gap, on a run's seed. */
interface Gap {
  readonly greedy: Means;
  readonly lookAhead: Means;
  /** The run's reward less `greedy`'s, over the mean gap of all the seeds. It is null if there is no gap. */
  readonly share: number | null;
}

export type EdgeRun = Means & {
  readonly policy: string;
  readonly seed: number;
  /** Null if the look-ahead was left out. */
  readonly gap: Gap | null;
};

const edgeEvaluateOptions = {
  policy: several('policy')
    .default(BASELINES.map(({ name }) => name))
    .describe('these names, local-search, look-ahead, or model folders'),
  seeds: list(integer(0, EDGE_SEEDS.lowest - 1))
    .default(range(10).map((index) => 101 + index))
    .describe("the episodes' seeds"),
  lookAhead: integer(0, 100_000, '<passes>')
    .optional()
    .describe(
      `the effort of the search that tells what is possible, or 0 to leave it out (default: ${DEFAULT_PASSES}, or 0 on a large site)`,
    ),
  ...siteOptions,
};

const trialId = (site: CalibratedSite, policy: Offloader, seed: number): string =>
  contentId([site.id, policy.id, seed]);

async function trialsOf(
  episodes: Episodes,
  policy: Offloader,
  onProgress: OnProgress,
): Promise<EdgeTrialEvent[]> {
  const { site, seeds } = episodes;
  const { slots } = episodes.site.parameters;
  const measured = seeds.map((): Measures[] => []);
  for await (const { index, outcome } of play(episodes, { policy }, onProgress)) {
    measured.forEach((series, environment) => series.push(measuresIn(outcome, environment)));
    await episodes.release(index + 1);
  }
  const length = Math.ceil(slots / MOST_STRETCHES);
  return seeds.map((seed, environment) => ({
    type: 'edge-trial',
    schema_version: EVENT_VERSION,
    id: trialId(site, policy, seed),
    key: site.id,
    setting: settingOf(episodes, policy, seed),
    stretches: chunk(at(measured, environment), length).map((run, index) => ({
      slot: index * length + run.length - 1,
      slots: run.length,
      ...meanMeasures(run),
    })),
  }));
}

async function* storedMeans(version: DatasetVersion, ids: string): AsyncGenerator<[string, Means]> {
  const meanOf = (column: string): string => `sum(${column} * slots ORDER BY slot) / sum(slots)`;
  const means = AVERAGED.map((name) => `${meanOf(name)} AS ${name}`);
  const sql = `SELECT trial_id, ${means.join(', ')}, ${meanOf('raw_cost')} AS "rawCost"
    FROM trials WHERE trial_id IN (${ids}) GROUP BY trial_id`;
  for await (const { trial_id: id, ...own } of streamRows(version, sql))
    yield [id as string, own as Means];
}

/** The far end of the gap, unless it is left out. */
function lookAheadFor(
  site: CalibratedSite,
  { lookAhead: passes, policy, seeds }: ValuesOf<typeof edgeEvaluateOptions>,
  report: Reporter,
): Offloader | undefined {
  const isNamed = policy.includes(LOOK_AHEAD_NAME);
  if (passes === 0 && isNamed)
    refuse('--look-ahead 0 leaves out the look-ahead, which --policy names. Drop one of the two.');
  if (passes === 0) return undefined;
  if (passes !== undefined || isNamed || seeds.length * lookAheadMoves(site) <= MOST_UNASKED_MOVES)
    return lookAhead(passes);
  report.notify(
    `The look-ahead would take long on this site and these seeds, so no gap is reported. --look-ahead ${DEFAULT_PASSES} runs it.`,
  );
  return undefined;
}

async function evaluateOffloaders(
  options: ValuesOf<typeof edgeEvaluateOptions>,
  workspace: Workspace,
): Promise<EdgeRun[]> {
  const { report, ownLog } = workspace;
  const named = await Promise.all(uniq(options.policy).map(offloaderNamed));
  const site = await siteFor(options, report, () => options.seeds.length);
  const { clients, servers, edges } = site.sizes;
  report.notify(
    `${site.origin.mobility}, site ${site.parameters.site}: ${clients} clients, ${servers} servers, ${edges} edge nodes; ${counted(options.seeds.length, 'seed')}`,
  );
  const best = lookAheadFor(site, options, report);
  const policies = named.map((policy) =>
    best && policy.id.startsWith(`${LOOK_AHEAD_NAME}:`) ? best : policy,
  );
  const trials = [...policies, ...(best ? [GREEDY, best] : [])].flatMap((policy) =>
    options.seeds.map((seed) => ({ id: trialId(site, policy, seed), policy, seed })),
  );
  const resultOf = await cachedResults(workspace, {
    dataset: EDGE_DATASET,
    runs: trials,
    read: storedMeans,
    async run(missing) {
      for (const [policy, policyTrials] of group(missing, (trial) => trial.policy)) {
        const seeds = policyTrials.map(({ seed }) => seed);
        // A search gains nothing from a batch, and a cancel then loses only one episode.
        const parallelEpisodes = 'startPlanner' in policy ? 1 : options.parallelEpisodes;
        await inBatches(
          site,
          seeds,
          { ...options, parallelEpisodes },
          report.stage(policy.name),
          async (episodes, onProgress) =>
            appendEvents(ownLog, EDGE_DATASET, await trialsOf(episodes, policy, onProgress)),
        );
      }
    },
  });

  const meansOf = (policy: Offloader, seed: number): Means => resultOf(trialId(site, policy, seed));
  const leadOf = (policy: Offloader, seed: number): number =>
    meansOf(policy, seed).reward - meansOf(GREEDY, seed).reward;
  const width = best ? meanBy(options.seeds, (seed) => leadOf(best, seed)) : 0;
  const gapOf = (policy: Offloader, seed: number): Gap | null =>
    best
      ? {
          greedy: meansOf(GREEDY, seed),
          lookAhead: meansOf(best, seed),
          share: width < LEAST_GAP ? null : leadOf(policy, seed) / width,
        }
      : null;
  return policies.flatMap((policy) =>
    options.seeds.map((seed) => ({
      policy: policy.name,
      seed,
      ...meansOf(policy, seed),
      gap: gapOf(policy, seed),
    })),
  );
}

/** Compares offloading policies on seeds that no dataset holds. */
export const edgeEvaluate = verb('edgeEvaluate', edgeEvaluateOptions, (options, report) =>
  withWorkspace(pick(options, ['store', 'log']), report, (workspace) =>
    evaluateOffloaders(options, workspace),
  ),
);
