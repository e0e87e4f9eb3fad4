import { trimDataset } from '../../library/datasets/trim.ts';
import { mebibytes } from '../../src/base/format.ts';
import { command } from '../command.ts';

export default command({
  verb: trimDataset,
  takes: { datasets: '<name>' },
  example: 'dataset trim first --yes',
  text: ({ dataset, bytes }) =>
    bytes > 0
      ? `Deleted ${mebibytes(bytes)} of the log of ${dataset}.`
      : `The log of ${dataset} has nothing to trim.`,
});
