import { marlTrain } from '../../library/marl/train.ts';
import { command } from '../command.ts';
import { RESULTS_KEY, resultsTable } from '../text/marl.ts';
import { labelOfVersion } from '../text/versions.ts';

export default command({
  verb: marlTrain,
  takes: { scenarios: '<scenario>' },
  example: 'marl train grid --from grid-rows --algorithm neurcomm --out models/neurcomm',
  text({ out, scenario, objective, seeds, standings, recorded, validation }, { interval, yellow }) {
    const parts =
      standings.length > 0
        ? [
            `${scenario}, ${objective}, seeds ${seeds.join(', ')}`,
            resultsTable(standings),
            RESULTS_KEY,
          ]
        : [];
    if (recorded) parts.push(`${labelOfVersion(recorded)} has ${recorded.rows} transitions.`);
    const { argmax, sample } = validation.delays;
    const acts =
      validation.mode === 'sample' ? 'samples its actions' : 'takes its likeliest actions';
    parts.push(
      `${out} ${acts}: in validation, delay was ${argmax.toFixed(0)} s with #argmax and ${sample.toFixed(0)} s with #sample.\nIt is a policy under --rules free --interval ${interval} --yellow ${yellow}.`,
    );
    return parts.join('\n\n');
  },
});
