import { vacuumDataset } from '../../library/datasets/vacuum.ts';
import { mebibytes } from '../../src/base/format.ts';
import { command } from '../command.ts';

export default command({
  verb: vacuumDataset,
  takes: { datasets: '<name>' },
  example: 'dataset vacuum first --retain-hours 0',
  text({ dataset, dryRun, filesDeleted, bytes, versions }, { retainHours }) {
    if (filesDeleted === 0)
      return `Nothing to delete: ${dataset} keeps tagged versions, and those of the last ${retainHours} hours (--retain-hours).`;
    return `${dryRun ? 'Would delete' : 'Deleted'} ${mebibytes(bytes)}. Files: ${filesDeleted}. Old versions that ${dryRun ? 'would be' : 'are'} gone: ${versions}.`;
  },
});
