import { isLoopback } from '../../src/base/http.ts';
import { Reader } from '../../src/dashboard/reader.ts';
import { serveDashboard } from '../../src/dashboard/server.ts';
import { positive } from '../options/kinds.ts';
import { hostOption, PORT } from '../options/shared.ts';
import { verb } from '../verb.ts';
import { Workspace } from '../workspace.ts';
import { dataSourceOf } from './data-source.ts';
import { storeFlagsOf } from './store-flags.ts';

/** Serves a page of the store's datasets, rewards, training runs and evaluations, until the process ends. */
export const dashboard = verb(
  'dashboard',
  {
    host: hostOption,
    port: PORT.default(8080),
    timeout: positive(3600, '<seconds>')
      .default(15)
      .describe('after which a query of the console is cancelled'),
  },
  async (options, report): Promise<{ url: string }> => {
    const { host, port, timeout: seconds } = options;
    const workspace = new Workspace(options, report);
    // A store that cannot be read is refused here, and not on the page.
    await workspace.store.datasetNames();
    const reader = new Reader(dataSourceOf(workspace, storeFlagsOf(options)));
    const server = await serveDashboard(reader, { host, port, seconds, onFault: report.notify });
    if (!isLoopback(host)) report.notify(`Anyone who reaches ${host} can read the whole store.`);
    return { url: server.url };
  },
);
