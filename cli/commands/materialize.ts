import type { DatasetVersion } from '../../src/store/dataset.ts';
import { command } from '../command.ts';
import { flag, number, optional, text, toggle } from '../options.ts';
import { withProgress } from '../progress.ts';
import { summarise, versionTable } from '../version-summary.ts';

export const materialize = command({
  name: 'materialize',
  summary: 'turn the finished episodes in the log into dataset versions',
  example: 'materialize --dataset first --follow',
  flags: {
    dataset: optional(text('<name>'), 'only this dataset (default: all in the log)'),
    follow: toggle('go on as events come, until Ctrl-C; several may run at once'),
    interval: flag(
      number(0, 86400, '<seconds>'),
      5,
      'with --follow, the least time between two versions',
    ),
  },
  async run(_, options) {
    const { Workspace } = await import('../workspace.ts');
    const { rejectionNotice } = await import('../rejections.ts');
    const workspace = new Workspace(options);
    const versions: DatasetVersion[] = [];
    if (options.follow) {
      const { followDatasets } = await import('../following.ts');
      versions.push(...(await followDatasets(workspace, options.dataset, options.interval * 1000)));
    } else {
      const materializer = await import('../../consumers/materializer.ts');
      for (const name of options.dataset === undefined
        ? await workspace.log.topics()
        : [options.dataset]) {
        const feed = await workspace.existing(name);
        const before = await feed.dataset.at();
        const version = await withProgress(name, (onProgress) =>
          materializer.materialize(feed, { onProgress }),
        );
        rejectionNotice(before, version);
        versions.push(version);
      }
    }
    const results = versions.map(summarise);
    return {
      json: results,
      text: results.length > 0 ? versionTable(results) : 'The log is empty.',
    };
  },
});
