import { group } from 'd3-array';
import { chunk, pick, range, uniq } from 'es-toolkit';
import { settingOf } from '../../producers/edge-producer.ts';
import { EDGE_DATASET, type EdgeTrialEvent, type Measures } from '../../schemas/edge.ts';
import { EVENT_VERSION } from '../../schemas/envelope.ts';
import { at } from '../../src/base/collections.ts';
import { contentId } from '../../src/base/hash.ts';
import type { OnProgress } from '../../src/base/process-pool.ts';
import type { CalibratedSite } from '../../src/edge/engine.ts';
import type { Episodes } from '../../src/edge/episodes.ts';
import { EDGE_SEEDS } from '../../src/edge/learning.ts';
import { offloaderNamed } from '../../src/edge/named-policy.ts';
import { meanMeasures, measuresIn, play } from '../../src/edge/playing.ts';
import { BASELINES, type Offloader } from '../../src/edge/policies.ts';
import { appendEvents } from '../../src/log/event-log.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { streamRows } from '../../src/store/query.ts';
import { cachedResults } from '../evaluation/cache.ts';
import { integer, list, several, type ValuesOf } from '../options/kinds.ts';
import { verb } from '../verb.ts';
import { withWorkspace, type Workspace } from '../workspace.ts';
import { siteOptions } from './options.ts';
import { inBatches, siteFor } from './site.ts';

/** A longer episode is stored as the means of this many stretches. */
const MOST_STRETCHES = 200;

const AVERAGED = ['reward', 'cost', 'drift', 'backlog', 'admitted'] as const;

/** Over an episode's slots. */
type Means = Pick<Measures, (typeof AVERAGED)[number]> & { rawCost: number };

export type EdgeRun = Means & { readonly policy: string; readonly seed: number };

const edgeEvaluateOptions = {
  policy: several('policy')
    .default(BASELINES.map(({ name }) => name))
    .describe('these names, or model folders'),
  seeds: list(integer(0, EDGE_SEEDS.lowest - 1))
    .default(range(10).map((index) => 101 + index))
    .describe("the episodes' seeds"),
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
  for await (const { index, outcome } of play(episodes, { policy })) {
    measured.forEach((own, environment) => own.push(measuresIn(outcome, environment)));
    await episodes.release(index + 1);
    onProgress((index + 1) / slots);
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

async function evaluateOffloaders(
  options: ValuesOf<typeof edgeEvaluateOptions>,
  workspace: Workspace,
): Promise<EdgeRun[]> {
  const { report, ownLog } = workspace;
  const policies = await Promise.all(uniq(options.policy).map(offloaderNamed));
  const site = await siteFor(options, report, () => options.seeds.length);
  const { clients, servers, edges } = site.sizes;
  report.notify(
    `${site.origin.mobility}, site ${site.parameters.site}: ${clients} clients, ${servers} servers, ${edges} edge nodes; ${options.seeds.length} seeds`,
  );
  const trials = policies.flatMap((policy) =>
    options.seeds.map((seed) => ({ id: trialId(site, policy, seed), policy, seed })),
  );
  const resultOf = await cachedResults(workspace, {
    dataset: EDGE_DATASET,
    runs: trials,
    read: storedMeans,
    async run(missing) {
      for (const [policy, own] of group(missing, (trial) => trial.policy)) {
        const seeds = own.map(({ seed }) => seed);
        await inBatches(
          site,
          seeds,
          options,
          report.stage(policy.name),
          async (episodes, onProgress) =>
            appendEvents(ownLog, EDGE_DATASET, await trialsOf(episodes, policy, onProgress)),
        );
      }
    },
  });
  return trials.map(({ id, policy, seed }) => ({ policy: policy.name, seed, ...resultOf(id) }));
}

/** Compares offloading policies on seeds that no dataset holds. */
export const edgeEvaluate = verb('edgeEvaluate', edgeEvaluateOptions, (options, report) =>
  withWorkspace(pick(options, ['store', 'log']), report, (workspace) =>
    evaluateOffloaders(options, workspace),
  ),
);
