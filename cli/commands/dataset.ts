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
  takes: '<name[@version]>',
  summary: "list a dataset's versions",
  example: 'dataset log first',
  flags: {},
  async run(args, options) {
    const { Workspace } = await import('../workspace.ts');
    const workspace = new Workspace(options);
    const { name, version } = await workspace.open(at(args, 0));
    const history = (await workspace.feed(name).dataset.history()).slice(0, version + 1);
    const rows = history.map((entry) => [entry.version, entry.time, entry.rowsAdded, entry.rows]);
    return { json: history, text: formatTable(['version', 'time', 'rows added', 'rows'], rows) };
  },
});
