import type { DatasetVersion } from '../../src/store/dataset.ts';
import { command } from '../command.ts';
import { flag, number, optional, text, toggle } from '../options.ts';
import { notify, withProgress } from '../progress.ts';
import { summarise, versionTable } from '../version-summary.ts';

export default command({
  example: 'materialize --dataset first --follow',
  flags: {
    dataset: optional(text('<name>'), 'only this dataset (default: all in the log)'),
    follow: toggle('go on as events come, until Ctrl-C; several may run at once'),
    versionInterval: flag(
      number(0, 86400, '<seconds>'),
      5,
      'with --follow, the least time between two versions',
    ),
    skipExpired: toggle(
      'first pass over records that the log has lost, and note that in "rejected"',
    ),
  },
  async run(_, options) {
    const { Workspace } = await import('../workspace.ts');
    const { rejectionNotice } = await import('../rejections.ts');
    const { DatasetFailures } = await import('../dataset-failures.ts');
    const workspace = new Workspace(options);
    const only = options.dataset;
    const names = only === undefined ? await workspace.log.topics() : [only];
    const strangers =
      only === undefined ? (await workspace.names()).filter((name) => !names.includes(name)) : [];
    if (strangers.length > 0)
      notify(
        `The log "${options.log}" has no events of ${strangers.join(', ')}. Give the --log that they were made with.`,
      );
    const failures = new DatasetFailures(only === undefined);
    const { skipExpired } = await import('../../consumers/skip-expired.ts');
    const materializer = await import('../../consumers/materializer.ts');
    const catchUp = async (name: string): Promise<DatasetVersion> => {
      const feed = await workspace.existing(name);
      const before = await feed.dataset.at();
      if (options.skipExpired) await skipExpired(feed);
      const version = await withProgress(name, (onProgress) =>
        materializer.materialize(feed, { onProgress }),
      );
      rejectionNotice(before, version);
      return version;
    };
    let versions: DatasetVersion[] = [];
    for (const name of options.follow && !options.skipExpired ? [] : names)
      versions.push(...(await failures.around(name, catchUp(name))));
    if (options.follow) {
      const { followDatasets } = await import('../following.ts');
      versions = await followDatasets(workspace, only, options.versionInterval * 1000, failures);
    }
    const results = versions.map(summarise);
    const text = results.length > 0 ? versionTable(results) : 'Nothing was materialised.';
    return { json: results, text, failed: failures.count > 0 };
  },
});
