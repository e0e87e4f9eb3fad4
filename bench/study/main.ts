// How far a study's measures are from SUMO's own detectors, under each scenario's own programs.
// Usage: npm run bench:study -- SCENARIO... [--seed 101] [--all]
import { parseArgs } from 'node:util';
import { mean, quantile } from 'd3-array';
import { formatTable } from '../../cli/text/table.ts';
import { Reporter } from '../../library/reporter.ts';
import { loadScenarios } from '../../library/scenarios/load.ts';
import { agreement, MEASURES, type Pair } from './agreement.ts';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '101' }, all: { type: 'boolean' } },
});

const pairs: Pair[] = [];
for (const world of await loadScenarios(positionals, {}, new Reporter()))
  pairs.push(...(await agreement(world, Number(values.seed))));

if (values.all) console.table(pairs);
const rows = Object.entries(MEASURES).map(([measure, title]) => {
  const measured = pairs.filter((pair) => pair.measure === measure);
  const gaps = measured.map(({ study, sumo }) => Math.abs(study - sumo));
  const means = [mean(measured, ({ study }) => study), mean(measured, ({ sumo }) => sumo)];
  const figures = [...means, quantile(gaps, 0.5), quantile(gaps, 1)];
  return [title, measured.length, ...figures.map((figure) => figure?.toFixed(1) ?? '-')];
});
console.log(formatTable(['measure', 'places', 'study', 'SUMO', 'median gap', 'largest gap'], rows));
