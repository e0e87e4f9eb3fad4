import { at } from '../../base/collections.ts';
import { refuse } from '../../base/errors.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { isBucketAddress } from '../../storage/address.ts';
import type { Dataset, DatasetVersion } from '../dataset.ts';
import { type Progress, withProgress } from '../progress.ts';
import { despiteRaces } from '../races.ts';
import type { Store } from '../store.ts';
import { readTags } from '../tags.ts';
import { placeVersions } from './placement.ts';
import { planCopy } from './plan.ts';
import { type Route, Sender, type Sent } from './sender.ts';
import { unfinishedCopy } from './state.ts';

export interface CopyRequest {
  readonly from: Store;
  readonly to: Store;
  /** Opens the version. It is asked again if a vacuum has taken files from under the copy. */
  open(): Promise<DatasetVersion>;
  /** Selects, as `key`, the episodes and other units that a version's rows belong to. */
  readonly keysSql: string;
  readonly onProgress?: OnProgress | undefined;
}

export interface Copied {
  readonly source: DatasetVersion;
  /** Its number in the destination. */
  readonly version: number;
  /** The tags that the destination has gained. */
  readonly tags: readonly string[];
  readonly sent: Sent;
}

async function checkDestination(from: Store, to: Store, destination: Dataset): Promise<void> {
  // A folder has many names. Asking a bucket for its identity would write to it.
  const areFolders = !isBucketAddress(from.root) && !isBucketAddress(to.root);
  const same = `${to.root} is the store that ${destination.name} is in. Give another one with --to.`;
  if (from.root === to.root) refuse(same);
  for (const folder of [destination.folder, to.blobs]) await to.storage.checkWritable(folder);
  if (areFolders && (await from.storage.identity()) === (await to.storage.identity())) refuse(same);
}

async function latestOf(destination: Dataset): Promise<DatasetVersion> {
  const recorded = await destination.recorded();
  return (await unfinishedCopy(recorded)) === undefined ? destination.at() : recorded;
}

/** Nothing if another writer of the destination came first. */
async function tryCopy(
  source: DatasetVersion,
  route: Route,
  keysSql: string,
  progress: Progress,
): Promise<Copied | undefined> {
  const base = {
    ...(await latestOf(route.to.dataset(source.name, source.kind))),
    signal: source.signal,
  };
  const steps = await planCopy(source, base, keysSql);
  const sender = new Sender(route, progress);
  await sender.send(steps, base);
  // The last chance to cancel. What follows is short, and keeps others from using the destination.
  progress.report(1);
  if (!(await placeVersions(steps, base, sender))) return undefined;
  const tags = steps.flatMap((step) => step.tags.map(({ name }) => name));
  return { source, version: at(steps, steps.length - 1).number, tags, sent: route.sent };
}

/**
 * Copies a version, the tagged ones before it and their blobs to another store. The files go first and
 * the commits last, so an interrupted run leaves no version, and the next sends only what is lacking.
 */
export function copyVersion(request: CopyRequest): Promise<Copied> {
  const { from, to, keysSql } = request;
  const route = { from, to, sent: { files: 0, blobs: 0, bytes: 0 } };
  return withProgress(request.onProgress, async (progress) => {
    const { dataset, name, kind } = await request.open();
    await checkDestination(from, to, to.dataset(name, kind));
    const copy = async (): Promise<Copied> => {
      const source = { ...(await request.open()), signal: progress.signal };
      for (;;) {
        const copied = await tryCopy(source, route, keysSql, progress);
        if (copied) return copied;
      }
    };
    // A tag that is deleted or moved lets a vacuum take its version.
    return despiteRaces(dataset, copy, () => readTags(dataset));
  });
}
