import { command } from '../command.ts';
import { optional, text } from '../options.ts';
import { formatTable } from '../table.ts';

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
      const { version, rows } = await materializer.materialize(await workspace.existing(dataset));
      results.push({ dataset, version: version < 0 ? null : version, rows });
    }
    const table = formatTable(
      ['dataset', 'version', 'rows'],
      results.map((r) => [r.dataset, r.version ?? '-', r.rows]),
    );
    return {
      json: results,
      text: results.length > 0 ? table : `The log in ${workspace.store.root} is empty.`,
    };
  },
});
