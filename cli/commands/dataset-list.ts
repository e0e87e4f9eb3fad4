import { listDatasets } from '../../library/datasets/list.ts';
import { storeAddress } from '../../library/options/store.ts';
import { command } from '../command.ts';
import { versionTable } from '../text/versions.ts';

export default command({
  verb: listDatasets,
  example: 'dataset list',
  text: (datasets, { store }) =>
    datasets.length > 0
      ? versionTable(datasets)
      : `${storeAddress(store)} has no datasets. Make one with \`greenfork generate\`.`,
});
