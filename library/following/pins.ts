/** The tags that keep a following run's versions from vacuum. Each run has its own, so it can delete them. */
import { at } from '../../src/base/collections.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { putTag, readTags, updateTags } from '../../src/store/tags.ts';
import type { Workspace } from '../workspace.ts';
import { type FollowCard, type Round, roundsInUse } from './folder.ts';

const suffixOf = ({ id }: FollowCard): string => `-for-${id}`;
const tagOf = (card: FollowCard, version: number): string => `trained-${version}${suffixOf(card)}`;

export async function pinVersions(
  workspace: Workspace,
  card: FollowCard,
  versions: readonly DatasetVersion[],
): Promise<void> {
  for (const version of versions)
    await putTag(workspace.feed(version.name).dataset, version, tagOf(card, version.version), true);
}

export function openPinned(
  workspace: Workspace,
  card: FollowCard,
  { versions }: Round,
): Promise<DatasetVersion[]> {
  return Promise.all(
    card.datasets.map((name, index) =>
      workspace.openDecisions(`${name}@${tagOf(card, at(versions, index))}`),
    ),
  );
}

/** Deletes the run's tags, but for those of some rounds. */
export async function releasePins(
  workspace: Workspace,
  card: FollowCard,
  kept = roundsInUse(card),
): Promise<void> {
  for (const [index, name] of card.datasets.entries()) {
    const { dataset } = workspace.feed(name);
    const needed = kept.map(({ versions }) => tagOf(card, at(versions, index)));
    const isSpare = ({ name: tag }: { name: string }): boolean =>
      tag.endsWith(suffixOf(card)) && !needed.includes(tag);
    if (!(await readTags(dataset)).tags.some(isSpare)) continue;
    await updateTags(dataset, (present) => ({
      ...present,
      tags: present.tags.filter((tag) => !isSpare(tag)),
    }));
  }
}
