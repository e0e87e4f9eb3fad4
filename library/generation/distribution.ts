import { follow } from '../../consumers/follower.ts';
import type { Feed } from '../../consumers/projection.ts';
import { type JobIds, Publication, queuedJobs } from '../../producers/job-publisher.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import type { WorkQueue } from '../../src/log/kafka/work-queue.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { streamRows } from '../../src/store/query.ts';
import { catchUp } from '../materialization/catch-up.ts';
import type { Reporter } from '../reporter.ts';
import type { Workspace } from '../workspace.ts';
import { type AddedEpisodes, type EpisodePlan, unfinishedEpisodes } from './plan.ts';

const VERSION_INTERVAL_MS = 5000;
const REASONS_SHOWN = 3;

export const NO_WORKER =
  'No worker is running. Start `greenfork worker` with the same --log; the jobs wait.';

interface Tally {
  /** Jobs that are neither done nor given up. */
  readonly open: number;
  readonly reasons: readonly string[];
}

async function tally(version: DatasetVersion, jobs: JobIds): Promise<Tally> {
  const open = new Map(jobs);
  const reasons: string[] = [];
  if (version.version >= 0) {
    for await (const { id } of streamRows(version, 'SELECT id FROM episodes'))
      open.delete(id as string);
    for await (const row of streamRows(version, 'SELECT id, episode_id, reason FROM failed_jobs')) {
      if (open.get(row.episode_id as string) !== row.id) continue;
      open.delete(row.episode_id as string);
      reasons.push(row.reason as string);
    }
  }
  return { open: open.size, reasons };
}

async function followJobs(
  feed: Feed,
  queue: WorkQueue,
  jobs: JobIds,
  report: Reporter,
): Promise<void> {
  const done = new AbortController();
  const progress = report.stage('generate');
  let known = { version: -1, open: jobs.size };
  let hadWorkers = true;
  const onProgress = async ({ version }: { version: DatasetVersion }): Promise<void> => {
    if (version.version !== known.version)
      known = { version: version.version, open: (await tally(version, jobs)).open };
    // With an empty queue nothing more will come, even if an episode is still lacking.
    if (known.open === 0 || (await queue.backlogs()).length === 0) {
      done.abort();
      return;
    }
    const slots = await queue.slots();
    if (slots === 0 && hadWorkers) report.notify(NO_WORKER);
    hadWorkers = slots > 0;
    const ended = jobs.size - known.open;
    progress(ended / jobs.size, `${ended} of ${jobs.size} episodes, ${slots} workers`);
  };
  const signal = AbortSignal.any([done.signal, report.signal]);
  await follow(feed, { signal, intervalMs: VERSION_INTERVAL_MS, onProgress });
  progress(1);
}

/** Grows a dataset until its jobs have ended, and fails unless each has given its episode. */
async function awaitJobs(
  feed: Feed,
  queue: WorkQueue,
  jobs: JobIds,
  report: Reporter,
): Promise<DatasetVersion> {
  if (jobs.size > 0) await followJobs(feed, queue, jobs, report);
  const version = await catchUp(feed, report);
  const { open, reasons } = await tally(version, jobs);
  const kept = `The others are in ${version.name}, and the same command publishes only those that lack.`;
  if (reasons.length > 0) {
    const shown = [...new Set(reasons)].slice(0, REASONS_SHOWN).map((reason) => `\n  ${reason}`);
    const message = `Workers gave up ${reasons.length} of ${jobs.size} episodes; see the table failed_jobs. ${kept}${shown.join('')}`;
    throw new GreenforkError('simulation', message);
  }
  if (open === 0) return version;
  const message = `${open} of ${jobs.size} episodes did not arrive, though no job is left; see the table rejected, and what the workers printed. ${kept}`;
  throw new GreenforkError('system', message);
}

/** Publishes a job for each episode that is neither finished nor queued. */
export async function distributeEpisodes(
  workspace: Workspace,
  plan: EpisodePlan,
  { noMaterialize }: { readonly noMaterialize?: boolean },
): Promise<AddedEpisodes> {
  const { report } = workspace;
  const log = workspace.kafkaFor('--distribute');
  workspace.policies.own.checkPublishable();
  const { feed, policies } = plan;
  const { name } = feed.dataset;
  // The queue first: a job that leaves it meanwhile is then found among the finished.
  const inQueue = await queuedJobs(log, name);
  const wanted = await unfinishedEpisodes(plan, report);
  const fresh = wanted.filter(({ id }) => !inQueue.has(id));
  const wantedIds = new Set(wanted.map(({ id }) => id));
  const queued = [...inQueue].filter(([id]) => wantedIds.has(id));
  if (queued.length > 0) report.notify(`${queued.length} episodes are already queued.`);
  const files = policies.flatMap(({ blobs }) => blobs?.() ?? []);
  const published = await new Publication(log, name, files).publish(fresh);
  const version = noMaterialize
    ? await feed.dataset.at()
    : await awaitJobs(feed, log.jobs, new Map([...queued, ...published]), report);
  return { version, counts: { published: published.size, alreadyQueued: queued.length } };
}
