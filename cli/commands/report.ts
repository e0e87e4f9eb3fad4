import { writeReport } from '../../library/dashboard/report.ts';
import { mebibytes } from '../../src/base/format.ts';
import { command } from '../command.ts';
import { labelOfVersion } from '../text/versions.ts';

export default command({
  verb: writeReport,
  example: 'report --dataset first@paper --out first.html',
  text: (result) =>
    `Wrote the report on ${labelOfVersion(result)} to ${result.out} (${mebibytes(result.bytes)}). Any browser opens it.`,
});
