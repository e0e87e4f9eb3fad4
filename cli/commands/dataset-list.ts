import { command } from '../command.ts';
import { summarise, versionTable } from '../version-summary.ts';

export default command({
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
