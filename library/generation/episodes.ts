import { mergeWith, sumBy, uniq } from 'es-toolkit';
import { finishedKeys } from '../../consumers/materializer.ts';
import type { Feed } from '../../consumers/projection.ts';
import { sendBlobs } from '../../producers/job-blobs.ts';
import { type EpisodeJob, scenarioFiles } from '../../producers/signal-jobs.ts';
import { IS_UNLABELLED } from '../../src/signals/control/labels.ts';
import type { Policy } from '../../src/signals/control/policy.ts';
import { streamRows } from '../../src/store/query.ts';
import { select } from '../../src/store/selection.ts';
import { catchUp, doublesBetween, reportRejections } from '../materialization/catch-up.ts';
import { type GenerateJob, runOnWorkers } from '../workers/jobs.ts';
import type { Workspace } from '../workspace.ts';
import { distributeEpisodes } from './distribution.ts';
import { episodeBatches } from './districts.ts';
import { type AddedEpisodes, type EpisodePlan, episodesLost, unfinishedEpisodes } from './plan.ts';

interface EpisodeOptions {
  readonly workers: number;
  readonly distribute?: boolean;
  readonly noMaterialize?: boolean;
}

/** The feed of a dataset to add episodes to. A log that will not do is refused before any slow work. */
export async function openForEpisodes(
  workspace: Workspace,
  { dataset, distribute }: { readonly dataset: string; readonly distribute: boolean },
): Promise<Feed> {
  const feed = await workspace.userFeed(dataset);
  if (distribute) workspace.kafkaFor('--distribute');
  await feed.log.describe(dataset);
  return feed;
}

/** Adds the episodes that a dataset lacks, on this machine's workers or on Kafka's. */
export async function addEpisodes(
  workspace: Workspace,
  plan: EpisodePlan,
  options: EpisodeOptions,
): Promise<AddedEpisodes> {
  const before = await plan.feed.dataset.at();
  const run = options.distribute ? distributeEpisodes : runEpisodesHere;
  let added: AddedEpisodes = { version: before, counts: {} };
  for await (const episodes of episodeBatches(workspace, plan, options.workers)) {
    const { version, counts } = await run(workspace, { ...plan, episodes }, options);
    const add = (earlier = 0, more = 0): number => earlier + more;
    added = { version, counts: mergeWith(added.counts, counts, add) };
  }
  reportRejections(before, added.version, workspace.report);
  const doubles = doublesBetween(before, added.version);
  if (doubles > 0) added = { ...added, counts: { ...added.counts, doubles } };
  // Where nothing was to be labelled, there is nothing to tell.
  const keepsUnlabelled = plan.episodes.some(
    ({ settings }) => settings.keep_unlabelled && settings.sample > 0,
  );
  if (!keepsUnlabelled || options.noMaterialize) return added;

  const { version, counts } = added;
  const { rows: unlabelled } = await select({ version, columns: [], where: IS_UNLABELLED });
  workspace.report.notify(
    `${version.rows - unlabelled} of the ${version.rows} rows of ${version.name} are labelled. The others have no outcomes.`,
  );
  return { version, counts: { ...counts, unlabelled } };
}

async function runEpisodesHere(
  workspace: Workspace,
  plan: EpisodePlan,
  { workers, noMaterialize }: EpisodeOptions,
): Promise<AddedEpisodes> {
  const { report } = workspace;
  const { feed } = plan;
  const dataset = feed.dataset.name;
  const episodes = await unfinishedEpisodes(plan, report);
  if (episodes.length > 0) await sendBlobs(feed.log, dataset, await newFiles(plan, episodes));

  const jobs = episodes.map((episode): GenerateJob => ({
    kind: 'generate',
    episode,
    dataset,
    ...plan.names,
  }));
  const produced = await runOnWorkers(workspace, 'generate', jobs, workers);
  const failures = sumBy(produced, (episode) => episode.failures);
  const faults = sumBy(produced, (episode) => episode.faults);
  if (faults > 0)
    report.notify(`SUMO crashed or hung ${faults} times, and was run again; see the table faults.`);
  if (failures > 0)
    report.notify(`${failures} rows are left out of training; the column "failure" says why.`);

  const version = noMaterialize ? await feed.dataset.at() : await catchUp(feed, report);
  // After materialising, this has next to nothing left to read.
  const recorded = await finishedKeys(feed);
  if (!episodes.every(({ id }) => recorded.has(id))) throw episodesLost();
  return { version, counts: { episodesRun: jobs.length, failures, faults } };
}

/** The files of some episodes, less those of scenarios and policies that the dataset has used before. */
export async function newFiles(
  { feed, policies }: { feed: Feed; policies: readonly Pick<Policy, 'id' | 'blobs'>[] },
  episodes: readonly EpisodeJob[],
): Promise<Uint8Array[]> {
  const version = await feed.dataset.at();
  const sql = 'SELECT DISTINCT unnest([scenario_hash, policy, continuation]) AS id FROM episodes';
  const used = new Set<unknown>();
  if (version.version >= 0) for await (const { id } of streamRows(version, sql)) used.add(id);
  return [
    ...scenarioFiles(episodes.filter(({ world }) => !used.has(world.hash))),
    ...uniq(policies).flatMap(({ id, blobs }) => (used.has(id) ? [] : (blobs?.() ?? []))),
  ];
}
