import { edgeTrain } from '../../library/edge/train.ts';
import { percent } from '../../src/base/format.ts';
import { command } from '../command.ts';
import { labelOfVersion } from '../text/versions.ts';

export default command({
  verb: edgeTrain,
  takes: { datasets: '<name[@ref]>' },
  example: 'edge train offloads --out models/offloader',
  text(result) {
    const { accuracy, regret, regretUnit, rows, heldOut } = result.validation;
    return [
      `Trained ${result.out} on ${labelOfVersion(result)}.`,
      `On ${rows} ${heldOut ? 'held-out' : 'training'} rows: accuracy ${percent(accuracy)}, regret ${regret.toFixed(3)} ${regretUnit}.`,
    ].join('\n');
  },
});
