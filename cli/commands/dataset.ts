import { at } from '../../src/base/collections.ts';
import { command } from '../command.ts';
import { formatTable } from '../table.ts';
import { summarise, versionTable } from '../version-summary.ts';

export const datasetList = command({
  name: 'dataset list',
  summary: "list the store's datasets",
  example: 'dataset list',
  flags: {},
  async run(_, options) {
    const { Workspace } = await import('../workspace.ts');
    const workspace = new Workspace(options);
    const entries = [];
    for (const dataset of await workspace.names()) {
      entries.push(summarise(await workspace.feed(dataset).dataset.at()));
    }
    const none = `${workspace.store.root} has no datasets. Make one with \`greenfork generate\`.`;
    return { json: entries, text: entries.length > 0 ? versionTable(entries) : none };
  },
});

export const datasetLog = command({
  name: 'dataset log',
  takes: '<name[@ref]>',
  summary: "list a dataset's versions",
  example: 'dataset log first',
  flags: {},
  async run(args, options) {
    const { Workspace } = await import('../workspace.ts');
    const workspace = new Workspace(options);
    const opened = await workspace.open(at(args, 0));
    const { dataset } = workspace.feed(opened.name);
    const { versionsUpTo } = await import('../../src/store/version-list.ts');
    const entries = await versionsUpTo(dataset, opened);
    const lines = entries.map((entry) => [
      ...[entry.version, entry.time, entry.operation, entry.rowsAdded, entry.rows],
      entry.vacuumed ? '(vacuumed)' : entry.tags.join(', '),
    ]);
    const header = ['version', 'time', 'operation', 'rows added', 'rows', 'tags'];
    return { json: entries, text: formatTable(header, lines) };
  },
});
