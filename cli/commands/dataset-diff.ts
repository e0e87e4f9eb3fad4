import { at } from '../../src/base/collections.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { command } from '../command.ts';
import { formatTable } from '../table.ts';
import { summarise } from '../version-summary.ts';

export const datasetDiff = command({
  name: 'dataset diff',
  takes: '<name[@ref]> [other] [to]',
  summary: 'count the rows that differ: NAME@A NAME@B, NAME A B, or NAME@A against the latest',
  example: 'dataset diff first@paper first@latest',
  flags: {},
  async run(args, options) {
    const { Workspace } = await import('../workspace.ts');
    const { diff } = await import('../../src/store/diff.ts');
    const { parseReference } = await import('../../src/store/references.ts');
    const workspace = new Workspace(options);
    const first = at(args, 0);
    const { name } = parseReference(first);
    const [, other, last] = args;
    const references =
      last === undefined
        ? [first, other ?? name]
        : [other, last].map((ref = '') => `${first}@${ref}`);
    const [from, to] = [
      await workspace.open(at(references, 0)),
      await workspace.open(at(references, 1)),
    ];
    if (from.kind !== to.kind) {
      const message = `${from.name} and ${to.name} have different tables. Compare two datasets of one kind.`;
      throw new GreenforkError('bad-option', message);
    }
    const tables = await diff(from, to);
    const { added, removed, changed } = at(tables, 0);
    const lines = tables.map((t) => [
      t.table,
      t.added,
      t.removed,
      t.changed,
      t.examples.join(', '),
    ]);
    return {
      json: { from: summarise(from), to: summarise(to), added, removed, changed, tables },
      text: [
        `From ${from.name}@${from.version} (${from.rows} rows) to ${to.name}@${to.version} (${to.rows} rows):`,
        formatTable(['table', 'added', 'removed', 'changed', 'such as'], lines),
        ...tables
          .filter(({ columnsAdded }) => columnsAdded.length > 0)
          .map(({ table, columnsAdded }) => `New columns in ${table}: ${columnsAdded.join(', ')}.`),
      ].join('\n\n'),
    };
  },
});
