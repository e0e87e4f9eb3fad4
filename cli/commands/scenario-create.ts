import {
  type CityFlowScenario,
  createScenarios,
  type OsmScenario,
  type RandomScenario,
} from '../../library/scenarios/create.ts';
import { at } from '../../src/base/collections.ts';
import { shellWord } from '../../src/base/format.ts';
import { command } from '../command.ts';
import { fitReport, summaryReport } from '../text/count-fit.ts';
import { formatTable } from '../text/table.ts';

function randomText(created: readonly RandomScenario[]): string[] {
  const columns = ['path', 'layout', 'signals', 'vehicles', 'load', 'seed'] as const;
  const rows = created.map((one) =>
    columns.map((column) => (column === 'load' ? one.load.toFixed(2) : one[column])),
  );
  return [formatTable(columns, rows)];
}

function osmText(scenario: OsmScenario, out: string): string[] {
  const { signals, vehicles, counts, countSummary, credit } = scenario;
  const table = formatTable(['path', 'signals', 'vehicles'], [[out, signals, vehicles]]);
  return countSummary
    ? [table, summaryReport(countSummary), fitReport(counts), credit]
    : [table, credit];
}

function cityFlowText({ path, signals, roads, vehicles, notes }: CityFlowScenario): string[] {
  const table = formatTable(
    ['path', 'signals', 'roads', 'vehicles'],
    [[path, signals, roads, vehicles]],
  );
  const caveat =
    'Travel times in SUMO do not compare with those published for CityFlow. Run the baselines here too.';
  return [table, [...notes, caveat].join('\n')];
}

export default command({
  verb: createScenarios,
  takes: { out: '<folder>' },
  example: 'scenario create networks --count 20',
  text(created, { out, osm, cityflow }) {
    const parts = cityflow
      ? cityFlowText(at(created as CityFlowScenario[], 0))
      : osm === undefined
        ? randomText(created as RandomScenario[])
        : osmText(at(created as OsmScenario[], 0), out);
    return [...parts, `Next: greenfork generate ${shellWord(out)} --dataset NAME`].join('\n\n');
  },
});
