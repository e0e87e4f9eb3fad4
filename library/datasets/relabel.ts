import { pick } from 'es-toolkit';
import {
  type EpisodeJob,
  episodeId,
  labelledAs,
  type LabelRequest,
} from '../../producers/signal-jobs.ts';
import { importsTable } from '../../schemas/imports.ts';
import { StoredWorlds } from '../../producers/stored-world.ts';
import { type EpisodeSettings, episodeSettings } from '../../schemas/signals.ts';
import { GreenforkError, refuse } from '../../src/base/errors.ts';
import { contentId } from '../../src/base/hash.ts';
import type { World } from '../../src/signals/episode/world.ts';
import type { Policy } from '../../src/signals/control/policy.ts';
import { rowsOfTable } from '../../src/store/dataset.ts';
import { labelOf } from '../../src/store/union.ts';
import { addEpisodes } from '../generation/episodes.ts';
import type { EpisodeCounts } from '../generation/plan.ts';
import { openEpisodes } from '../generation/stored-episodes.ts';
import { names, text } from '../options/kinds.ts';
import { onePolicy, trustOption } from '../options/policies.ts';
import { deviceOption, LABELLING, workersOption } from '../options/shared.ts';
import { storeVerb } from '../workspace.ts';
import { summarise, type VersionSummary } from './summary.ts';

export interface RelabelResult extends VersionSummary, EpisodeCounts {
  readonly from: VersionSummary;
}

/** A district with other labels is no longer part of the episode that it was cut from. */
function relabelled(world: World, settings: EpisodeSettings, request: LabelRequest): EpisodeJob {
  const job = labelledAs(world, settings, request);
  const { city } = settings;
  if (city === null || job.id === episodeId(settings)) return job;
  const labels = pick(request, [
    'continuationId',
    'horizons',
    'replicates',
    'sample',
    'focus',
    ...(request.keepUnlabelled ? (['keepUnlabelled'] as const) : []),
    'shareBeyond',
    'snapshots',
  ]);
  const episode = contentId([city.episode, labels]);
  return labelledAs(world, { ...settings, city: { ...city, episode } }, request);
}

/** Replays a version's episodes into another dataset. What no option changes stays as it was. */
export const relabelDataset = storeVerb(
  'relabelDataset',
  {
    datasets: names(1),
    dataset: text('<name>').describe('the dataset for the new rows'),
    horizons: LABELLING.horizons.optional(),
    continuation: onePolicy().optional().describe('what drives the signals in the branches'),
    replicates: LABELLING.replicates.optional(),
    sample: LABELLING.sample.optional(),
    focus: LABELLING.focus.optional(),
    keepUnlabelled: LABELLING.keepUnlabelled,
    shareBeyond: LABELLING.shareBeyond.optional(),
    snapshots: LABELLING.snapshots.optional(),
    trust: trustOption,
    workers: workersOption,
    device: deviceOption,
  },
  async (options, workspace): Promise<RelabelResult> => {
    const { policies, report, store } = workspace;
    const source = await workspace.openDecisions(options.datasets[0]);
    const from = labelOf([source]);
    if (options.dataset === source.name)
      refuse(`${source.name} would have each decision twice. Give --dataset a new name.`);
    const feed = await workspace.userFeed(options.dataset);
    const { episodes, toolchainFor } = await openEpisodes(source, report);
    if (episodes.length === 0) {
      const message = `${from} has no episodes to replay. Only rows from \`greenfork generate\` can be relabelled.`;
      throw new GreenforkError('empty-dataset', message);
    }
    if (rowsOfTable(source, importsTable) > 0)
      report.notify(`The imported rows of ${from} cannot be replayed, and are left out.`);

    const worlds = new StoredWorlds();
    const jobs = new Map<string, EpisodeJob>();
    const used = new Set<Policy>();
    for (const episode of episodes) {
      report.signal.throwIfAborted();
      const { rules, actions } = episode;
      const toolchain = await toolchainFor(episode);
      const continuation =
        options.continuation === undefined
          ? await policies.withId(episode.continuation, rules, store.readBlob)
          : (await policies.continuation(options.continuation, rules)).policy;
      used.add(continuation).add(await policies.recorded(episode.policy, rules, store.readBlob));
      const world = await worlds.load(toolchain, episode, store.readBlob);
      const request = { ...options, continuationId: continuation.id };
      const job = relabelled(world, episodeSettings.parse(episode), request);
      jobs.set(job.id, { ...job, actions });
    }
    const plan = {
      feed,
      episodes: [...jobs.values()],
      policies: [...used],
      names: { continuation: options.continuation },
    };
    const { version, counts } = await addEpisodes(workspace, plan, options);
    return { ...summarise(version), ...counts, from: summarise(source) };
  },
);
