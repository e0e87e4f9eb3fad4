import { dedupeDataset } from '../../library/datasets/dedupe.ts';
import { command } from '../command.ts';
import { labelOfVersion } from '../text/versions.ts';

export default command({
  verb: dedupeDataset,
  takes: { datasets: '<name>' },
  example: 'dataset dedupe first',
  text: (result) =>
    `${result.removed > 0 ? `Removed ${result.removed} doubles` : 'No decision is doubled'}. ${labelOfVersion(result)} has ${result.rows} rows.`,
});
