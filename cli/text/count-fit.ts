import type { CountFit, CountSummary } from '../../library/scenarios/create.ts';
import { at, mean } from '../../src/base/collections.ts';
import { clockName, shortList } from '../../src/base/format.ts';
import { formatTable } from './table.ts';

const GOOD_GEH = 5;
const MAX_LISTED = 12;

/** What was understood of a file of traffic counts. */
export function summaryReport(summary: CountSummary): string {
  const { places, begin, end, total, days, unusedColumns, notes } = summary;
  const edges = shortList(
    places.map((place) => place.join(' to ')),
    MAX_LISTED,
  );
  return [
    `Places:    ${places.length} (edges ${edges})`,
    `Time:      ${clockName(begin)} to ${clockName(end)}${end > 86_400 ? ' the next day' : ''}`,
    ...(days.length > 0 ? [`Days:      ${shortList(days, MAX_LISTED)}`] : []),
    `Total:     ${Math.round(total)} vehicles counted`,
    ...(unusedColumns.length > 0 ? [`Not used:  ${unusedColumns.join(', ')}`] : []),
    ...notes.map((note) => `Note:      ${note}`),
  ].join('\n');
}

/** How well a scenario's demand meets the traffic counts that it was fitted to. */
export function fitReport(fits: readonly CountFit[]): string {
  const summary = (['fittedGeh', 'simulatedGeh'] as const).map((kind) => {
    const values = fits.map((fit) => fit[kind]);
    const good = values.filter((value) => value < GOOD_GEH).length;
    return `${good} of ${fits.length} counts have a GEH below ${GOOD_GEH} (mean ${mean(values).toFixed(1)})`;
  });
  const worst = fits.toSorted((a, b) => b.simulatedGeh - a.simulatedGeh).slice(0, 5);
  const rows = worst.map(({ row, places, counted, fitted, simulated, simulatedGeh }) => [
    row,
    places.map((place) => place.join(' to ')).join(' and '),
    Math.round(counted),
    fitted,
    simulated,
    simulatedGeh.toFixed(1),
  ]);
  const isPoor = (kind: 'fittedGeh' | 'simulatedGeh'): boolean =>
    fits.some((fit) => fit[kind] >= GOOD_GEH);
  const cause = isPoor('fittedGeh')
    ? 'Where fitted is far from counted, the counts contradict each other or the network.'
    : "Where simulated is far below fitted, traffic is held up: check the imported lanes and signal programs, which are netconvert's guesses.";
  return [
    `Fitted:    ${at(summary, 0)}\nSimulated: ${at(summary, 1)}`,
    formatTable(['worst', 'edges', 'counted', 'fitted', 'simulated', 'GEH'], rows),
    ...(isPoor('simulatedGeh') ? [cause] : []),
  ].join('\n\n');
}
