import { changesSince } from '../../producers/changes.ts';
import { type EpisodeJob, episodeId } from '../../producers/signal-jobs.ts';
import type { Action } from '../../schemas/signals.ts';
import { agentId } from '../../src/signals/control/absent-agent.ts';
import { summarise, type VersionSummary } from '../datasets/summary.ts';
import { addEpisodes } from '../generation/episodes.ts';
import type { NamedPolicy } from '../policies.ts';
import type { Workspace } from '../workspace.ts';

/** Replays the actions that an agent took in an episode, labels the decisions, and adds them to a dataset. */
export async function recordEpisode(
  workspace: Workspace,
  dataset: string,
  played: EpisodeJob & { readonly actions: readonly Action[] },
  continuation: NamedPolicy,
): Promise<VersionSummary> {
  const feed = await workspace.userFeed(dataset);
  for (const change of await changesSince(await feed.dataset.at(), [played.world]))
    workspace.report.notifyOnce(change);
  const settings = { ...played.settings, policy: agentId(played.actions) };
  const plan = {
    feed,
    episodes: [{ ...played, id: episodeId(settings), settings }],
    policies: [continuation.policy],
    names: { continuation: continuation.name },
  };
  return summarise((await addEpisodes(workspace, plan, { workers: 1 })).version);
}
