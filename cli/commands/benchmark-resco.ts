import { benchmarkResco } from '../../library/benchmark.ts';
import { command } from '../command.ts';
import { formatTable } from '../text/table.ts';

const NOTES = [
  'Delays are seconds a vehicle, and ± is a 95% interval over seeds.',
  "RESCO's figure is its fixed plan for fixed, and otherwise its best learner at its best episode, on SUMO 1.9.",
];

export default command({
  verb: benchmarkResco,
  example: 'benchmark resco --policy fixed pretrained models/mine --seeds 101-110',
  text(results) {
    const rows = results.map(({ scenario, policy, delay, margin, published, locks }) => {
      const change = (100 * (delay - published)) / published;
      const difference = `${change < 0 ? '' : '+'}${change.toFixed(0)}%`;
      return [
        scenario,
        policy,
        delay.toFixed(1),
        margin?.toFixed(1) ?? '-',
        published.toFixed(1),
        difference,
        locks,
      ];
    });
    const titles = ['scenario', 'policy', 'delay', '±', 'RESCO', 'difference', 'locks'];
    return `${formatTable(titles, rows)}\n\n${NOTES.join('\n')}`;
  },
});
