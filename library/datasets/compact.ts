import { sumBy } from 'es-toolkit';
import { compact, DEFAULT_FILE_MEBIBYTES } from '../../src/store/compaction.ts';
import { type DatasetVersion, tablesOf } from '../../src/store/dataset.ts';
import { integer, names } from '../options/kinds.ts';
import { storeVerb } from '../workspace.ts';
import { summarise, type VersionSummary } from './summary.ts';

export interface CompactResult extends VersionSummary {
  readonly filesBefore: number;
  readonly files: number;
}

function countFiles(version: DatasetVersion): number {
  return sumBy(tablesOf(version), ({ snapshot }) => snapshot.files.length);
}

/** Merges small files, in a new version with the same rows. */
export const compactDataset = storeVerb(
  'compactDataset',
  {
    datasets: names(1),
    fileSize: integer(1, 4096, '<mebibytes>')
      .default(DEFAULT_FILE_MEBIBYTES)
      .describe('the size to merge files up to'),
  },
  async ({ datasets: [name], fileSize }, workspace): Promise<CompactResult> => {
    const { dataset } = await workspace.versioned(name);
    const before = await dataset.at();
    const after = await compact(dataset, fileSize * 2 ** 20, workspace.report.stage('compact'));
    return { ...summarise(after), filesBefore: countFiles(before), files: countFiles(after) };
  },
);
