import { setMaxListeners } from 'node:events';
import { follow, type FollowProgress } from '../../consumers/follower.ts';
import { checkName } from '../../src/base/names.ts';
import { pause } from '../../src/base/pacing.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import type { Reporter } from '../reporter.ts';
import type { Workspace } from '../workspace.ts';
import { reportRejections } from './catch-up.ts';
import type { DatasetFailures } from './failures.ts';

const NEW_TOPICS_INTERVAL_MS = 2000;
const FIRST_EVENT_INTERVAL_MS = 250;
const LINE_INTERVAL_MS = 5000;

/** Tells of a new version at once, and of a change of the lag less often. */
function lagReporter(report: Reporter): (progress: FollowProgress) => void {
  let last: { line: string; version: DatasetVersion; time: number } | undefined;
  return ({ version, lag, waitingRows }) => {
    const state =
      version.version < 0
        ? `${version.name}  no version yet`
        : `${version.name}@${version.version}  ${version.rows} rows`;
    const line = `${state}  lag ${lag} events${waitingRows > 0 ? `, ${waitingRows} rows waiting` : ''}`;
    const isSoon =
      version.version === last?.version.version && performance.now() - last.time < LINE_INTERVAL_MS;
    if (isSoon || line === last?.line) return;
    report.notify(line);
    if (last) reportRejections(last.version, version, report);
    last = { line, version, time: performance.now() };
  };
}

/** Followers divide a topic only with those that write to the same store. */
export async function followerGroup({ store }: Workspace): Promise<string> {
  return `materialize-${await store.storage.identity()}`;
}

/** Follows one dataset, or all that the log has or gets, until the call is cancelled or one fails. */
export async function followDatasets(
  workspace: Workspace,
  only: string | undefined,
  {
    versionInterval,
    retainHours,
  }: { readonly versionInterval: number; readonly retainHours: number },
  failures: DatasetFailures,
): Promise<DatasetVersion[]> {
  const { report } = workspace;
  report.runUntilCancelled();
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, report.signal]);
  setMaxListeners(0, signal);
  const names = async (): Promise<string[]> =>
    only === undefined ? workspace.log.topics() : [only];
  const followers = new Map<string, Promise<DatasetVersion[]>>();
  const start = async (name: string): Promise<DatasetVersion> => {
    let feed = await workspace.known(name);
    // What an empty topic will hold is not known yet.
    for (; !feed && !signal.aborted; feed = await workspace.known(name))
      await pause(FIRST_EVENT_INTERVAL_MS, signal);
    if (!feed) return workspace.feed(name).dataset.at();
    const group = await followerGroup(workspace);
    const intervalMs = versionInterval * 1000;
    const onProgress = lagReporter(report);
    return follow(feed, { signal, intervalMs, retainHours, group, onProgress });
  };
  if (only !== undefined) checkName(only);
  const topics = await workspace.log.topics();
  const note =
    only === undefined || topics.includes(only) ? '' : ', which has no events in this log yet';
  report.notify(`Following ${only ?? 'every dataset in the log'}${note}. Ctrl-C stops.`);
  try {
    while (!signal.aborted) {
      for (const name of (await names()).filter((listed) => !followers.has(listed))) {
        const following = failures.around(name, start(name));
        following.catch(() => stop.abort());
        followers.set(name, following);
      }
      if (failures.count > 0 && failures.count >= followers.size) break;
      await pause(NEW_TOPICS_INTERVAL_MS, signal);
    }
  } finally {
    stop.abort();
    await Promise.allSettled(followers.values());
  }
  return (await Promise.all(followers.values())).flat();
}
