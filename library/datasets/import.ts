import * as z from 'zod';
import { checkLog } from '../../consumers/log-check.ts';
import { EXPORT_FORMATS } from '../../src/signals/transfer/formats.ts';
import { checkArrived, sendImport } from '../../src/signals/transfer/import.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { catchUp } from '../materialization/catch-up.ts';
import { choice, names, toggle } from '../options/kinds.ts';
import { storeVerb } from '../workspace.ts';
import { summarise, type VersionSummary } from './summary.ts';

export interface ImportResult extends VersionSummary {
  readonly imported: number;
  /** Entries that the dataset already has. */
  readonly skipped: number;
}

/** Adds the entries of a file or an `hf` export to a dataset, unless one of them has a fault. */
export const importDataset = storeVerb(
  'importDataset',
  {
    datasets: names(1),
    file: z.string(),
    format: choice(...EXPORT_FORMATS)
      .optional()
      .describe('what the file holds (default: by its extension, and hf for a folder)'),
    noMaterialize: toggle().describe('only write events to the log'),
  },
  async (options, workspace): Promise<ImportResult> => {
    const { report } = workspace;
    const { file: path, format, noMaterialize } = options;
    const feed = await workspace.userFeed(options.datasets[0]);
    await checkLog(feed, (await feed.dataset.at()).position);
    const latest = (): Promise<DatasetVersion> =>
      noMaterialize ? feed.dataset.at() : catchUp(feed, report);

    const request = { path, format, log: feed.log, latest };
    const { keys, imported, skipped, notes } = await sendImport(request, report.stage('import'));
    const version = await latest();
    if (keys.length > 0 && !noMaterialize) await checkArrived(version, keys);
    for (const note of notes) report.notify(note);
    return { ...summarise(version), imported, skipped };
  },
);
