import { UnusableVersion } from '../../src/store/damage.ts';
import { type VersionEntry, versionsUpTo } from '../../src/store/version-list.ts';
import { names } from '../options/kinds.ts';
import { storeVerb } from '../workspace.ts';
import { summarise, type VersionSummary } from './summary.ts';

/** The store's datasets, each at its latest version. */
export const listDatasets = storeVerb(
  'listDatasets',
  {},
  async (_, workspace): Promise<VersionSummary[]> => {
    const summaries = [];
    for (const name of await workspace.names()) {
      try {
        summaries.push(summarise(await (await workspace.dataset(name)).at()));
      } catch (error) {
        if (!(error instanceof UnusableVersion)) throw error;
        workspace.report.notify(error.message);
      }
    }
    return summaries;
  },
);

/** A dataset's versions, up to the one that is named. */
export const listVersions = storeVerb(
  'listVersions',
  { datasets: names(1) },
  async ({ datasets: [reference] }, workspace): Promise<VersionEntry[]> => {
    return versionsUpTo(await workspace.open(reference));
  },
);
