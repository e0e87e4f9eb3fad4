import { pick, range, sumBy, uniq } from 'es-toolkit';
import { edgeProjection } from '../../consumers/edge-projection.ts';
import { finishedKeys } from '../../consumers/materializer.ts';
import {
  edgeEpisodeId,
  produceEdgeEpisodes,
  type Recipe,
  recordableEpisodes,
} from '../../producers/edge-producer.ts';
import { episodeSeed } from '../../src/base/episode-seeds.ts';
import { EDGE_SEEDS } from '../../src/edge/learning.ts';
import { offloaderNamed } from '../../src/edge/named-policy.ts';
import { summarise, type VersionSummary } from '../datasets/summary.ts';
import { episodesLost } from '../generation/plan.ts';
import { catchUp } from '../materialization/catch-up.ts';
import { integer, number, SEED, several, text, toggle, type ValuesOf } from '../options/kinds.ts';
import { verb } from '../verb.ts';
import { withWorkspace, type Workspace } from '../workspace.ts';
import { siteOptions } from './options.ts';
import { inBatches, siteFor } from './site.ts';

const edgeGenerateOptions = {
  dataset: text('<name>').describe('the dataset to add to'),
  episodes: integer(1, 1e6).default(32).describe('how many to play'),
  seed: SEED.default(0).describe("the seed that the episodes' seeds are drawn from"),
  policy: several('policy')
    .default(['greedy', 'edge'])
    .describe(
      'what drives the episodes, in turns: local, v2v, edge, cloud, random, shortest-queue, greedy, local-search, look-ahead or a model folder',
    ),
  exploration: number(0, 1).default(0.1).describe('the share of the tasks that take a random mode'),
  rowsPerSlot: integer(1, 1000)
    .default(8)
    .describe('the tasks of a slot that are tried in every mode'),
  horizon: integer(1, 100).default(3).describe('the slots that an outcome is the mean of'),
  noMaterialize: toggle().describe('only write events'),
  ...siteOptions,
};

export interface EdgeGenerateResult extends VersionSummary {
  readonly episodesRun: number;
}

function seedsOf(seed: number, episodes: number): number[] {
  return uniq(range(episodes).map((episode) => episodeSeed(EDGE_SEEDS, seed, episode)));
}

async function generateOffloads(
  options: ValuesOf<typeof edgeGenerateOptions>,
  workspace: Workspace,
): Promise<EdgeGenerateResult> {
  const { report } = workspace;
  const { dataset: topic, exploration, rowsPerSlot: labelledTasks, horizon, device } = options;
  const feed = await workspace.userFeed(topic, edgeProjection);
  const policies = await Promise.all(options.policy.map(offloaderNamed));
  const site = await siteFor(options, report, (drawn) =>
    Math.min(options.episodes, recordableEpisodes(drawn, labelledTasks)),
  );
  const parallelEpisodes = Math.min(
    options.parallelEpisodes,
    recordableEpisodes(site, labelledTasks),
  );
  const all = seedsOf(options.seed, options.episodes);
  const unfinished = async (): Promise<{ recipe: Recipe; seeds: number[] }[]> => {
    const finished = await finishedKeys(feed);
    return policies.map((policy, turn) => {
      const recipe = { policy, exploration, labelledTasks, horizon };
      const policySeeds = all.filter((_, index) => index % policies.length === turn);
      return {
        recipe,
        seeds: policySeeds.filter((seed) => !finished.has(edgeEpisodeId(site, recipe, seed))),
      };
    });
  };

  const left = await unfinished();
  const episodesRun = sumBy(left, ({ seeds }) => seeds.length);
  if (episodesRun < all.length)
    report.notify(`${all.length - episodesRun} of ${all.length} episodes are already done.`);
  for (const { recipe, seeds } of left)
    await inBatches(
      site,
      seeds,
      { parallelEpisodes, device },
      report.stage(recipe.policy.name),
      (episodes, onProgress) =>
        produceEdgeEpisodes(episodes, recipe, { log: feed.log, topic, onProgress }),
    );
  const version = options.noMaterialize ? await feed.dataset.at() : await catchUp(feed, report);
  if ((await unfinished()).some(({ seeds }) => seeds.length > 0)) throw episodesLost();
  return { ...summarise(version), episodesRun };
}

/** Records offloading episodes. Those that the log or the dataset has are not played again. */
export const edgeGenerate = verb('edgeGenerate', edgeGenerateOptions, (options, report) =>
  withWorkspace(pick(options, ['store', 'log']), report, (workspace) =>
    generateOffloads(options, workspace),
  ),
);
