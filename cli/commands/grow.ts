import { grow } from '../../library/grow.ts';
import { command } from '../command.ts';
import { growthTable } from '../text/growth.ts';

export default command({
  verb: grow,
  takes: { scenarios: '<scenario...>' },
  example: 'grow junction --dataset grown --out models/grown',
  text(result, { from, validationSeeds }) {
    const { out, plot, best, start } = result;
    const shortfall =
      best.delay >= start.delay && !start.seesMore
        ? ` No round has beaten ${from}: try more --rounds or --rows.`
        : '';
    return [
      `\n${growthTable(result)}\n`,
      `Delay is in seconds, on the validation seeds ${validationSeeds.join(', ')}; ${plot} plots it.`,
      `${out} is the best model, from ${best.folder}.${shortfall}`,
    ].join('\n');
  },
});
