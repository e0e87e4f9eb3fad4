import { sumBy } from 'es-toolkit';
import { removeAbandonedDrafts } from '../../consumers/drafts.ts';
import { vacuum } from '../../src/store/vacuum.ts';
import { names, toggle } from '../options/kinds.ts';
import { retainHoursOption } from '../options/shared.ts';
import { storeVerb } from '../workspace.ts';
import { summarise, type VersionSummary } from './summary.ts';

const HOUR_MS = 3600 * 1000;

export interface VacuumResult extends VersionSummary {
  readonly dryRun: boolean;
  readonly filesDeleted: number;
  readonly bytes: number;
  /** How many old versions are gone. */
  readonly versions: number;
}

/** Deletes the files that only old versions without a tag need. */
export const vacuumDataset = storeVerb(
  'vacuumDataset',
  {
    datasets: names(1),
    retainHours: retainHoursOption
      .default(168)
      .describe('keep every version that was the latest this recently'),
    dryRun: toggle().describe('only tell what would be deleted'),
  },
  async ({ datasets: [name], dryRun, retainHours }, workspace): Promise<VacuumResult> => {
    const feed = await workspace.versioned(name);
    const { dataset } = feed;
    const cutoff = Date.now() - retainHours * HOUR_MS;
    const onProgress = workspace.report.stage('vacuum');
    const { files, versions } = await vacuum(dataset, { cutoff, dryRun, onProgress });
    if (!dryRun) await removeAbandonedDrafts(feed);
    return {
      ...summarise(await dataset.at()),
      dryRun,
      filesDeleted: files.length,
      bytes: sumBy(files, ({ size }) => size),
      versions,
    };
  },
);
