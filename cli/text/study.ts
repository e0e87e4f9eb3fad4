import { sumBy } from 'es-toolkit';
import type { StudyResult } from '../../library/study.ts';
import { at } from '../../src/base/collections.ts';
import { mebibytes } from '../../src/base/format.ts';
import { formatTable, printable, runsHeading, withMargin } from './table.ts';

/** The page and `--json` have them all. */
const MOST_SIGNALS = 10;

function policiesTable({ policies }: StudyResult): string {
  return formatTable(
    ['policy', 'delay', 'person-hours lost', 'saved', 'locks', 'unsafe'],
    policies.map(({ policy, delay, delayMargin, personHours, saved, runs }) => [
      policy,
      withMargin({ mean: delay, margin: delayMargin }, 1),
      withMargin(personHours.all, 1),
      saved ? withMargin(saved.all, 1) : '-',
      sumBy(runs, ({ locks }) => locks.length),
      sumBy(runs, ({ unsafe }) => unsafe.length),
    ]),
  );
}

function signalsTable({ policies, signals }: StudyResult): string {
  const table = formatTable(
    ['signal', ...policies.map(({ policy }) => policy)],
    signals
      .slice(0, MOST_SIGNALS)
      .map(({ id, results }) => [
        id,
        ...results.map(
          ({ lostHours, level }) => `${level ?? '-'} ${lostHours.toFixed(1).padStart(6)}`,
        ),
      ]),
  );
  const left = signals.length - MOST_SIGNALS;
  return [
    `Level of service and vehicle-hours lost, the worst under ${printable(at(policies, 0).policy)} first`,
    table,
    ...(left > 0 ? [`and ${left} more`] : []),
  ].join('\n');
}

export function studySummary(result: StudyResult): string {
  const { scenario, seeds, out, bytes } = result;
  return [
    runsHeading(scenario, seeds),
    policiesTable(result),
    signalsTable(result),
    'Delay is seconds a vehicle; ± is a 95% interval over seeds.',
    `Wrote the study to ${out} (${mebibytes(bytes)}). Any browser opens it.`,
  ].join('\n\n');
}
