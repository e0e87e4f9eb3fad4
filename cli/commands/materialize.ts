import { command } from '../command.ts';
import { optional, text } from '../options.ts';
import { summarise, versionTable } from '../version-summary.ts';

export const materialize = command({
  name: 'materialize',
  summary: 'turn the finished episodes in the log into dataset versions',
  example: 'materialize --dataset first',
  flags: { dataset: optional(text('<name>'), 'only this dataset (default: all in the log)') },
  async run(_, options) {
    const { Workspace } = await import('../workspace.ts');
    const materializer = await import('../../consumers/materializer.ts');
    const workspace = new Workspace(options);
    const results = [];
    for (const dataset of options.dataset === undefined
      ? await workspace.log.topics()
      : [options.dataset]) {
      results.push(summarise(await materializer.materialize(await workspace.existing(dataset))));
    }
    return {
      json: results,
      text:
        results.length > 0 ? versionTable(results) : `The log in ${workspace.store.root} is empty.`,
    };
  },
});
