import { retime, type RetimeResult } from '../../library/retime.ts';
import { shellWord } from '../../src/base/format.ts';
import { command } from '../command.ts';
import { formatTable } from '../text/table.ts';

const MODES = {
  personDelay: 'a person',
  delay: 'a vehicle',
  busDelay: 'a bus',
  pedestrianDelay: 'a pedestrian',
} as const;

function delayTable({ delays }: RetimeResult): string {
  const rows = (Object.keys(MODES) as (keyof typeof MODES)[]).flatMap((mode) => {
    const before = delays.before[mode];
    const after = delays.after[mode];
    if (before === null || after === null) return [];
    const change = before > 0 ? (100 * (after - before)) / before : 0;
    const percent = `${change > 0 ? '+' : ''}${change.toFixed(0)}%`;
    return [[MODES[mode], before.toFixed(1), after.toFixed(1), percent]];
  });
  return formatTable(['delay of', 'before', 'after', 'change'], rows);
}

export default command({
  verb: retime,
  takes: { scenarios: '<scenario>' },
  example: 'retime city.sumocfg --out plan.add.xml',
  text(result) {
    const { signals, runs, validationSeeds, out, sheet, isImproved } = result;
    const rows = signals.map(({ id, group, cycle, offset, greens }) => [
      id,
      group,
      cycle,
      offset,
      greens.join(' '),
    ]);
    const seeds = `${validationSeeds[0] ?? ''} to ${validationSeeds.at(-1) ?? ''}`;
    return [
      `${formatTable(['signal', 'group', 'cycle', 'offset', 'greens'], rows)}\n`,
      `${delayTable(result)}\n`,
      `Times are in seconds. Delays are means over the validation seeds ${seeds}.`,
      isImproved
        ? `Wrote the best plan of ${runs} runs to ${out}, and its timing sheet to ${sheet}.`
        : `No plan of ${runs} runs beat the scenario's own programs, so ${out} and ${sheet} hold those.`,
      `To judge it on other seeds, give evaluate or study --policy fixed ${shellWord(out)}.`,
    ].join('\n');
  },
});
