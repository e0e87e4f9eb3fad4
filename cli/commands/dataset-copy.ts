import { copyDataset } from '../../library/datasets/copy.ts';
import { mebibytes } from '../../src/base/format.ts';
import { command } from '../command.ts';
import { labelOfVersion } from '../text/versions.ts';

export default command({
  verb: copyDataset,
  takes: { datasets: '<name[@ref]>' },
  example: 'dataset copy first --to backup',
  text(result) {
    const { version, sourceVersion, latest, tags, filesSent, blobsSent, bytesSent } = result;
    const size = bytesSent < 2 ** 20 ? `${bytesSent} bytes` : mebibytes(bytesSent);
    const lines = [
      `${labelOfVersion(result)} is in ${result.to}, with ${result.rows} rows.`,
      bytesSent === 0
        ? 'It had every file already.'
        : `Sent ${size} (data files: ${filesSent}, blobs: ${blobsSent}).`,
      tags.length > 0 && `New tags there: ${tags.join(', ')}.`,
      version !== sourceVersion &&
        `In the source it is version ${sourceVersion}, a number that the copy had used already.`,
      latest > version && `The latest version there is ${latest}.`,
    ];
    return lines.filter(Boolean).join('\n');
  },
});
