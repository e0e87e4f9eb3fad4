import { difference } from 'es-toolkit';
import { finishedKeys } from '../../consumers/materializer.ts';
import type { Feed } from '../../consumers/projection.ts';
import type { EpisodeJob } from '../../producers/signal-jobs.ts';
import { importedEpisodes, withEarlierRuns } from '../../producers/stored-episode.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import type { Policy } from '../../src/signals/control/policy.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import type { Reporter } from '../reporter.ts';
import type { GenerateJob } from '../workers/jobs.ts';

/** The episodes that one call is to add to a dataset. */
export interface EpisodePlan {
  readonly feed: Feed;
  readonly episodes: readonly EpisodeJob[];
  /** All that drive the episodes or their branches. */
  readonly policies: readonly Policy[];
  /** For workers to load them by. Without names, they come from the store by their ids. */
  readonly names?: Pick<GenerateJob, 'policy' | 'continuation'>;
}

export interface EpisodeCounts {
  /** Without `distribute`: the episodes that this call ran. */
  readonly episodesRun?: number;
  /** Their rows that were to be labelled, and have a `failure`. */
  readonly failures?: number;
  /** SUMO's crashes and hangs in them, whether or not a later try did better. */
  readonly faults?: number;
  /** With `distribute`: the jobs that this call published, and those that were waiting already. */
  readonly published?: number;
  readonly alreadyQueued?: number;
  /** Rows that were left out or replaced, because the dataset has one row of each decision. */
  readonly doubles?: number;
  /** With `keepUnlabelled`: the unlabelled rows of the whole version. */
  readonly unlabelled?: number;
}

export interface AddedEpisodes {
  readonly version: DatasetVersion;
  readonly counts: EpisodeCounts;
}

/** Those of the episodes that neither the dataset nor its log has. */
export async function unfinishedEpisodes(
  { feed, episodes }: EpisodePlan,
  report: Reporter,
): Promise<EpisodeJob[]> {
  const finished = await finishedKeys(feed);
  const left = episodes.filter(({ id }) => !finished.has(id));
  if (left.length < episodes.length)
    report.notify(
      `${episodes.length - left.length} of ${episodes.length} episodes are already done.`,
    );
  const version = await feed.dataset.at();
  const imported = await importedEpisodes(version, left);
  if (imported.length > 0)
    report.notify(
      `${imported.length} episodes are left out, since ${version.name} has imported rows of their scenarios and seeds. Another --seed gives new traffic.`,
    );
  return withEarlierRuns(version, difference(left, imported));
}

/** For episodes that ran to their end, and are not in the dataset. */
export function episodesLost(): GreenforkError {
  return new GreenforkError(
    'system',
    'Some episodes were rejected (see the table rejected), or expired after a pause of over an hour. Run the same command again.',
  );
}
