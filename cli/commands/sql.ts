import { at } from '../../src/base/collections.ts';
import { command } from '../command.ts';
import { required, text } from '../options.ts';
import { formatTable } from '../table.ts';

export const sql = command({
  name: 'sql',
  takes: '<query>',
  summary: 'run a SELECT on a dataset version: decisions, episodes, outcomes, rewards',
  example: 'sql "SELECT action, avg(delay) FROM rewards GROUP BY action" --dataset first@0',
  flags: { dataset: required(text('<name[@version]>'), 'the dataset to query') },
  async run(args, options) {
    const { Workspace } = await import('../workspace.ts');
    const { query } = await import('../../src/store/query.ts');
    const { columns, rows } = await query(
      await new Workspace(options).open(options.dataset),
      at(args, 0),
    );
    const table = options.json
      ? ''
      : formatTable(
          columns,
          rows.map((row) => columns.map((name) => row[name])),
        );
    return { json: rows, text: table };
  },
});
