import { train } from '../../library/train.ts';
import { percent } from '../../src/base/format.ts';
import { command } from '../command.ts';
import { labelOfVersion } from '../text/versions.ts';

const EARLIER = { teacher: 'Its teacher', sft: 'After SFT alone' };

export default command({
  verb: train,
  takes: { datasets: '<name[@ref]...>' },
  example: 'train first@0 --out models/first',
  text(result) {
    if ('rounds' in result) {
      const { out, rounds, accepted } = result;
      const model = accepted
        ? `${out} holds the model of round ${accepted.round}`
        : 'No model was accepted';
      return `Rounds so far: ${rounds}. ${model}. The same command goes on.`;
    }
    const { out, stage, others = [], validation, rewardParts, earlier } = result;
    const { accuracy, regret, regretUnit, strictFormatRate, rows, heldOut } = validation;
    const digits = regretUnit === 'vehicle-seconds' ? 1 : 2;
    const strict = stage === 'fit' ? '' : `, strict answers ${percent(strictFormatRate)}`;
    return [
      `Trained ${out} on ${[result, ...others].map(labelOfVersion).join(' + ')}.`,
      `On ${rows} ${heldOut ? 'held-out' : 'training'} rows: accuracy ${percent(accuracy)}, regret ${regret.toFixed(digits)} ${regretUnit}${strict}.`,
      ...earlier.map(
        (stageResult) =>
          `${EARLIER[stageResult.stage]}: accuracy ${percent(stageResult.validation.accuracy)}, regret ${stageResult.validation.regret.toFixed(digits)}.`,
      ),
      ...Object.entries(rewardParts).map(
        ([name, { mean, std, count }]) =>
          `Reward part ${name}: ${mean.toFixed(3)} ± ${std.toFixed(3)} over ${count} sampled answers.`,
      ),
    ].join('\n');
  },
});
