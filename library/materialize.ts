import { difference } from 'es-toolkit';
import { skipExpired } from '../consumers/skip-expired.ts';
import { DEFAULT_RETAIN_HOURS } from '../consumers/upkeep.ts';
import { isCopy } from '../src/store/copy/state.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { summarise, type VersionSummary } from './datasets/summary.ts';
import { catchUp, reportRejections } from './materialization/catch-up.ts';
import { DatasetFailures } from './materialization/failures.ts';
import { followDatasets } from './materialization/following.ts';
import { number, text, toggle } from './options/kinds.ts';
import { retainHoursOption } from './options/shared.ts';
import type { GivenOptions } from './verb.ts';
import { storeVerb } from './workspace.ts';

const materializeOptions = {
  dataset: text('<name>').optional().describe('only this dataset (default: all in the log)'),
  follow: toggle().describe('go on as events come, until Ctrl-C; several may run at once'),
  versionInterval: number(0, 86400, '<seconds>')
    .default(5)
    .describe('with --follow, the least time between two versions'),
  retainHours: retainHoursOption
    .default(DEFAULT_RETAIN_HOURS)
    .describe(
      'with --follow, keep every version that was the latest this recently, and those with a tag',
    ),
  skipExpired: toggle().describe(
    'first pass over records that the log has lost, and note that in "rejected"',
  ),
};

export type MaterializeOptions = GivenOptions<typeof materializeOptions>;

/**
 * Turns the finished episodes in the log into dataset versions. With `follow` it goes on until it is
 * cancelled, and then resolves.
 */
export const materialize = storeVerb(
  'materialize',
  materializeOptions,
  async (options, workspace): Promise<VersionSummary[]> => {
    const { report } = workspace;
    const only = options.dataset;
    const topics = only === undefined ? await workspace.log.topics() : [only];
    const elsewhere: string[] = [];
    for (const name of only === undefined ? difference(await workspace.names(), topics) : [])
      // A copy needs no log until it grows.
      if (!(await isCopy(await workspace.dataset(name)))) elsewhere.push(name);
    if (elsewhere.length > 0)
      report.notify(
        `The log "${options.log}" has no events of ${elsewhere.join(', ')}. Give the --log that they were made with.`,
      );

    const failures = new DatasetFailures(only === undefined, report);
    const materializeOne = async (name: string): Promise<DatasetVersion> => {
      const feed = await workspace.existing(name);
      const before = await feed.dataset.at();
      if (options.skipExpired) await skipExpired(feed);
      const version = await catchUp(feed, report);
      reportRejections(before, version, report);
      return version;
    };
    let versions: DatasetVersion[] = [];
    if (!options.follow || options.skipExpired)
      for (const name of topics)
        versions.push(...(await failures.around(name, materializeOne(name))));
    if (options.follow) versions = await followDatasets(workspace, only, options, failures);
    return failures.unlessAny(versions.map(summarise));
  },
);
